"""Drives the release binary. RESCUESIM_REFERENCE names a folder with `scenarios/` and `data/`."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pedpy
import pytest

ROOT = Path(__file__).parents[2]
BINARY = ROOT / "target/release/rescuesim"


def rescuesim(*arguments):
    subprocess.run([BINARY, *arguments], check=True, timeout=600)


@dataclass
class Run:
    folder: Path

    @property
    def summary(self):
        return json.loads((self.folder / "summary.json").read_text())

    def sensors(self):
        return pd.read_csv(self.folder / "sensors.csv")

    def trajectories(self):
        file = self.folder / "trajectories.txt"
        rescuesim("export", self.folder, "trajectories", file)
        return pedpy.load_trajectory(trajectory_file=file)

    def layer(self, name, *options):
        """The grid with south in row 0, its south-west corner and its cell size."""
        file = self.folder / f"{name}.asc"
        rescuesim("export", self.folder, "layer", name, file, *options)
        header = dict(line.split() for line in file.read_text().splitlines()[:6])
        corner = np.array([float(header["xllcorner"]), float(header["yllcorner"])])
        return np.loadtxt(file, skiprows=6)[::-1], corner, float(header["cellsize"])


@pytest.fixture(scope="session")
def reference():
    return Path(os.environ["RESCUESIM_REFERENCE"]).resolve()


@pytest.fixture(scope="session")
def run(reference, tmp_path_factory):
    def run(scenario, *options):
        folder = tmp_path_factory.mktemp(scenario)
        rescuesim("run", reference / f"scenarios/{scenario}.toml", "--out", folder, *options)
        return Run(folder)

    return run


@pytest.fixture(scope="session")
def protocol(tmp_path_factory):
    """Makes the code that protoc generates from proto/ importable, as a stranger would."""
    folder = tmp_path_factory.mktemp("generated")
    files = [str(file) for file in (ROOT / "proto").rglob("*.proto")]
    from grpc_tools import protoc

    outputs = [f"--python_out={folder}", f"--grpc_python_out={folder}"]
    assert protoc.main(["protoc", f"-I{ROOT / 'proto'}", *outputs, *files]) == 0
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield
