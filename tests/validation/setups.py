"""Turns an experiment into a scenario. Nothing here sets a parameter of the crowd."""

import json
from pathlib import Path

import numpy as np
import numpy.typing as npt
import pandas as pd
import pedpy
import shapely

from binary import Scenario, write_scenario
from figures import Setup

CYCLE = "0.16s"
# Whoever is not out this long after the last has appeared is stuck.
PATIENCE_S = 300
EXIT_DEPTH_M = 1.0
RING_WIDTH_M = 0.6


def read_setups(data: Path) -> list[Setup]:
    return list(json.loads((data / "setups.json").read_text()))


def recorded(setup: Setup, data: Path) -> pedpy.TrajectoryData:
    return pedpy.load_trajectory(trajectory_file=data / setup["file"])


def write_case(setup: Setup, data: Path, folder: Path) -> Path:
    file = folder / f"{setup['name']}.toml"
    match setup["start"]:
        case "fill":
            scenario = fill(setup)
        case "replay":
            scenario = replay(setup, recorded(setup, data), file.with_suffix(".csv"))
        case "ring":
            scenario = ring(setup["people"], setup["ring_length_m"])
        case other:
            raise ValueError(f"{setup['name']}: the start `{other}` is not fill, replay or ring")
    return write_scenario(scenario, file)


def fill(setup: Setup) -> Scenario:
    return _evacuation(setup, PATIENCE_S) | {
        "exit": [{"name": "outside", "area": shapely.box(*setup["exit"])}],
        "group": [{"count": setup["people"], "area": setup["start_wkt"], "exit": "outside"}],
    }


def replay(setup: Setup, trajectories: pedpy.TrajectoryData, roster: Path) -> Scenario:
    """Each enters when and where first seen, and leaves by the end that they walked towards."""
    people = trajectories.data[["id", "frame", "x", "y"]].sort_values("frame").groupby("id")
    first, last = people.first(), people.last()
    line_x, line_y = np.abs(np.subtract(*setup["line"]))
    axis, names = ("y", ["south", "north"]) if line_x > line_y else ("x", ["west", "east"])
    rows = pd.DataFrame({"x": first.x, "y": first.y})
    rows["time_s"] = (first.frame - first.frame.min()) / trajectories.frame_rate
    rows["exit"] = np.where(last[axis] > first[axis], names[1], names[0])
    roster.parent.mkdir(parents=True, exist_ok=True)
    rows.sort_values("time_s", kind="stable").to_csv(roster, index=False)

    ends = _ends(shapely.from_wkt(setup["walkable_wkt"]), "xy".index(axis), first[axis])
    exits = [{"name": name, "area": area} for name, area in zip(names, ends, strict=True)]
    return _evacuation(setup, round(rows.time_s.max()) + PATIENCE_S) | {
        "exit": [each for each in exits if each["name"] in set(rows.exit)],
        "group": [{"from": roster.name}],
    }


def _ends(ground: shapely.Polygon, axis: int, starts: pd.Series) -> list[shapely.Polygon]:
    """A strip across each end of the ground, which stops short of where anybody enters."""
    low, high = list(ground.bounds), list(ground.bounds)
    low[axis + 2] = min(low[axis] + EXIT_DEPTH_M, (low[axis] + starts.min()) / 2)
    high[axis] = max(high[axis + 2] - EXIT_DEPTH_M, (high[axis + 2] + starts.max()) / 2)
    return [shapely.box(*low), shapely.box(*high)]


def _evacuation(setup: Setup, duration_s: int) -> Scenario:
    clock = {"duration": f"{duration_s}s", "until": "evacuated", "cycle": CYCLE}
    return clock | {"map": {"walkable": setup["walkable_wkt"]}}


def ring(people: int, length_m: float) -> Scenario:
    radius = length_m / (2 * np.pi)
    legs = max(16, round(length_m))
    outer, inner = (_circle(radius + side * RING_WIDTH_M / 2, 2 * legs) for side in (1, -1))
    spots, route = (_circle(radius, count).round(2).tolist() for count in (people, legs))
    return {
        "duration": "40s",
        "cycle": CYCLE,
        "map": {"walkable": shapely.Polygon(outer.round(3), [inner.round(3)])},
        "group": [{"at": spots, "route": route, "repeat": True}],
    }


def _circle(radius: float, corners: int) -> npt.NDArray[np.float64]:
    angles = 2 * np.pi * np.arange(corners) / corners
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])
