"""Egress times hang neither on the crowd's sub-step nor on the cycle."""

import json

import numpy as np
import pytest

import layouts
from binary import side_by_side
from layouts import crowd, strip
from recording import Replay

SEEDS = range(1, 13)
SCENES = {
    "door": layouts.full_room((10, 10), 1.2, 150),
    "corridor": layouts.corridor(0, 50, 3, crowd(180, strip(0, 30, 3))),
    "counterflow": layouts.counterflow(3.6, 1.5, is_mixed=False, length=30),
}


@pytest.fixture(scope="module")
def substep_s(lab, protocol):
    replay = Replay(lab.run(SCENES["door"] | {"duration": "1s"}).folder)
    list(replay)
    settings = json.loads(replay.header.scene.setup.scenario_json)
    return float(settings["crowd"]["substep"].removesuffix("s"))


def mean_egress_s(lab, scene, cycle_s, **keys):
    """Over people and seeds. Each counts as out in the middle of their last cycle."""

    def mean(seed):
        scenario = SCENES[scene] | {"seed": seed, "cycle": f"{cycle_s}s", **keys}
        run = lab.run(scenario, "--no-record")
        assert not run.left_behind
        cycles = run.cycles()
        return np.average(cycles.time_s - cycle_s / 2, weights=np.diff(cycles.evacuated, prepend=0))

    return np.mean(side_by_side(mean, SEEDS))


@pytest.mark.parametrize("scene", SCENES)
def test_half_the_substep(lab, scene, substep_s):
    finer = mean_egress_s(lab, scene, 1, crowd={"substep": f"{substep_s / 2}s"})
    assert finer == pytest.approx(mean_egress_s(lab, scene, 1), rel=0.05)


@pytest.mark.parametrize("scene", SCENES)
def test_a_long_cycle(lab, scene):
    assert mean_egress_s(lab, scene, 5) == pytest.approx(mean_egress_s(lab, scene, 0.16), rel=0.05)
