"""Simulates the experiments of a data folder, and compares flow, density and speed with theirs."""

import argparse
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import pandas as pd

from binary import BINARY, simulate
from figures import Setup, figures
from setups import read_setups, write_case

FIGURES = ["flow", "density", "speed"]
PEER_RESULTS = "jupedsim_results.csv"


@dataclass
class Trial:
    setup: Setup
    seed: int
    scenario: Path
    overrides: Sequence[str]
    binary: Path


def attempt(trial: Trial) -> dict[str, object]:
    options = [word for override in trial.overrides for word in ("--set", override)]
    with tempfile.TemporaryDirectory() as folder:
        run = simulate(
            trial.scenario, Path(folder), "--seed", trial.seed, *options, binary=trial.binary
        )
        found = figures(trial.setup, run.trajectories())
        is_ring = trial.setup["start"] == "ring"
        is_stuck = found["speed"] < 0.01 if is_ring else run.left_behind > 0
    return {"name": trial.setup["name"], "seed": trial.seed, "stuck": is_stuck, **found}


def simulate_all(
    data: Path,
    setups: Sequence[Setup],
    folder: Path,
    seeds: Sequence[int] = (1, 2, 3),
    overrides: Sequence[str] = (),
    binary: Path = BINARY,
) -> pd.DataFrame:
    """A row for each experiment and seed. The scenario files are left in `folder`."""
    cases = [(setup, write_case(setup, data, folder)) for setup in setups]
    trials = [
        Trial(setup, seed, scenario, overrides, binary)
        for (setup, scenario), seed in product(cases, seeds)
    ]
    # Processes, since PedPy takes about as long as the simulation.
    with ProcessPoolExecutor() as pool:
        return compare(pd.DataFrame(pool.map(attempt, trials)), setups)


def compare(results: pd.DataFrame, setups: Sequence[Setup]) -> pd.DataFrame:
    """Adds each run's kind, and for each figure the real one and the error in per cent."""
    real = pd.DataFrame(
        {"name": each["name"], "kind": each["kind"], **each["measured"]} for each in setups
    ).reindex(columns=["name", "kind", *FIGURES])
    # The density of a ring is given, not found.
    real.loc[real.flow.isna(), "density"] = None
    results = results.reindex(columns=["name", "seed", "stuck", *FIGURES])
    table = results.merge(real, on="name", suffixes=("", "_real"))
    for figure in FIGURES:
        table[f"{figure}_%"] = 100 * (table[figure] / table[f"{figure}_real"] - 1)
    return table


def errors_by_kind(table: pd.DataFrame) -> pd.DataFrame:
    """Mean absolute percentage errors. A run that has no figures is left out."""
    return table[[f"{figure}_%" for figure in FIGURES]].abs().groupby(table.kind).mean()


def the_error(table: pd.DataFrame) -> float:
    return float(errors_by_kind(table).stack().mean())


def peer_tables(data: Path, setups: Sequence[Setup]) -> dict[str, pd.DataFrame]:
    """JuPedSim's results by configuration, if the folder has them."""
    if not (data / PEER_RESULTS).exists():
        return {}
    results = pd.read_csv(data / PEER_RESULTS).assign(stuck=lambda rows: rows.status != "ok")
    return {name: compare(rows, setups) for name, rows in results.groupby("cfg")}


def report(table: pd.DataFrame, peers: dict[str, pd.DataFrame]) -> str:
    columns = [f"{figure}{suffix}" for figure in FIGURES for suffix in ("", "_real", "_%")]
    means = table.groupby("name", sort=False)[columns].mean()
    formats = {column: "{:+.1f}".format for column in columns[2::3]}
    stuck = [f"{row.name} (seed {row.seed})" for row in table[table.stuck].itertuples()]
    verdicts = {f"JuPedSim {name}": rows for name, rows in peers.items()} | {"THE ERROR": table}
    return "\n".join(
        [
            "Means over the seeds",
            means.to_string(float_format="{:.3f}".format, formatters=formats, na_rep=""),
            "\nMean absolute errors",
            errors_by_kind(table).to_string(float_format="{:.1f}".format, na_rep=""),
            f"\nStuck: {', '.join(stuck) or 'none'}",
            *(
                f"{name:<22}{the_error(rows):5.1f} %, {rows.stuck.sum()} of {len(rows)} runs stuck"
                for name, rows in verdicts.items()
            ),
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with setups.json and the trajectories")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--binary", type=Path, default=BINARY)
    parser.add_argument("--only", nargs="+", metavar="WORD", help="kinds, or starts of names")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the scenario files here")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write a row for every run")
    given = parser.parse_args()
    try:
        setups = read_setups(given.data)
        if given.only:
            words = tuple(given.only)
            setups = [s for s in setups if s["kind"] in words or s["name"].startswith(words)]
        if not setups:
            raise ValueError("no experiment is left to run")
        with tempfile.TemporaryDirectory() as scratch:
            folder, binary = given.keep or Path(scratch), given.binary.resolve()
            table = simulate_all(given.data, setups, folder, given.seeds, given.set, binary)
    except (OSError, RuntimeError, ValueError) as error:
        sys.exit(f"error: {error}")
    if given.csv:
        table.to_csv(given.csv, index=False)
    print(report(table, peer_tables(given.data, setups)))


if __name__ == "__main__":
    main()
