"""Flow, density and speed of real or simulated trajectories, measured with PedPy."""

from typing import Any

import numpy as np
import pandas as pd
import pedpy
import shapely

# An entry of a data folder's setups.json.
Setup = dict[str, Any]

SPEED_SPAN_S = 0.32


def figures(setup: Setup, trajectories: pedpy.TrajectoryData) -> dict[str, float]:
    speeds = individual_speeds(trajectories)
    if setup["start"] == "ring":
        return {"speed": middle_half_speed(speeds)}
    flow_per_frame, first, last = steady_flow(crossing_frames(trajectories, setup["line"]))
    area = shapely.box(*setup["area"])
    densities = pedpy.compute_classic_density(
        traj_data=trajectories, measurement_area=pedpy.MeasurementArea(area)
    )
    moving = speeds.merge(trajectories.data[["id", "frame", "x", "y"]])
    counted = shapely.contains_xy(area, moving.x, moving.y) & moving.frame.between(first, last)
    return {
        "flow": flow_per_frame * trajectories.frame_rate,
        "density": densities.density[densities.frame.between(first, last)].mean(),
        "speed": moving.speed[counted].mean(),
    }


def steady_flow(times: pd.Series) -> tuple[float, float, float]:
    """The flow between the crossings at 10 % and 90 %, and their times. NaN for too few."""
    steady = np.sort(times)[len(times) // 10 : 9 * len(times) // 10 + 1]
    if len(set(steady)) < 2:
        return np.nan, np.nan, np.nan
    return (len(steady) - 1) / (steady[-1] - steady[0]), steady[0], steady[-1]


def crossing_frames(trajectories: pedpy.TrajectoryData, line: list[list[float]]) -> pd.Series:
    """The frame in which each person first crosses the line, either way."""
    measurement_line = pedpy.MeasurementLine(line)
    return pedpy.compute_n_t(traj_data=trajectories, measurement_line=measurement_line)[1].frame


def individual_speeds(trajectories: pedpy.TrajectoryData) -> pd.DataFrame:
    frame_step = round(SPEED_SPAN_S * trajectories.frame_rate)
    return pedpy.compute_individual_speed(traj_data=trajectories, frame_step=frame_step)


def middle_half_speed(speeds: pd.DataFrame) -> float:
    first, last = np.quantile([speeds.frame.min(), speeds.frame.max()], [0.25, 0.75])
    return float(speeds.speed[speeds.frame.between(first, last)].mean())
