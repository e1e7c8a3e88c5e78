"""The reference scenarios run as they are written, and do what they say."""

import tomllib

import numpy as np
import pedpy
import pytest
import shapely


def assert_on_the_ground(trajectories, reference, scenario):
    scenarios = reference / "scenarios"
    text = tomllib.loads((scenarios / f"{scenario}.toml").read_text())["map"]["walkable"]
    ground = shapely.from_wkt((scenarios / text).read_text() if text.endswith(".wkt") else text)
    shapely.prepare(ground)
    assert shapely.contains_xy(ground, trajectories.data.x, trajectories.data.y).all()


def test_door_empties_at_about_the_measured_flow(run, reference):
    door = run("door")
    assert door.summary["people"]["evacuated"] == 178
    assert door.summary["simulated_s"] < 300
    trajectories = door.trajectories()
    assert trajectories.frame_rate == 6.25
    assert_on_the_ground(trajectories, reference, "door")
    line = pedpy.MeasurementLine([(-0.8, 0), (0.8, 0)])
    _, crossings = pedpy.compute_n_t(traj_data=trajectories, measurement_line=line)
    assert len(crossings) == 178
    first, last = np.quantile(crossings.frame / 6.25, [0.1, 0.9])
    # Run b120 of the Caserne bottleneck experiment, doi:10.34735/ped.2006.2.
    assert 0.8 * 178 / (last - first) == pytest.approx(2.28, rel=0.2)


def test_counterflow_has_everybody_appear_on_time_and_take_their_own_exit(run, reference):
    trajectories = run("counterflow").trajectories()
    assert_on_the_ground(trajectories, reference, "counterflow")
    roster = np.genfromtxt(
        reference / "scenarios/counterflow.csv", delimiter=",", names=True, dtype=None
    )
    people = trajectories.data.sort_values("frame").groupby("id")
    delays = people.frame.first() / 6.25 - roster["time_s"]
    assert delays.between(-1e-6, 2).all()
    assert ((people.x.last() >= 9) == (roster["exit"] == "east")).all()
    assert (people.x.last().abs() >= 9).all()


def test_ring_keeps_going_round_in_single_file(run, reference):
    trajectories = run("ring").trajectories()
    assert_on_the_ground(trajectories, reference, "ring")
    x, y = (trajectories.data.pivot(index="frame", columns="id", values=axis) for axis in "xy")
    angles = np.unwrap(np.arctan2(y, x).to_numpy() % (2 * np.pi), axis=0)
    assert angles.shape == (251, 8)
    assert (angles[-1] - angles[0] > 2 * 2 * np.pi).all()
    assert (np.diff(angles, axis=1) > 0).all()


def test_plume_is_steady_and_near_the_field_trial(run):
    readings = run("plume").sensors().pivot(index="time_s", columns="sensor", values="mg_m3")
    assert len(readings) == 120
    assert readings.loc[60, "800m"] == 0
    steady = readings.loc[600:]
    assert (steady.std() < 0.02 * steady.mean()).all()
    # Between the Briggs plumes of classes D and F, which bracket this Obukhov length.
    assert 70 < steady["100m"].mean() < 500
    assert 1.5 < steady["800m"].mean() < 15


def test_puffs_follow_the_turning_wind(run):
    puffs = run("puffs")

    def mean_y_at_600_m(time):
        grid, corner, cell = puffs.layer("carbon-monoxide", "--time", time)
        assert (grid.shape, cell) == ((512, 512), 2.0)
        return np.average(corner[1] + cell * (np.arange(512) + 0.5), weights=grid[:, 300])

    assert mean_y_at_600_m("4min") < 512 < mean_y_at_600_m("10min")


@pytest.mark.parametrize(("scenario", "people"), [("square", 1_000_000), ("streets", 100_000)])
def test_large_crowds_walk_towards_their_exits(run, reference, scenario, people):
    crowd = run(scenario)
    assert crowd.summary["people"]["total"] == people
    assert crowd.summary["people"]["evacuated"] > 0
    trajectories = crowd.trajectories()
    assert_on_the_ground(trajectories, reference, scenario)
    exits = tomllib.loads((reference / f"scenarios/{scenario}.toml").read_text())["exit"]
    exits = shapely.union_all([shapely.from_wkt(each["area"]) for each in exits])
    sample = trajectories.data[trajectories.data.id % 50 == 0].sort_values("frame").groupby("id")
    start, end = (shapely.distance(exits, rows.point) for rows in (sample.first(), sample.last()))
    assert np.mean(start - end) > 0.5 * crowd.summary["simulated_s"]
