"""`rescuesim measure` against PedPy, on the same runs."""

import re

import numpy as np
import pedpy
import pytest
import shapely

from binary import read_grid, rescuesim
from figures import steady_flow

LINES = {"door": (-0.8, 0, 0.8, 0), "counterflow": (0, -0.2, 0, 3.8)}


@pytest.mark.parametrize("scenario", LINES)
def test_flow(run, scenario):
    crowd, line = run(scenario), LINES[scenario]
    trajectories = crowd.trajectories()
    _, theirs = pedpy.compute_n_t(
        traj_data=trajectories, measurement_line=pedpy.MeasurementLine([line[:2], line[2:]])
    )
    theirs = theirs.set_index("id").frame.sort_index() / trajectories.frame_rate
    ours = crowd.measure("flow", *line).set_index("id").time_s.sort_index()
    assert list(ours.index) == list(theirs.index)
    # PedPy gives the first frame beyond the line. Its positions are rounded, and somebody who is
    # pushed well back over the line counts for us only on passing it for good.
    assert (theirs - ours).between(-0.02, 0.18).mean() > 0.97
    printed = re.search(
        r"both ways .*?([\d.]+) /s", rescuesim("measure", crowd.folder, "flow", *line)
    )
    assert float(printed[1]) == pytest.approx(steady_flow(theirs)[0], rel=0.01)


@pytest.mark.parametrize(("options", "over_time"), [((), np.mean), (("--peak",), np.max)])
def test_density(run, options, over_time):
    door = run("door")
    file, trajectories = door.folder / "density.asc", door.trajectories()
    door.measure("density", file, "--since", "8s", "--until", "40s", *options)
    grid, corner, cell = read_grid(file)
    assert cell == 1 and grid.max() > 3
    for x, y in [(-1, -1), (0, -1), (0, -3), (-2, -5), (0, 2), (2, -14)]:
        area = pedpy.MeasurementArea(shapely.box(x, y, x + 1, y + 1))
        theirs = pedpy.compute_classic_density(traj_data=trajectories, measurement_area=area)
        expected = over_time(theirs.density[theirs.frame.between(50, 250)])
        ours = grid[int(y - corner[1]), int(x - corner[0])]
        assert ours == pytest.approx(expected, abs=0.03), (x, y)
