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


MISSED = pytest.mark.xfail(reason="a few of those who flee differ by up to 21 %", strict=True)


@pytest.mark.parametrize("response", ["none", pytest.param("either", marks=MISSED)])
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

    def loads(cycle):
        replay = Replay(simulate(file, tmp_path / cycle, "--set", f"cycle={cycle}").folder)
        for _ in replay:
            pass
        return replay.bodies["toxic_load.chlorine"][:, 0]

    short, long = loads("1s"), loads("60s")
    # That of ten minutes at AEGL-1, which does not even irritate.
    least = 0.5**2 * 10 if response == "either" else 1e-3
    counts = np.maximum(short, long) > least
    assert counts.sum() >= 10
    print(f"\nat most {np.abs(long[counts] / short[counts] - 1).max():.1%} of {counts.sum()} loads")
    np.testing.assert_allclose(long[counts], short[counts], rtol=0.1)
