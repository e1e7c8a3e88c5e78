"""Real files import, pass `check` and run; and files that GDAL writes land where PROJ puts them."""

import json
import re
import signal
import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np
import pyproj
import pytest
import rasterio
import shapely
from rasterio.enums import ColorInterp
from rasterio.transform import Affine

from binary import BINARY, Run, rescuesim, simulate
from imported import Imported

TOWNS = ["osm/jku_linz_campus.osm", "osm/berlin_neukoelln.osm", "osm/helsinki_centre.osm.pbf"]
OTHERS = [
    "terrain/avaAlr/avaAlr.tif",
    "terrain/avaKot/avaKot.asc",
    "mesh/delft_3dfier.obj",
    "mesh/helsinki_sum_fragment.ply",
    "pointcloud/delft_ahn3_1.laz",
    "pointcloud/delft_ahn3_2.laz",
    "pointcloud/brighton_beach_drone.laz",
    "floorplan/BUW.wkt",
    "floorplan/SiB2023_entrance_jupedsim.wkt",
]
LINZ = (14.32, 48.34)


@pytest.mark.parametrize("name", TOWNS + OTHERS)
def test_a_real_file_imports_passes_check_and_runs(
    reference: Path, tmp_path: Path, name: str
) -> None:
    report = rescuesim("import", reference / "data/scenes" / name, "--out", tmp_path)
    scenario = tmp_path / "scenario.toml"
    assert "is ready to run" in rescuesim("check", scenario)
    run = simulate(scenario, tmp_path / "run", "--set", "cycle=1s", "--set", "duration=3s")
    assert run.summary["cycles"] == 3 and run.summary["people"]["total"] > 0
    if name in TOWNS:
        reached, buildings = map(int, re.findall(r"refuge: (\d+) of (\d+)", report)[0])
        assert reached >= 0.95 * buildings
        assert "ODbL" in scenario.read_text()


def test_in_an_imported_town_the_team_saves_lives(reference: Path, tmp_path: Path) -> None:
    rescuesim("import", reference / "data/scenes" / TOWNS[0], "--out", tmp_path)
    dead = {}
    for team in ["sample", "none"]:
        options = ["--team", team, "--in-process", "--no-record", "--out", tmp_path / team]
        rescuesim("run", tmp_path / "scenario.toml", *options)
        dead[team] = Run(tmp_path / team).summary["people"]["dead"]
    assert dead["sample"] < 0.85 * dead["none"], dead


def test_an_imported_storey_is_evacuated(reference: Path, tmp_path: Path) -> None:
    rescuesim("import", reference / "data/scenes/floorplan/BUW.wkt", "--out", tmp_path)
    assert simulate(tmp_path / "scenario.toml", tmp_path / "run").left_behind == 0


@pytest.mark.parametrize(
    ("crs", "cell", "options"),
    [
        ("EPSG:4326", 1e-4, {"tiled": True, "blockxsize": 32, "blockysize": 48, "compress": "lzw"}),
        ("EPSG:3857", 10, {"dtype": "float64", "compress": "deflate", "predictor": 3}),
        (
            "EPSG:31255",
            10,
            {"dtype": "int32", "compress": "lzw", "predictor": 2, "bigtiff": "yes"},
        ),
        ("EPSG:32633", 10, {"tiled": True, "compress": "zstd", "predictor": 3}),
        ("+proj=tmerc +lon_0=14 +x_0=9000 +datum=WGS84 +units=us-ft", 30, {"endianness": "big"}),
    ],
)
def test_terrain_from_gdal_keeps_its_place(
    tmp_path: Path, crs: str, cell: float, options: dict[str, Any]
) -> None:
    west, north = pyproj.Transformer.from_crs(4326, crs, always_xy=True).transform(*LINZ)
    rows, columns = np.mgrid[:70, :100]
    profile = {"dtype": "float32", "width": 100, "height": 70, "count": 1, "crs": crs, **options}
    place = Affine(cell, 0, west, 0, -cell, north)
    with rasterio.open(tmp_path / "hill.tif", "w", transform=place, **profile) as file:
        file.write((500 + 3 * columns + 2 * rows).astype(profile["dtype"]), 1)
    rescuesim("import", tmp_path / "hill.tif", "--out", tmp_path / "out")

    with rasterio.open(tmp_path / "out/terrain.tif") as ours:
        row, column = ours.height // 2, ours.width // 3
        found_m = ours.read(1)[row, column]
        at = pyproj.Transformer.from_crs(ours.crs, crs, always_xy=True).transform(
            *ours.xy(row, column)
        )
    wanted = 500 + 3 * ((at[0] - west) / cell - 0.5) + 2 * ((north - at[1]) / cell - 0.5)
    assert found_m == pytest.approx(wanted * (0.3048006 if "us-ft" in crs else 1), abs=0.05)


SITE = {"width": 100, "height": 70, "dtype": "float32", "crs": "EPSG:32633", "count": 1}
NORTH_UP = Affine(2, 0, 450_000, 0, -2, 5_354_000)
SMALL_TILES = {"tiled": True, "blockxsize": 32, "blockysize": 48}


