"""Times a run of 100,000 people alone, with a page that follows it, and with a stalled viewer."""

import argparse
import json
import resource
import signal
import subprocess
import sys
import urllib.request
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from measure import RELEASE_BINARY, measure

SCENARIO = Path(__file__).parent / "scenarios/streets.toml"
DRAWN = "bodies:kind:group:status:position:z:area:velocity:hit_points:damage:buriedness"


def fetch(url: str) -> Any:
    """The JSON at the head of an answer."""
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as answer:
        body = answer.read()
    return json.loads(body[4 : 4 + int.from_bytes(body[:4], "little")])


def follow(url: str, wants_frames: bool) -> None:
    """Until the run is over. A page that fetches each new cycle is the most that one can ask."""
    cycle = 1
    while True:
        series = fetch(f"{url}api/series?from={cycle}")
        if series["progress"]["state"] != "live":
            return
        cycle = series["next_cycle"]
        if wants_frames:
            fetch(f"{url}api/frame?cycle={cycle - 1}&tables={DRAWN}&layers=")


def as_page(run: psutil.Popen) -> None:
    try:
        follow(run.stdout.readline().strip(), wants_frames=True)
    finally:
        run.send_signal(signal.SIGINT)


def as_stalled_viewer(binary: Path, run: psutil.Popen) -> None:
    """A second viewer joins, and is suspended with its connection open."""
    try:
        url = run.stdout.readline().strip()
        listening = [it for it in run.net_connections() if it.status == psutil.CONN_LISTEN]
        port = next(it.laddr.port for it in listening if f":{it.laddr.port}/" not in url)
        command = [binary, "view", "--kernel", f"127.0.0.1:{port}"]
        with psutil.Popen(command, stdout=subprocess.PIPE) as viewer:
            try:
                viewer.stdout.readline()
                viewer.suspend()
                follow(url, wants_frames=False)
            finally:
                viewer.kill()
    finally:
        run.send_signal(signal.SIGINT)


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other options go to `rescuesim run`."
    )
    parser.add_argument("--binary", type=Path, default=RELEASE_BINARY)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--target", type=float, default=10, help="the most that it may cost, %%")
    given, options = parser.parse_known_args()
    ways: dict[str, tuple[list[str], Callable[[psutil.Popen], None]]] = {
        "alone": ([], lambda _: None),
        "followed": (["--view"], as_page),
        "stalled": (["--view"], partial(as_stalled_viewer, given.binary)),
    }
    figures: dict[str, list[tuple[float, float, float]]] = {name: [] for name in ways}
    hashes = set()
    # In turns, so that a slow spell of the machine hits all alike.
    for _ in range(given.repeats):
        for name, (view, attend) in ways.items():
            before = processor_seconds()
            run = measure(given.binary, SCENARIO, [*options, *view], attend)
            used = processor_seconds() - before
            figures[name].append((run.summary["wall_s"]["cycles"], used, run.peak_mb))
            hashes.add(run.summary["hash"])
    least = {name: [min(it) for it in zip(*runs, strict=True)] for name, runs in figures.items()}
    for name, (wall_s, processor_s, peak_mb) in least.items():
        print(f"{name}: cycles {wall_s:.2f} s, processors {processor_s:.2f} s, {peak_mb:.0f} MB")
    cost = 100 * (max(it[0] for it in least.values()) / least["alone"][0] - 1)
    print(f"watching costs at most {cost:.1f} %")
    if len(hashes) > 1:
        sys.exit(f"watching changed the run: its hashes are {hashes}")
    sys.exit(int(cost >= given.target))


if __name__ == "__main__":
    main()
