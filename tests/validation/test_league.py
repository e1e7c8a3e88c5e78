"""With no team, league maps end as on the league's own server. `pytest -s` prints the table."""

import numpy as np
import pandas as pd
import pytest

from binary import Run, rescuesim

SEEDS = range(1, 11)
MEASURES = ["blockades", "buried", "alive", "score"]


def play(league, seed, folder):
    options = ["--team", "none", "--in-process", "--no-record", "--seed", str(seed)]
    rescuesim("run", league, "--out", folder, *options)
    summary = Run(folder).summary
    assert summary["cycles"] == 300
    # Nobody clears or digs, so these are still what they were in cycle 2.
    return {
        "blockades": summary["simulators"]["collapse"]["figures"]["blockades"],
        "buried": summary["simulators"]["health"]["figures"]["buried"],
        "alive": summary["people"]["alive"],
        "score": summary["score"],
    }


@pytest.mark.parametrize("name", ["busy", "sakae"])
def test_without_a_team_the_means_agree_with_the_leagues_server(name, reference, tmp_path):
    leagues = reference / "data/league"
    theirs = pd.read_csv(leagues / "reference.csv").query("map == @name and team == 'none'")
    theirs = theirs[MEASURES]
    ours = pd.DataFrame([play(leagues / name, seed, tmp_path / str(seed)) for seed in SEEDS])
    table = pd.DataFrame(
        {
            "ours": ours.mean(),
            "theirs": theirs.mean(),
            "standard_error": np.hypot(ours.sem(), theirs.sem()),
        }
    )
    table["errors_apart"] = (table.ours - table.theirs) / table.standard_error
    print(f"\n{name}\n{table.round(2)}")
    assert (table.errors_apart.abs() <= 3).all(), table
