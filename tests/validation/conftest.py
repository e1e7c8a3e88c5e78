"""RESCUESIM_REFERENCE names a folder with `scenarios/` and `data/`."""

import os
from pathlib import Path

import pytest

from binary import ROOT, Run, rescuesim
from lab import Lab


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
def lab(tmp_path_factory):
    return Lab(tmp_path_factory.mktemp("lab"))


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
