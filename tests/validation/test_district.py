"""A chlorine leak and a fire in the league's Sakae district, read back with Python's mcap."""

import numpy as np
import pytest
import shapely

from binary import rescuesim
from recording import Replay

PRESENT = 2


@pytest.fixture(scope="module")
def district(run):
    return run("sakae-leak")


def test_people_get_out_only_the_cloud_gives_a_load_and_walls_hold(district, protocol):
    people = district.summary["people"]
    assert people["total"] == 20_300
    assert people["evacuated"] > 5_000
    assert 0 < people["dead"] < 2_000

    peak, corner, cell = district.layer("chlorine", "--peak")
    # A reading blends the four cells around it.
    padded = np.pad(peak, 1)
    near = np.lib.stride_tricks.sliding_window_view(padded, (3, 3)).max(axis=(2, 3))
    met, cycles = False, 0
    replay = Replay(district.folder)
    bodies = replay.bodies
    for _ in replay:
        if not cycles:
            walls, ground = replay.walls_and_ground()
            walls = shapely.STRtree(walls)
            shapely.prepare(ground)
        cycles += 1
        position = bodies["position"].astype(float)
        column, row = ((position - corner) // cell).astype(int).T
        met = met | (near[row, column] > 0)
        present = position[bodies["status"][:, 0] == PRESENT]
        assert shapely.contains_xy(ground, *present.T).all()
        if cycles % 20 == 0:
            assert walls.query(shapely.points(present), "dwithin", 0.05).size == 0

    load, hit_points = bodies["toxic_load.chlorine"][:, 0], bodies["hit_points"][:, 0]
    assert cycles == 600
    assert (~met).sum() > 5_000
    assert (load[~met] == 0).all()
    assert (load > 0).sum() > 500
    assert (hit_points[load > np.quantile(load[load > 0], 0.75)] < 10_000).all()


def test_it_repeats_in_process_and_verifies(district, run):
    again = run("sakae-leak", "--in-process", "--no-record", "--threads", "7")
    assert again.summary["hash"] == district.summary["hash"]
    rescuesim("verify", district.folder, "--threads", "1", "--simd", "scalar")
