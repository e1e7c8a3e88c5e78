"""Times the report and each export of a recorded run that has chlorine."""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

from measure import RELEASE_BINARY

# Each ends where its file goes.
REQUESTS = [
    ("report RUN --out", "report.html"),
    ("export RUN table bodies", "bodies.parquet"),
    ("export RUN table bodies", "bodies.csv"),
    ("export RUN table bodies --cycle last", "last.csv"),
    ("export RUN commands", "commands.parquet"),
    ("export RUN trajectories", "paths.txt"),
    ("export RUN tracks", "tracks.geojson"),
    ("export RUN layer chlorine --peak", "peak.tif"),
    ("export RUN zones chlorine", "zones.geojson"),
    ("export RUN map --time 2min", "map.png"),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("--binary", type=Path, default=RELEASE_BINARY)
    arguments = parser.parse_args()
    for request, name in REQUESTS:
        with tempfile.TemporaryDirectory() as folder:
            words = [arguments.run if word == "RUN" else word for word in request.split()]
            began, file = time.perf_counter(), Path(folder, name)
            child = subprocess.Popen([arguments.binary, *words, file], stderr=subprocess.DEVNULL)
            _, child.returncode, usage = os.wait4(child.pid, 0)
            if child.returncode:
                raise SystemExit(f"`{request} {name}` failed")
            print(
                f"{request} {name}: {time.perf_counter() - began:.2f} s, "
                f"CPU {usage.ru_utime + usage.ru_stime:.2f} s, "
                f"{usage.ru_maxrss * 1024 / 1e6:.0f} MB, file {file.stat().st_size / 1e6:.2f} MB"
            )


if __name__ == "__main__":
    main()
