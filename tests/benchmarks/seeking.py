"""Times the viewer's server on a recording: its start, seeks and playback, without a browser."""

import argparse
import json
import random
import statistics
import subprocess
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

import psutil

from measure import RELEASE_BINARY

SEEKS = 60
FRAMES = 100
BODY_COLUMNS = "position:z:velocity:kind:status:area:group:hit_points:buriedness"


class Viewer:
    def __init__(self, binary: Path, run: Path) -> None:
        self.process = psutil.Popen([binary, "view", run], stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().strip()
        self.opener = build_opener(ProxyHandler({}))

    def fetch(self, query: str) -> bytes:
        with self.opener.open(f"{self.url}api/{query}") as response:
            answer: bytes = response.read()
        return answer

    def ask(self, query: str) -> Any:
        answer = self.fetch(query)
        return json.loads(answer[4 : 4 + int.from_bytes(answer[:4], "little")])

    def cpu_s(self) -> float:
        return float(sum(self.process.cpu_times()[:2]))

    def time(self, title: str, queries: Iterable[str]) -> None:
        walls, cpus = [], []
        for query in queries:
            wall, cpu = time.perf_counter(), self.cpu_s()
            self.fetch(query)
            walls.append(1e3 * (time.perf_counter() - wall))
            cpus.append(1e3 * (self.cpu_s() - cpu))
        print(
            f"{title:<10} mean {statistics.mean(walls):4.0f} ms, slowest {max(walls):4.0f} ms;"
            f" CPU {statistics.mean(cpus):4.0f} and {max(cpus):4.0f} ms"
        )


def frame_query(run: Any) -> str:
    """About what the page asks for."""
    layers = ",".join(layer["name"] for layer in run["layers"] if not layer["internal"])
    tables = f"bodies:{BODY_COLUMNS},buildings:fieryness:brokenness,obstacles:outline"
    return f"frame?tables={tables}&layers={layers}&cycle="


def report(viewer: Viewer, began: float) -> None:
    run = viewer.ask("run")
    frame, last = frame_query(run), run["progress"]["last_cycle"]
    sent = len(viewer.fetch("map")) + len(viewer.fetch(f"{frame}0"))
    wall_ms, cpu_ms = 1e3 * (time.perf_counter() - began), 1e3 * viewer.cpu_s()
    print(
        f"start      {wall_ms:.0f} ms to the first frame, {sent / 1e6:.1f} MB; CPU {cpu_ms:.0f} ms"
    )
    cycles = random.Random(1).choices(range(last + 1), k=SEEKS)
    viewer.time("seek", (f"{frame}{cycle}" for cycle in cycles))
    stretch = range(1, min(FRAMES, last // 2))
    viewer.fetch(f"{frame}{last // 2}")
    viewer.time("play", (f"{frame}{last // 2 + cycle}" for cycle in stretch))
    both = (f"{frame}{start + cycle}" for cycle in stretch for start in (0, last // 2))
    viewer.time("two tabs", both)
    wall, cpu, cycle = time.perf_counter(), viewer.cpu_s(), 0
    while cycle <= last:
        cycle = viewer.ask(f"series?from={cycle}")["next_cycle"]
    print(f"series     {time.perf_counter() - wall:.2f} s; CPU {viewer.cpu_s() - cpu:.2f} s")
    print(f"memory     {viewer.process.memory_info().rss / 1e6:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("--binary", type=Path, default=RELEASE_BINARY)
    options = parser.parse_args()
    began = time.perf_counter()
    viewer = Viewer(options.binary, options.run)
    try:
        report(viewer, began)
    finally:
        viewer.process.kill()


if __name__ == "__main__":
    main()
