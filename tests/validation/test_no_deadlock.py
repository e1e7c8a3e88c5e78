"""Everybody gets through, whatever the seed, and streams that meet form lanes."""

import os

import numpy as np
import pytest

import layouts
from binary import side_by_side

SEEDS = range(1, 1 + int(os.environ.get("RESCUESIM_SEEDS", "20")))
DENSITIES = [1, 1.5, 2, 2.5]


def stuck_seeds(lab, scenario):
    def left_behind(seed):
        return lab.run(scenario | {"seed": seed, "duration": "5min"}, "--no-record").left_behind

    return {seed: n for seed, n in zip(SEEDS, side_by_side(left_behind, SEEDS), strict=True) if n}


@pytest.mark.parametrize("door", [0.45, 0.5, 0.6, 0.8, 1.2, 2, 4, 6])
def test_a_room_empties(lab, door):
    assert not stuck_seeds(lab, layouts.full_room((10, 10), door, round(60 + 40 * door)))


@pytest.mark.parametrize("start", ["blocks", "mixed"])
@pytest.mark.parametrize("density", DENSITIES)
@pytest.mark.parametrize("width", [2, 3.6, 6])
def test_two_streams_get_past_each_other(lab, width, density, start):
    assert not stuck_seeds(lab, layouts.counterflow(width, density, start == "mixed"))


def lane_order(people):
    """Near 0 for a random mix, and 1 if each has only those of its own way ahead and behind."""
    x, y, way = (people[name].to_numpy() for name in ("x", "y", "way"))
    in_file = (abs(y - y[:, None]) < 0.25) & (abs(x - x[:, None]) < 4)
    np.fill_diagonal(in_file, False)
    return (in_file * way * way[:, None]).sum() / in_file.sum()


@pytest.mark.parametrize("density", DENSITIES)
def test_a_random_mix_sorts_itself_into_lanes(lab, density):
    scenario = layouts.counterflow(3.6, density, is_mixed=True, length=80) | {"duration": "25s"}

    def orders(seed):
        rows = lab.run(scenario | {"seed": seed}).positions()
        rows["way"] = np.where(rows.id <= scenario["group"][0]["count"], 1, -1)
        start, end = (rows[(rows.time_s == time) & (rows.x.abs() < 10)] for time in (0, 25))
        assert abs(end.way.mean()) < 0.5, "a stream on its own would be in order too"
        return lane_order(start), lane_order(end)

    start, end = np.mean(side_by_side(orders, SEEDS[:4]), axis=0)
    assert abs(start) < 0.15 and end > 0.5, f"the order goes from {start:.2f} to {end:.2f}"
