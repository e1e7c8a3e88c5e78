"""The air against field trials and a wind tunnel, and against itself in finer steps."""

import numpy as np
import pytest
import shapely

from binary import simulate, write_scenario
from recording import Replay
from trials import cube_array, dense_gas, measuring, prairie_grass, verdicts


@pytest.fixture
def judge(reference, tmp_path):
    return lambda trial: verdicts(trial(reference / "data/air", measuring(tmp_path)))


def test_prairie_grass(judge):
    table = judge(prairie_grass)
    assert list(table.loc["Briggs", ["FAC2", "FB", "VG"]].round(2)) == [0.78, -0.14, 1.48]
    ours = table.loc["ours"]
    assert ours.FAC2 >= 0.85 and abs(ours.FB) <= 0.15 and ours.VG <= 1.35, table


def test_dense_gas(judge):
    table = judge(dense_gas)
    assert list(table.loc["SLAB", ["FAC2", "VG"]].round(2)) == [0.58, 2.12]
    assert table.FAC2["ours"] >= 0.7 and table.VG["ours"] <= 1.6, table


def test_the_cube_array_is_met_better_than_without_its_buildings(judge):
    table = judge(cube_array)
    assert table.FAC2["ours"] >= max(0.5, table.FAC2.drop("ours").max() + 0.1), table


@pytest.mark.parametrize("scenario", ["dense", "puffs", "plume"])
def test_mass_balances(run, scenario):
    figures = run(scenario).summary["simulators"]["air"]["figures"]
    released = {name: kg for name, kg in figures.items() if name.endswith(".released_kg")}
    assert released
    for name, kg in released.items():
        fates = ("airborne", "decayed", "left_map")
        found = sum(figures[name.replace("released", fate)] for fate in fates)
        assert found == pytest.approx(kg, rel=1e-4)


def test_the_ten_layers_of_puffs_are_those_of_a_finely_stepped_run(run):
    coarse, fine = run("puffs"), run("puffs", "--set", "cycle=2s")
    for minute in range(1, 11):
        ends_s = range(60 * minute - 58, 60 * minute + 1, 2)
        expected = np.mean([fine.layer("carbon-monoxide", "--time", f"{s}s")[0] for s in ends_s], 0)
        found = coarse.layer("carbon-monoxide", "--time", f"{minute}min")[0]
        assert np.abs(found - expected).sum() < 0.05 * expected.sum()


def assert_doses_agree(scenario, folder, columns, *options, cycles=("60s",)):
    """With those in cycles of 1 s, for everybody who takes more than a trace."""

    def bodies(cycle):
        run = simulate(scenario, folder / cycle, "--set", f"cycle={cycle}", *options)
        replay = Replay(run.folder)
        for _ in replay:
            pass
        return replay.bodies

    finely = bodies("1s")
    for cycle in cycles:
        coarsely = bodies(cycle)
        for column in columns:
            short, long = finely[column][:, 0], coarsely[column][:, 0]
            counts = np.maximum(short, long) > 1e-3
            assert counts.sum() >= 10
            most = np.abs(long[counts] / short[counts] - 1).max()
            print(f"\n{column} at {cycle}: at most {most:.1%} of {counts.sum()}")
            np.testing.assert_allclose(long[counts], short[counts], rtol=0.1)


@pytest.mark.parametrize("response", ["none", "either"])
@pytest.mark.parametrize("has_buildings", [False, True])
def test_people_take_the_same_load_in_cycles_of_1_and_60_s(
    tmp_path, protocol, has_buildings, response
):
    blocks = [shapely.box(x, y, x + 20, y + 20) for x in (15, 55) for y in (-25, 5)]
    walkers = [[x, y - x // 2] for x in (8, 45, 85, 150) for y in range(-90, -49, 8)]
    scenario = {
        "duration": "4min",
        "map": {"walkable": shapely.box(-20, -250, 200, 120)},
        "weather": {"wind_speed": 2},
        "building": [
            {"id": n + 1, "area": block, "floors": 3}
            for n, block in enumerate(blocks if has_buildings else [])
        ],
        "exit": [{"name": "north", "area": shapely.box(-20, 118, 200, 120)}],
        "crowd": {"response": response},
        "group": [
            {"at": walkers, "speed": 1.0},
            {"at": [[25, 1], [60, -2], [110, 3]], "delay": "1h"},
        ],
        "release": [{"substance": "chlorine", "at": [0, 0, 1], "mass": 2, "start": "65s"}],
    }
    file = write_scenario(scenario, tmp_path / "cross.toml")
    assert_doses_agree(file, tmp_path, ["toxic_load.chlorine"])


def test_those_who_flee_a_leak_indoors_take_the_same_load_in_any_whole_seconds(tmp_path, protocol):
    scenario = {
        "duration": "7min",
        "map": {"walkable": shapely.box(-100, -100, 200, 100)},
        "building": [{"id": 1, "area": shapely.box(0, 0, 30, 20)}],
        "group": [{"count": 30, "building": 1, "delay": "1h"}],
        "release": [{"substance": "chlorine", "at": [5, 5, 1], "rate": 0.02, "start": "12s"}],
    }
    file = write_scenario(scenario, tmp_path / "hall.toml")
    file.write_text(file.read_text().replace("id = 1", "id = 1\ndoors = [{ at = [15, 0] }]"))
    cycles = ["2s", "5s", "7s", "12s", "60s"]
    assert_doses_agree(file, tmp_path, ["toxic_load.chlorine"], cycles=cycles)


@pytest.mark.parametrize(
    ("name", "columns"),
    [("tank", ["toxic_load.ammonia"]), ("town", ["toxic_load.chlorine", "smoke_dose"])],
)
def test_bundled_scenarios_give_the_same_doses_in_cycles_of_1_and_60_s(
    tmp_path, protocol, name, columns
):
    assert_doses_agree(name, tmp_path, columns, "--team", "none", "--set", "duration=4min")


@pytest.mark.parametrize("response", ["none", "either"])
def test_a_burst_of_soot_gives_the_same_doses_in_cycles_of_1_and_60_s(tmp_path, protocol, response):
    scenario = {
        "duration": "3min",
        "map": {"walkable": shapely.box(0, 0, 200, 120)},
        "crowd": {"response": response},
        "exit": [{"name": "west", "area": shapely.box(0, 0, 2, 120)}],
        "group": [{"count": 60, "area": shapely.box(84, 50, 130, 70)}],
        "release": [{"substance": "soot", "at": [70, 60, 1], "mass": 3, "start": "12s"}],
    }
    assert_doses_agree(write_scenario(scenario, tmp_path / "soot.toml"), tmp_path, ["smoke_dose"])


def test_a_quake_lets_in_no_gas_that_has_passed_before_it(tmp_path, protocol):
    scenario = {
        "duration": "2min",
        "map": {"walkable": shapely.box(0, 0, 200, 120)},
        "quake": [{"start": "55s"}],
        "collapse": {"debris": False, "falls": False, "odds.wood": [0, 1, 0, 0]},
        "building": [{"id": 1, "area": shapely.box(40, 45, 60, 70), "material": "wood"}],
        "group": [{"count": 20, "building": 1}],
        "release": [{"substance": "chlorine", "at": [30, 60, 1], "mass": 100, "start": "5s"}],
    }
    file = write_scenario(scenario, tmp_path / "quake.toml")
    file.write_text(file.read_text().replace("id = 1", "id = 1\ndoors = [{ at = [60, 55] }]"))
    assert_doses_agree(file, tmp_path, ["toxic_load.chlorine"])
