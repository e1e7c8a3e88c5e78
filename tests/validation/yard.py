"""A small run for the viewer's tests, with a stranger's team and simulator and unruly names."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from binary import BINARY
from participant import take_part

NAME = "<img src=x onerror=alert(1)>"
EXIT = "<b>gate</b>"
NOTE = "<script>alert(2)</script>"
SAID = "<i>over here</i>"
UNIT = "<u>cm</u>"

# The officer sees the one who stays near, and neither the one far off nor the walker.
OFFICER, NEAR, FAR, WALKER = 1, 2, 3, 4
NOTE_AT, LINE = [22, 14], [10, 8, 30, 8]
SCENARIO = f"""
duration = "60s"
kernel.join_deadline = "60s"
kernel.turn_deadline = "60s"
map.walkable = "POLYGON ((0 0, 100 0, 100 60, 0 60, 0 0))"
weather = {{ wind_speed = 2, wind_from = 270 }}
exit = [{{ name = "{EXIT}", area = "POLYGON ((98 28, 100 28, 100 32, 98 32, 98 28))" }}]
release = [{{ substance = "chlorine", at = [55, 6, 1], rate = 0.2 }}]
agent = [{{ kind = "police", at = [[20, 20]] }}]
group = [{{ at = [[28, 26], [75, 52]], delay = "1h" }}, {{ at = [[60, 30]], speed = 1 }}]

[[building]]
id = 7
area = "POLYGON ((10 42, 30 42, 30 56, 10 56, 10 42))"
doors = [{{ at = [20, 42] }}]
"""


def write(folder):
    file = folder / f"{NAME}.toml"
    file.write_text(SCENARIO)
    return file


def team(kind, message):
    if kind == "briefing":
        return {"commands": {}}
    speech = {"channel": {"numbers": [0]}, "message": {"data": SAID.encode()}}
    commands = [
        {"name": "speak", "arguments": speech},
        {"name": "rescue", "arguments": {"body": {"numbers": [NEAR]}}},
    ]
    drawings = [
        {"shape": "DRAWING_SHAPE_NOTE", "points": NOTE_AT, "text": NOTE},
        {"shape": "DRAWING_SHAPE_LINE", "points": LINE, "colour": 0xFF00FF},
    ]
    answer = {
        "cycle": message.cycle,
        "commands": [it | {"agent": OFFICER} for it in commands],
        "drawings": [it | {"agent": OFFICER} for it in drawings],
    }
    return {"commands": answer}


def moss(kind, message):
    """Grows on 16 m square in the middle of the north side, and gives each body a number."""
    if kind == "setup":
        column = {"table": "bodies", "name": "luck", "type": "VALUE_TYPE_F32", "width": 1}
        layer = {"name": "moss", "unit": UNIT, "cell_m": 1, "heights_m": [0]}
        schema = {"columns": [column | {"unit": "clover"}], "layers": [layer]}
        return {"registration": {"schema": schema, "stages": ["STAGE_SOURCES"]}}
    if kind == "start":
        return {"step_result": {}}
    luck = {"column": "luck", "values": np.array([0, 0, 10, 4], "<f4").tobytes()}
    tile = {"x": 2, "y": 2, "values": np.full(256, 3, "<f4").tobytes()}
    delta = {
        "tables": [{"table": "bodies", "columns": [luck]}],
        "layers": [{"layer": "moss", "tiles": [tile]}],
    }
    return {"step_result": {"cycle": message.cycle, "stage": message.stage, "delta": delta}}


def record(folder):
    """Returns the run's folder."""
    seats = ["--in-process", "--team", "external", "--await-sim", "moss"]
    command = [BINARY, "run", write(folder), "--out", folder / "run", *seats]
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run,
        ThreadPoolExecutor() as pool,
    ):
        address, *files = (run.stderr.readline().split()[-1] for _ in range(3))
        for_moss, for_team = (Path(file).read_text() for file in files)
        pool.submit(take_part, address, "ROLE_SIMULATOR", "moss", for_moss, moss)
        assert take_part(address, "ROLE_TEAM", "", for_team, team) == ""
    assert run.returncode == 0
    return folder / "run"
