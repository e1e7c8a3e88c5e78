"""Runs made-up scenarios, and reads off what the verification tests ask about."""

import math
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import shapely

from binary import BINARY, Run, Scenario, simulate, write_scenario
from figures import steady_flow

Line = tuple[float, float, float, float]


@dataclass
class Finding:
    test: str
    subject: str
    figure: str
    mark: str = ""
    # None for a test that only asks for a report.
    passes: bool | None = None


@dataclass
class Lab:
    folder: Path
    binary: Path = BINARY
    seed: int = 1

    def run(self, scenario: Scenario, *options: object) -> Run:
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        file = write_scenario({"seed": self.seed} | scenario, folder / "scenario.toml")
        return simulate(file, folder, *options, binary=self.binary)

    def egress_s(self, scenario: Scenario) -> float:
        """Until the last is out, as the mean of three seeds. Infinite if somebody never is."""
        runs = [self.run(scenario | {"seed": self.seed + n}, "--no-record") for n in range(3)]
        return float(
            np.mean([math.inf if r.left_behind else r.summary["simulated_s"] for r in runs])
        )


def crossing_times(run: Run, line: Line, *options: object) -> pd.Series:
    return run.measure("flow", *line, *options).time_s


def flow(run: Run, line: Line) -> float:
    return math.nan if run.left_behind else steady_flow(crossing_times(run, line))[0]


def density_before(run: Run, x: float) -> float:
    """The mean in the 2 x 2 m west of an opening, while the crowd passes it steadily."""
    _, first_s, last_s = steady_flow(crossing_times(run, (x, -1, x, 1)))
    rows = run.positions()
    rows = rows[rows.time_s.between(first_s, last_s)]
    return float(within(rows, shapely.box(x - 2, -1, x, 1)).groupby(rows.frame).sum().mean() / 4)


def within(rows: pd.DataFrame, area: shapely.Geometry) -> pd.Series:
    return pd.Series(shapely.contains_xy(area, rows.x, rows.y), rows.index)


def with_eastward_speed(rows: pd.DataFrame) -> pd.DataFrame:
    steps = rows.groupby("id")[["x", "time_s"]].diff()
    return rows.assign(speed=steps.x / steps.time_s).dropna()


def rises(values: Sequence[float]) -> bool:
    return bool(np.isfinite(values).all() and (np.diff(values) > 0).all())


def listed(values: Sequence[float], digits: int = 1) -> str:
    return ", ".join(f"{value:.{digits}f}" for value in values)
