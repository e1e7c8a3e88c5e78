"""Times the import of Helsinki and of Monaco, and then checks each and runs it for a minute."""

import argparse
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

from measure import RELEASE_BINARY, measure

# The most seconds and megabytes.
TARGETS = {"helsinki_centre.osm.pbf": (5, 2000), "monaco.osm.pbf": (60, 2000)}
LEAST_REACHED = 0.95


def meets_targets(binary: Path, file: Path, out: Path) -> bool:
    began = time.perf_counter()
    child = subprocess.Popen([binary, "import", file, "--out", out], stdout=subprocess.DEVNULL)
    _, child.returncode, usage = os.wait4(child.pid, 0)
    wall_s, peak_mb = time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6
    if child.returncode:
        raise SystemExit(f"{file} did not import")
    report = (out / "report.txt").read_text()
    reached, buildings = map(int, re.findall(r"refuge: (\d+) of (\d+)", report)[0])
    print(f"{file.name}: {reached} of {buildings} buildings can be reached from a refuge")
    print(f"  import {wall_s:.1f} s, CPU {usage.ru_utime + usage.ru_stime:.1f} s, {peak_mb:.0f} MB")

    subprocess.run([binary, "check", out / "scenario.toml"], check=True, stdout=subprocess.DEVNULL)
    run = measure(binary, out / "scenario.toml", ["--set", "duration=1min"])
    print(f"  a minute's run {run.wall_s:.1f} s, {run.peak_mb:.0f} MB")
    most_s, most_mb = TARGETS[file.name]
    return wall_s < most_s and peak_mb < most_mb and reached >= LEAST_REACHED * buildings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=RELEASE_BINARY)
    binary = parser.parse_args().binary
    folder = Path(os.environ["RESCUESIM_REFERENCE"]) / "data/scenes/osm"
    with tempfile.TemporaryDirectory() as out:
        missed = [
            name for name in TARGETS if not meets_targets(binary, folder / name, Path(out, name))
        ]
    if missed:
        raise SystemExit(f"targets missed: {', '.join(missed)}")


if __name__ == "__main__":
    main()
