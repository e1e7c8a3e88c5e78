"""Drives the rescuesim binary: the release build, unless RESCUESIM_BINARY names another."""

import json
import os
import subprocess
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import numpy.typing as npt
import pandas as pd
import pedpy

ROOT = Path(__file__).parents[2]
BINARY = Path(os.environ.get("RESCUESIM_BINARY", ROOT / "target/release/rescuesim")).resolve()

Scenario = dict[str, Any]
Grid = tuple[npt.NDArray[np.float64], npt.NDArray[np.float64], float]
Case = TypeVar("Case")
Result = TypeVar("Result")


def rescuesim(*arguments: object, binary: Path = BINARY) -> str:
    """What it printed."""
    command = [str(word) for word in (binary, *arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)} ended with {done.returncode}:\n{done.stderr}")
    return done.stdout


@dataclass
class Run:
    folder: Path
    binary: Path = BINARY

    @property
    def summary(self) -> Any:
        return json.loads((self.folder / "summary.json").read_text())

    @property
    def left_behind(self) -> int:
        people = self.summary["people"]
        return int(people["total"] - people["evacuated"])

    def cycles(self) -> pd.DataFrame:
        return pd.read_csv(self.folder / "cycles.csv")

    def sensors(self) -> pd.DataFrame:
        return pd.read_csv(self.folder / "sensors.csv")

    def trajectories(self) -> pedpy.TrajectoryData:
        return pedpy.load_trajectory(trajectory_file=self._export_trajectories())

    def positions(self, *options: object) -> pd.DataFrame:
        """The same rows with heights and times, and many times sooner."""
        file, summary = self._export_trajectories(*options), self.summary
        columns = ["id", "frame", "x", "y", "z", "kind"]
        rows = pd.read_csv(file, sep=" ", comment="#", names=columns)
        return rows.assign(time_s=rows.frame * summary["simulated_s"] / summary["cycles"])

    def _export_trajectories(self, *options: object) -> Path:
        file = self.folder / "trajectories.txt"
        rescuesim("export", self.folder, "trajectories", file, *options, binary=self.binary)
        return file

    def measure(self, *arguments: object) -> pd.DataFrame:
        file = self.folder / "measure.csv"
        rescuesim("measure", self.folder, *arguments, "--csv", file, binary=self.binary)
        return pd.read_csv(file)

    def layer(self, name: str, *options: object) -> Grid:
        file = self.folder / f"{name}.asc"
        rescuesim("export", self.folder, "layer", name, file, *options, binary=self.binary)
        return read_grid(file)


def read_grid(file: Path) -> Grid:
    """The grid with south in row 0, its south-west corner and its cell size."""
    header = dict(line.split() for line in file.read_text().splitlines()[:6])
    corner = np.array([float(header["xllcorner"]), float(header["yllcorner"])])
    return np.loadtxt(file, skiprows=6)[::-1], corner, float(header["cellsize"])


def simulate(scenario: Path, folder: Path, *options: object, binary: Path = BINARY) -> Run:
    """On one thread of one process, which is the cheapest way to run many side by side."""
    lean = ("--in-process", "--threads", 1)
    rescuesim("run", scenario, "--out", folder, "--overwrite", *lean, *options, binary=binary)
    return Run(folder, binary)


def side_by_side(work: Callable[[Case], Result], cases: Iterable[Case]) -> list[Result]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, cases))


def write_scenario(scenario: Scenario, file: Path) -> Path:
    """A dict at the top becomes a table, and a list of dicts an array of tables."""
    keys, tables = [], []
    for name, value in scenario.items():
        if isinstance(value, Mapping):
            tables += ["", f"[{name}]", *_assignments(value)]
        elif isinstance(value, list):
            for entry in value:
                tables += ["", f"[[{name}]]", *_assignments(entry)]
        else:
            keys += _assignments({name: value})
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("\n".join([*keys, *tables, ""]))
    return file


def _assignments(table: Mapping[str, Any]) -> list[str]:
    # JSON's strings, numbers and lists are also TOML's. Shapes are written as WKT.
    return [f"{key} = {json.dumps(value, default=str)}" for key, value in table.items()]
