"""Runs the RiMEA (R) and IMO (I) verification tests, and prints a Markdown table of the figures."""

import argparse
import re
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import rimea_egress
import rimea_walking
from binary import BINARY, side_by_side
from lab import Finding, Lab

TESTS: dict[str, Callable[[Lab], Iterator[Finding]]] = {
    test.__name__: test for test in [*rimea_walking.TESTS, *rimea_egress.TESTS]
}
VERDICTS = {True: "passes", False: "FAILS", None: "reported"}


def run_tests(lab: Lab, names: Sequence[str]) -> dict[str, list[Finding]]:
    def findings(name: str) -> list[Finding]:
        try:
            return list(TESTS[name](lab))
        except RuntimeError as error:
            return [Finding(name, "Did not run", " ".join(str(error).split()), passes=False)]

    return dict(zip(names, side_by_side(findings, names), strict=True))


def failures(findings: Sequence[Finding]) -> list[Finding]:
    return [each for each in findings if each.passes is not None and not each.passes]


def table(findings: Sequence[Finding]) -> str:
    def number(finding: Finding) -> int:
        digits = re.search(r"\d+", finding.test)
        return int(digits[0]) if digits else 0

    rows = [["Test", "What", "Found", "Pass mark", "Result"], ["---"] * 5]
    for each in sorted(findings, key=number):
        rows.append([each.test, each.subject, each.figure, each.mark, VERDICTS[each.passes]])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=TESTS, default=list(TESTS))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--binary", type=Path, default=BINARY)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the runs here")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        lab = Lab(given.keep or Path(scratch), given.binary.resolve(), given.seed)
        lab.folder.mkdir(parents=True, exist_ok=True)
        findings = [each for found in run_tests(lab, given.only).values() for each in found]
    print(table(findings))
    sys.exit(1 if failures(findings) else 0)


if __name__ == "__main__":
    main()
