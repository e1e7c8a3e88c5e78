"""The crowd against real people, and the yardstick against the figures that came with the data."""

import tomllib

import numpy as np
import pytest
import shapely

from experiments import peer_tables, report, simulate_all, the_error
from figures import figures
from setups import fill, read_setups, recorded, ring


@pytest.fixture(scope="module")
def data(reference):
    return reference / "data/crowd"


def test_the_scoring_reproduces_the_measured_figures(data):
    for setup in read_setups(data):
        for name, value in figures(setup, recorded(setup, data)).items():
            assert value == pytest.approx(setup["measured"][name], abs=0.002), (setup["name"], name)


def test_the_scoring_reproduces_the_errors_of_jupedsim(data):
    peers = peer_tables(data, read_setups(data))
    assert the_error(peers["cfsm_default"]) == pytest.approx(39, abs=0.6)
    assert the_error(peers["cfsm_fitted"]) == pytest.approx(16, abs=0.6)


def test_the_cases_are_the_reference_scenarios(data, reference):
    def scenario(name):
        return tomllib.loads((reference / f"scenarios/{name}.toml").read_text())

    door = fill(next(setup for setup in read_setups(data) if setup["name"] == "b120"))
    assert (door["map"], door["group"]) == (scenario("door")["map"], scenario("door")["group"])
    loop = ring(8, 14.97)
    for key in ("at", "route"):
        np.testing.assert_allclose(loop["group"][0][key], scenario("ring")["group"][0][key])
    ground = shapely.from_wkt((reference / "scenarios/ring.wkt").read_text())
    assert shapely.hausdorff_distance(loop["map"]["walkable"], ground) < 0.002


def test_the_error_is_at_most_ten_per_cent_with_no_run_stuck(data, tmp_path):
    table = simulate_all(data, read_setups(data), tmp_path)
    assert the_error(table) <= 10 and not table.stuck.any(), report(table, {})
