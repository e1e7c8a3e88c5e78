"""A simulator and a team written from proto/ alone, on a gRPC client with default settings."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from binary import BINARY
from participant import take_part

# So many people that a snapshot is larger than gRPC's default limit.
SCENARIO = """
duration = "3s"
kernel.join_deadline = "60s"
map.walkable = "POLYGON ((0 0, 1000 0, 1000 1000, 0 1000, 0 0))"
group = [{ count = 400_000 }]
agent = [{ kind = "police", at = [[500, 500]] }]
"""


def teleporter(kind, message):
    """Stands in for the crowd: `move` is instant, and a new column counts trips."""
    if kind == "setup":
        column = {"table": "bodies", "type": "VALUE_TYPE_F32", "visibility": "VISIBILITY_SIGHT"}
        path = {"name": "path", "type": "PARAMETER_TYPE_NUMBERS", "min_length": 2, "max_length": 2}
        schema = {
            "columns": [
                column | {"name": "position", "width": 2},
                column | {"name": "trips", "width": 1},
            ],
            "commands": [{"name": "move", "parameters": [path]}],
        }
        return {"registration": {"schema": schema, "stages": ["STAGE_MOTION"]}}
    if kind == "start":
        return {"step_result": {}}
    (command,) = message.commands
    ids = np.array([command.agent], "<u4").tobytes()
    values = {"position": command.arguments["path"].numbers, "trips": [message.cycle]}
    writes = [
        {"column": name, "ids": ids, "values": np.array(row, "<f4").tobytes()}
        for name, row in values.items()
    ]
    result = {
        "delta": {"tables": [{"table": "bodies", "columns": writes}]},
        "outcomes": [{"status": "OUTCOME_STATUS_DONE"}],
    }
    return {"step_result": result | {"cycle": message.cycle, "stage": message.stage}}


def play(tmp_path, target):
    """Returns the kernel's exit status, the team's perceptions and what the team was told last."""
    (tmp_path / "field.toml").write_text(SCENARIO)
    command = [BINARY, "kernel", "field.toml", "--listen", "127.0.0.1:0", "--out", "out"]
    perceptions = []

    def team(kind, message):
        if kind == "briefing":
            return {"commands": {}}
        perceptions.append(message)
        move = {
            "agent": 1,
            "name": "move",
            "arguments": {"path": {"numbers": target(message.cycle)}},
        }
        return {"commands": {"cycle": message.cycle, "commands": [move]}}

    with (
        subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as kernel,
        ThreadPoolExecutor() as pool,
    ):
        address = kernel.stderr.readline().split()[-1]
        tokens = {}
        while "team" not in tokens:
            words = kernel.stderr.readline().split()
            tokens[words[0]] = Path(words[-1]).read_text()
        for name in ["health", "pheromone"]:
            pool.submit(subprocess.run, [BINARY, "sim", name, "--kernel", address])
        pool.submit(take_part, address, "ROLE_SIMULATOR", "crowd", tokens["simulator"], teleporter)
        ending = take_part(address, "ROLE_TEAM", "", tokens["team"], team)
    return kernel.returncode, perceptions, ending


def test_a_strangers_simulator_replaces_ours_and_its_column_is_perceived(protocol, tmp_path):
    status, perceptions, ending = play(tmp_path, lambda cycle: [100.0 * cycle, 50.0])
    assert (status, ending) == (0, "")
    own = perceptions[2].own.columns
    assert list(np.frombuffer(own["position"], "<f4")) == [200, 50]
    assert list(np.frombuffer(own["trips"], "<f4")) == [2]
    assert [(outcome.command, outcome.status) for outcome in perceptions[2].outcomes] == [
        ("move", 1)
    ]
    seen = np.frombuffer(perceptions[2].seen[0].columns["position"], "<f4").reshape(-1, 2)
    assert len(seen) == pytest.approx(0.4 * np.pi * 30**2, rel=0.15)
    assert np.linalg.norm(seen - [200, 50], axis=1).max() <= 30


@pytest.mark.filterwarnings("ignore:overflow")
def test_a_strangers_infinity_ends_the_run_by_name(protocol, tmp_path):
    status, _, ending = play(tmp_path, lambda cycle: [1e300 if cycle == 2 else 10.0, 50.0])
    assert status == 1
    assert "simulator `crowd`" in ending
    assert "inf in `bodies.position` for id 1" in ending
    assert json.loads((tmp_path / "out/summary.json").read_text())["cycles"] == 1
