"""The reference slide, on real terrain."""

import numpy as np
import pytest
import shapely

from binary import read_grid


@pytest.fixture(scope="module")
def slide(run):
    return run("slide")


def test_the_slide_keeps_its_volume_and_stops(slide, reference):
    figures = slide.summary["simulators"]["landslide"]["figures"]
    # AvaFrame's initial mass for this release, over its density.
    assert figures["released_m3"] == pytest.approx(4_328_074 / 200, rel=0.02)
    assert figures["deposited_m3"] + figures["left_map_m3"] == pytest.approx(figures["released_m3"])
    assert figures["landslide.0.stopped_s"] < 240
    release = shapely.from_wkt((reference / "data/scenes/terrain/avaKot/release.wkt").read_text())
    deposit, corner, cell = slide.layer("landslide")
    rows, columns = np.nonzero(deposit > 0.5)
    assert not shapely.contains_xy(release, *((np.c_[columns, rows] + 0.5) * cell + corner).T).any()


def test_its_footprint_is_like_avaframes(slide, reference):
    theirs, their_corner, their_cell = read_grid(
        reference / "data/scenes/terrain/avaKot/reference_pft.asc"
    )
    ours, corner, cell = slide.layer("landslide", "--peak")
    rows, columns = np.nonzero(theirs > 0.1)
    places = (np.c_[columns, rows] + 0.5) * their_cell + their_corner
    columns, rows = ((places - corner) // cell).astype(int).T
    # The shipped run has another friction law. With ours, AvaFrame 2.2.1 covers 86 % of that run's
    # footprint, and 16.9 ha in all.
    assert (ours[rows, columns] > 0.1).mean() == pytest.approx(0.86, abs=0.08)
    assert (ours > 0.1).sum() * cell**2 / 1e4 == pytest.approx(16.9, rel=0.1)


def test_its_footprint_is_the_same_in_long_cycles(slide, run):
    long = run("slide", "--set", "cycle=60s", "--in-process")
    assert np.array_equal(
        long.layer("landslide", "--peak")[0], slide.layer("landslide", "--peak")[0]
    )