@pytest.mark.parametrize(
    ("mark", "options"),
    [
        ("within", {}),
        ("within", {"bigtiff": "yes", "endianness": "big", **SMALL_TILES}),
        ("beside", {}),
        ("alpha", {"count": 2, "alpha": "yes"}),
        ("alpha", {"count": 2, "interleave": "band", "compress": "lzw", **SMALL_TILES}),
        ("alpha", {"count": 2, "interleave": "band"}),
    ],
)
def test_masked_cells_are_holes(tmp_path: Path, mark: str, options: dict[str, Any]) -> None:
    rows, columns = np.mgrid[:70, :100]
    is_ground = (rows < 30 + columns // 3) & (columns > 2)
    with (
        rasterio.Env(GDAL_TIFF_INTERNAL_MASK=mark == "within"),
        rasterio.open(tmp_path / "hill.tif", "w", transform=NORTH_UP, **SITE | options) as file,
    ):
        if mark == "alpha":
            file.colorinterp = [ColorInterp.gray, ColorInterp.alpha]
            file.write(255 * is_ground, 2)
        file.write(np.where(is_ground, 500 + rows, 0), 1)
        file.build_overviews([2])
        if mark != "alpha":
            file.write_mask(is_ground)
    rescuesim("import", tmp_path / "hill.tif", "--out", tmp_path / "out")
    *_, heights = Imported(tmp_path / "out").terrain()
    np.testing.assert_array_equal(heights[::-1], np.where(is_ground, 500 + rows, np.nan))


@pytest.mark.parametrize(
    ("unit", "unit_m"), [("ft", 0.3048), ("US survey foot", 0.3048006), ("cm", 0.01), ("m", 1)]
)
def test_heights_are_in_the_unit_of_their_band(tmp_path: Path, unit: str, unit_m: float) -> None:
    with rasterio.open(tmp_path / "hill.tif", "w", transform=NORTH_UP, **SITE) as file:
        file.write(np.full((70, 100), 20_000), 1)
        file.units, file.scales, file.offsets = [unit], [0.5], [100]
    rescuesim("import", tmp_path / "hill.tif", "--out", tmp_path / "out")
    assert Imported(tmp_path / "out").terrain()[2] == pytest.approx(10_100 * unit_m, abs=1e-3)


@pytest.mark.parametrize(
    "turn", [Affine.rotation(30), Affine.rotation(-90), Affine.scale(-1, 1), Affine.scale(1, -1)]
)
def test_a_rotated_or_mirrored_grid_keeps_its_place(tmp_path: Path, turn: Affine) -> None:
    rows, columns = np.mgrid[:70, :100]
    with rasterio.open(tmp_path / "hill.tif", "w", transform=NORTH_UP @ turn, **SITE) as file:
        file.write(500 + 3 * columns + 2 * rows, 1)
    rescuesim("import", tmp_path / "hill.tif", "--out", tmp_path / "out")
    ours, (rows, columns) = Imported(tmp_path / "out"), np.mgrid[3:67, 3:97].reshape(2, -1)
    found = ours.ground_at(*(NORTH_UP @ turn @ (columns + 0.5, rows + 0.5)))
    assert found == pytest.approx(500 + 3 * columns + 2 * rows, abs=0.01)
    assert np.isfinite(ours.terrain()[2]).sum() == pytest.approx(7000, rel=0.02)


@pytest.mark.parametrize("request_to_end", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_import_leaves_nothing(tmp_path: Path, request_to_end: int) -> None:
    source, large = tmp_path / "hill.tif", SITE | {"width": 2000, "height": 2000}
    with rasterio.open(source, "w", transform=NORTH_UP, **large) as file:
        file.write(np.random.default_rng(1).random((2000, 2000)), 1)
    with subprocess.Popen([BINARY, "import", source, "--out", tmp_path / "out"]) as process:
        while process.poll() is None and not any(tmp_path.glob(".import*")):
            time.sleep(0.001)
        process.send_signal(request_to_end)
    assert process.returncode == 130 and list(tmp_path.iterdir()) == [source]


def test_a_map_and_its_exports_name_the_projection_of_a_prj_file(tmp_path: Path) -> None:
    austria = pyproj.CRS(31287)
    x, y = pyproj.Transformer.from_crs(4326, austria, always_xy=True).transform(*LINZ)
    (tmp_path / "yard.wkt").write_text(shapely.box(x, y, x + 60, y + 40).wkt)
    (tmp_path / "yard.prj").write_text(austria.to_wkt("WKT1_ESRI"))
    rescuesim("import", tmp_path / "yard.wkt", "--out", tmp_path)
    leak = f"release.0={{substance = 'chlorine', at = [{x + 30}, {y + 20}, 1], rate = 1}}"
    run = simulate(
        tmp_path / "scenario.toml", tmp_path / "run", "--set", leak, "--set", "duration=3s"
    )
    rescuesim("export", run.folder, "zones", "chlorine", tmp_path / "zones.geojson")
    run.layer("chlorine")

    for name in ["map.geojson", "zones.geojson"]:
        crs = json.loads((tmp_path / name).read_text())["crs"]
        assert pyproj.CRS(crs["properties"]["name"]) == austria
    with rasterio.open(run.folder / "chlorine.asc") as grid:
        to_degrees = pyproj.Transformer.from_crs(grid.crs, 4326, always_xy=True)
        assert to_degrees.transform(*grid.bounds[:2]) == pytest.approx(LINZ, abs=1e-4)


def test_only_the_clipped_part_of_a_huge_sparse_geotiff_is_read(tmp_path: Path) -> None:
    profile = {"width": 40_000, "height": 40_000, "count": 1, "dtype": "float32", "tiled": True}
    place, path = Affine(0.5, 0, 0, 0, -0.5, 0), tmp_path / "land.tif"
    with rasterio.open(path, "w", transform=place, sparse_ok=True, **profile) as file:
        file.write(np.ones((256, 256), "float32"), 1, window=((0, 256), (0, 256)))
    with pytest.raises(RuntimeError, match=r"(?s)ended with 2.*land.tif.*over the limit"):
        rescuesim("import", path, "--out", tmp_path / "out")
    report = rescuesim("import", path, "--clip", "0,-256,256,0", "--out", tmp_path / "out")
    assert "75 % of them without data" in report and "128 x 128 m" in report
