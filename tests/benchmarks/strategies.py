"""Times Strategy Five beside the three forms of Strategy Six, on shoals that divers hunt."""

import argparse
import sys
from pathlib import Path

from measure import RELEASE_BINARY, measure

SCENARIO = Path(__file__).parent / "scenarios/shoal.toml"
FIVE, SIX = "defend", ["nearest", "farthest", "centre"]
REPEATS = 3


def crowd_seconds(binary: Path, strategy: str, fish: int) -> float:
    """The least of a few runs, since a busy machine only ever adds."""
    overrides = [f"group.0.strategy={strategy}", f"group.0.count={fish}"]
    options = ["--no-record", *(word for each in overrides for word in ("--set", each))]
    runs = [measure(binary, SCENARIO, options) for _ in range(REPEATS)]
    return min(float(run.summary["simulators"]["crowd"]["wall_s"]) for run in runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fish", type=int, nargs="+", default=[500, 5000])
    parser.add_argument("--binary", type=Path, default=RELEASE_BINARY)
    parser.add_argument("--target", type=float, default=1, help="the most for Six over Five")
    given = parser.parse_args()
    worst = 0.0
    for fish in given.fish:
        times = {name: crowd_seconds(given.binary, name, fish) for name in [FIVE, *SIX]}
        print(f"{fish} fish:", ", ".join(f"{name} {time:.3f} s" for name, time in times.items()))
        worst = max(worst, *(times[name] / times[FIVE] for name in SIX))
    print(f"Six takes at most {worst:.2f} of the time of Five")
    sys.exit(int(worst >= given.target))


if __name__ == "__main__":
    main()
