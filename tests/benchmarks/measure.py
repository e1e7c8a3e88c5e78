"""Times whole runs of the rescuesim binary, and adds up the memory of all their processes."""

import argparse
import contextlib
import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

RELEASE_BINARY = Path(__file__).parents[2] / "target/release/rescuesim"
SAMPLE_INTERVAL_S = 0.1


@dataclass
class Measurement:
    wall_s: float
    peak_mb: float
    files_mb: float
    summary: dict[str, Any]

    @property
    def person_seconds_per_second(self) -> float:
        """Start-up excluded. It counts everybody throughout, so it suits runs that few leave."""
        person_seconds: float = self.summary["people"]["total"] * self.summary["simulated_s"]
        cycles_s: float = self.summary["wall_s"]["cycles"]
        return person_seconds / cycles_s


def measure(
    binary: Path,
    scenario: Path,
    options: list[str],
    attend: Callable[[psutil.Popen], None] = lambda _: None,
) -> Measurement:
    """Memory is the sum of each process's own peak resident size, so it errs on the high side.

    `attend` runs meanwhile, and may read what the run prints.
    """
    with tempfile.TemporaryDirectory() as out, ThreadPoolExecutor(1) as pool:
        began = time.perf_counter()
        run = psutil.Popen(
            [binary, "run", scenario, "--out", out, *options], stdout=subprocess.PIPE, text=True
        )
        attending = pool.submit(attend, run)
        peaks: dict[int, int] = {}
        while True:
            with contextlib.suppress(psutil.NoSuchProcess):
                for process in [run, *run.children()]:
                    peaks[process.pid] = max(peaks.get(process.pid, 0), process.memory_info().rss)
            with contextlib.suppress(psutil.TimeoutExpired):
                status = run.wait(SAMPLE_INTERVAL_S)
                break
        wall_s = time.perf_counter() - began
        attending.result()
        if status != 0:
            raise SystemExit(f"{scenario} ended with status {status}")
        files = sum(file.stat().st_size for file in Path(out).iterdir())
        summary = json.loads((Path(out) / "summary.json").read_text())
    return Measurement(wall_s, sum(peaks.values()) / 1e6, files / 1e6, summary)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other options go to `rescuesim run`."
    )
    parser.add_argument("scenario", type=Path)
    parser.add_argument("--binary", type=Path, default=RELEASE_BINARY)
    arguments, options = parser.parse_known_args()
    run = measure(arguments.binary, arguments.scenario, options)
    print(
        f"{arguments.scenario.name}: {run.wall_s:.2f} s in all, "
        f"{run.summary['wall_s']['startup']:.2f} s to start, {run.peak_mb:.0f} MB of memory, "
        f"{run.files_mb:.1f} MB of files, "
        f"{run.person_seconds_per_second:,.0f} person-seconds a second"
    )


if __name__ == "__main__":
    main()
