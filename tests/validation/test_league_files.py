"""The league's map folders, as they are shipped."""

import re
import shutil
import subprocess

import pytest

from binary import BINARY, Run, rescuesim

# Cycles, channels, civilians and refuges, counted in the league's files.
WITHOUT_A_MAP = {
    "berlin": (250, 3, 111, 5),
    "eindhoven": (240, 2, 200, 7),
    "istanbul": (215, 4, 234, 8),
    "joao": (190, 3, 162, 6),
    "kobe": (270, 2, 200, 3),
    "montreal": (270, 2, 100, 2),
    "ny": (240, 2, 230, 4),
    "paris": (290, 3, 247, 3),
    "sf": (210, 2, 130, 3),
    "vc": (369, 3, 413, 8),
}
# Buildings, refuges, civilians and agents.
WHOLE = {
    "busy": (37, 2, 50, 15),
    "sakae": (626, 3, 300, 135),
    "test": (37, 2, 5, 3),
    "usp": (119, 5, 13, 20),
}


@pytest.fixture
def league(reference):
    return reference / "data/league"


def said(*arguments):
    return subprocess.run([BINARY, *arguments], capture_output=True, text=True, timeout=120)


def numbers(text, *names):
    return tuple(int(re.search(rf"{name} (\d+)", text)[1]) for name in names)


def test_no_folder_is_left_out(league):
    assert {path.parents[1].name for path in league.glob("**/map/scenario.xml")} == {
        *WHOLE,
        *WITHOUT_A_MAP,
    }


@pytest.mark.parametrize("name", WHOLE)
def test_a_folder_loads(league, name):
    check = said("check", league / name)
    assert check.returncode == 0, check.stderr
    assert numbers(check.stdout, "buildings", "refuges", "people", "agents") == WHOLE[name]
    assert "300 cycles of 60 s" in check.stdout
    assert ("cut off from every refuge" in check.stdout) == (name == "usp")


@pytest.mark.parametrize("name", WITHOUT_A_MAP)
def test_a_config_and_its_scenario_parse(league, name):
    error = said("check", league / "configs-only" / name).stderr
    assert "map.gml" in error
    assert numbers(error, "cycles", "channels", "civilians", "refuges") == WITHOUT_A_MAP[name]


@pytest.mark.parametrize("name", WITHOUT_A_MAP)
def test_a_config_plays_another_map_and_what_is_ignored_is_said_once(league, name, tmp_path):
    shutil.copytree(league / "configs-only" / name / "config", tmp_path / "mix/config")
    shutil.copytree(league / "busy/map", tmp_path / "mix/map")
    run = said("run", tmp_path / "mix", "--set", "duration=5min", "--out", tmp_path / "out")
    assert run.returncode == 0, run.stderr
    (ignored,) = re.findall("ignored in config/.*", run.stdout + run.stderr)
    assert not re.search(r"\b(kernel|perception|collapse|clear|misc|civilian)\.", ignored)


def test_the_fires_of_usp_spread_further_with_the_wind_than_against_it(league, tmp_path):
    def ignited(wind_from):
        out = tmp_path / str(wind_from)
        options = ["--team", "none", "--no-record", "--set", f"weather.wind_from={wind_from}"]
        rescuesim("run", league / "usp", "--out", out, *options)
        return Run(out).summary["simulators"]["fire"]["figures"]["fire.ignited_buildings"]

    assert ignited(270) > ignited(90) >= 3
