"""Other people's programs read what rescuesim writes."""

import json
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet
import pyproj
import pytest
import rasterio
import shapely
from mcap.reader import make_reader
from PIL import Image

from binary import BINARY, Run, read_grid, rescuesim, simulate, write_scenario
from recording import Replay

# The campus of the university of Linz.
LINZ = (14.319, 48.337)


def export(run: Run, *request: object) -> Path:
    """The file is the first word with a dot."""
    words = [str(word) for word in request]
    at = next(index for index, word in enumerate(words) if "." in word)
    file = run.folder / words[at]
    rescuesim("export", run.folder, *words[:at], file, *words[at + 1 :])
    return file


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    return simulate(Path("match"), tmp_path_factory.mktemp("match"), "--set", "duration=5min")


def test_pandas_reads_the_bodies_that_the_mcap_package_finds(match, protocol):
    bodies = pd.read_parquet(export(match, "table", "bodies", "bodies.parquet"))
    assert bodies.attrs["units"]["position_x"] == "m" and bodies.attrs["scenario"] == "match"
    assert bodies.attrs["units"]["velocity_y"] == "m/s"
    replay, by_cycle = Replay(match.folder), bodies.groupby("cycle")
    for record in replay:
        rows = by_cycle.get_group(record.cycle)
        assert (rows.time_s == record.time_s).all()
        assert np.array_equal(rows[["position_x", "position_y"]], replay.bodies["position"])
        assert np.array_equal(rows.hit_points, replay.bodies["hit_points"][:, 0])
        assert np.array_equal(np.stack(rows.track), replay.bodies["track"])
    assert by_cycle.ngroups == match.summary["cycles"] + 1
    saved = rows.query("kind == 'civilian' and status == 'evacuated' and hit_points > 0")
    assert len(saved) == match.summary["people"]["evacuated"] > 0

    heaps = pd.read_parquet(export(match, "table", "obstacles", "o.parquet", "--cycle", "last"))
    assert list(heaps.id) == sorted(replay.outlines) and len(heaps) > 10
    for heap in heaps.itertuples():
        assert np.array_equal(heap.outline, replay.outlines[heap.id].ravel())


def test_a_long_table_comes_in_row_groups_and_loses_no_row(tmp_path):
    scenario = {
        "duration": "30s",
        "map": {"walkable": shapely.box(0, 0, 200, 200)},
        "group": [{"count": 5000}],
    }
    run = simulate(write_scenario(scenario, tmp_path / "field.toml"), tmp_path / "run")
    file = export(run, "table", "bodies", "bodies.parquet")
    assert pyarrow.parquet.ParquetFile(file).num_row_groups > 1
    for bodies in [pd.read_parquet(file), pd.read_csv(export(run, "table", "bodies", "b.csv"))]:
        assert np.array_equal(bodies.cycle * 5000 + bodies.id - 1, np.arange(31 * 5000))
        assert np.allclose(
            bodies[["position_x", "position_y"]], run.positions()[["x", "y"]], atol=1e-3
        )


@pytest.mark.parametrize("table", ["buildings", "obstacles", "refuges", "sensors", "falling"])
def test_csv_and_parquet_hold_the_same(match, table):
    parquet = pd.read_parquet(export(match, "table", table, "t.parquet"))
    csv = pd.read_csv(export(match, "table", table, "t.csv"))
    assert list(csv) == list(parquet) and len(csv) == len(parquet)
    for name in parquet if len(csv) else []:
        if parquet[name].dtype == object:
            lists = [json.loads(text) for text in csv[name]]
            assert [len(each) for each in lists] == [len(each) for each in parquet[name]]
            assert np.allclose(np.concatenate(lists), np.concatenate(parquet[name]), atol=1e-30)
        else:
            assert np.allclose(csv[name], parquet[name], atol=1e-30), name


def test_every_command_has_its_outcome(match, protocol):
    commands = pd.read_parquet(export(match, "commands", "commands.parquet"))
    told = [
        (outcome.cycle, outcome.agent, outcome.sequence, outcome.command, outcome.reason)
        for record in Replay(match.folder)
        for outcome in [*record.outcomes, *(refusal.outcome for refusal in record.refusals)]
    ]
    columns = commands[["cycle", "agent", "sequence", "command", "reason"]]
    assert list(columns.itertuples(index=False, name=None)) == sorted(told)
    assert {"done", "partial"} <= set(commands.status) and set(commands.team) == {1}
    moves = commands[commands.command == "move"].arguments.map(json.loads)
    assert len(moves) > 10 and all(len(move["path"]) % 2 == 0 for move in moves)


def test_no_track_jumps_within_a_long_cycle(match):
    top_speeds = {}
    for track in json.loads(export(match, "tracks", "tracks.geojson").read_text())["features"]:
        facts, steps = track["properties"], np.diff(track["geometry"]["coordinates"], axis=0)
        speed = (np.hypot(*steps.T) / np.diff(facts["times_s"])).max()
        top_speeds[facts["kind"]] = max(speed, top_speeds.get(facts["kind"], 0))
    assert 1 < top_speeds.pop("drone") < 20 and 1 < max(top_speeds.values()) < 5


def test_the_mcap_package_decodes_a_recording_by_its_own_schemas(match):
    from google.protobuf import descriptor_pb2, message_factory

    with (match.folder / "run.mcap").open("rb") as file:
        reader = make_reader(file, validate_crcs=True)
        schema, _, message = list(reader.iter_messages("/cycle", starting_at=299 * 10**9))[-1]
    files = descriptor_pb2.FileDescriptorSet.FromString(schema.data).file
    record = message_factory.GetMessages(files)[schema.name].FromString(message.data)
    assert (record.cycle, f"{record.hash:016x}") == (30, match.summary["hash"])


@pytest.fixture(scope="module")
def campus(reference, tmp_path_factory):
    """With a leak at LINZ, in a wind from the west."""
    folder = tmp_path_factory.mktemp("campus")
    rescuesim("import", reference / "data/scenes/osm/jku_linz_campus.osm", "--out", folder)
    crs = json.loads((folder / "map.geojson").read_text())["crs"]["properties"]["name"]
    x, y = pyproj.Transformer.from_crs(4326, crs, always_xy=True).transform(*LINZ)
    scenario = {
        "duration": "40s",
        "map": {"file": "map.geojson"},
        "weather": {"wind_speed": 4.0, "wind_from": 270},
        "release": [{"substance": "chlorine", "at": [x, y, 1], "rate": 2.0}],
        "group": [{"count": 20}],
    }
    return simulate(write_scenario(scenario, folder / "leak.toml"), folder / "run")


def metres_from_the_leak(lon, lat):
    """East and north."""
    plane = f"+proj=aeqd +lon_0={LINZ[0]} +lat_0={LINZ[1]} +datum=WGS84"
    return np.array(pyproj.Transformer.from_crs(4326, plane, always_xy=True).transform(lon, lat))


def test_rasterio_finds_the_cloud_at_the_leak_in_a_real_place(campus):
    with rasterio.open(export(campus, "layer", "chlorine", "cloud.tif", "--peak")) as file:
        cells, cell_m = file.read(1), file.res[0]
        assert (file.units, file.descriptions) == (("mg/m3",), ("chlorine",))
        to_degrees = pyproj.Transformer.from_crs(file.crs, 4326, always_xy=True)
        highest = file.xy(*np.unravel_index(cells.argmax(), cells.shape))
        grid, corner, _ = read_grid(export(campus, "layer", "chlorine", "cloud.asc", "--peak"))
        assert np.array_equal(cells[::-1], grid.astype("f4")) and file.bounds[:2] == tuple(corner)
    assert np.hypot(*metres_from_the_leak(*to_degrees.transform(*highest))) < 2 * cell_m


def test_zones_and_tracks_lie_on_the_real_place(campus):
    zones = json.loads(export(campus, "zones", "chlorine", "z.geojson", "--lon-lat").read_text())
    assert "crs" not in zones and "OpenStreetMap" in zones["attribution"]
    widest = shapely.geometry.shape(zones["features"][0]["geometry"])
    assert widest.is_valid and all(part.exterior.is_ccw for part in widest.geoms)
    east, north = metres_from_the_leak(widest.centroid.x, widest.centroid.y)
    assert widest.distance(shapely.Point(LINZ)) < 1e-4 and east > abs(north)

    own = json.loads(export(campus, "tracks", "own.geojson").read_text())
    degrees = json.loads(export(campus, "tracks", "degrees.geojson", "--lon-lat").read_text())
    back = pyproj.Transformer.from_crs(4326, own["crs"]["properties"]["name"], always_xy=True)
    starts = campus.positions().query("frame == 0")[["x", "y"]].to_numpy()
    assert len(starts) == 20
    for start, *tracks in zip(starts, own["features"], degrees["features"], strict=True):
        metres, lon_lat = (np.array(track["geometry"]["coordinates"]) for track in tracks)
        assert np.allclose(np.transpose(back.transform(*lon_lat.T)), metres, rtol=0, atol=0.01)
        assert np.allclose(metres[0], start, rtol=0, atol=0.002)

    rescuesim("report", campus.folder)
    assert "OpenStreetMap" in (campus.folder / "report.html").read_text()


def yard(folder: Path, projection: dict[str, str]) -> Run:
    scenario = {
        "duration": "10s",
        "map": {"walkable": shapely.box(-300, -200, 100, 100), **projection},
        "weather": {"wind_speed": 3.0, "wind_from": 180},
        "release": [{"substance": "ammonia", "at": [-251, -151, 1], "rate": 1.0}],
        "group": [{"at": [[50, 50]]}],
    }
    return simulate(write_scenario(scenario, folder / "yard.toml"), folder / "run")


def test_a_geotiff_has_a_projection_without_a_code_or_else_none(tmp_path):
    own = f"+proj=tmerc +lon_0={LINZ[0]} +lat_0={LINZ[1]} +datum=WGS84 +units=m"
    for projection in [own, None]:
        run = yard(tmp_path, {"projection": projection} if projection else {})
        with rasterio.open(export(run, "layer", "ammonia", "cloud.tif")) as file:
            at_leak, upwind = (value for (value,) in file.sample([(-251, -148), (-251, -190)]))
            assert at_leak > 100 and upwind == 0
            assert file.crs == (projection and rasterio.CRS.from_string(projection))


def test_a_png_has_the_cloud_and_the_person_where_they_are(tmp_path):
    run = yard(tmp_path, {})

    def changed(*options):
        """The middle of what differs from the start, in metres."""
        start, later = (
            np.asarray(Image.open(export(run, "map", "m.png", "--pixels", 840, *it)).convert("RGB"))
            for it in [("--cycle", 0), options]
        )
        # The map lies at (24, 84), with 2 pixels for a metre and 10 m round it.
        start, later = (pixels[84 : 84 + 640, 24 : 24 + 840] for pixels in (start, later))
        person = np.argwhere((start == (0, 0x72, 0xB2)).all(axis=2))
        cloud = np.argwhere((start != later).any(axis=2)[:, :400])
        return [(-310 + it[:, 1].mean() / 2, 110 - it[:, 0].mean() / 2) for it in (person, cloud)]

    person, (x, y) = changed("--time", "10s")
    assert person == pytest.approx((50, 50), abs=1)
    assert x == pytest.approx(-251, abs=2) and -151 < y < -121


def test_an_interrupted_export_leaves_nothing(match, tmp_path):
    request = [BINARY, "export", match.folder, "table", "bodies", tmp_path / "bodies.csv"]
    for _ in range(20):
        with subprocess.Popen(request) as process:
            while process.poll() is None and not any(tmp_path.iterdir()):
                time.sleep(0.001)
            process.send_signal(signal.SIGINT)
        # On a busy machine the export may end before the signal comes.
        if not (tmp_path / "bodies.csv").exists():
            break
        (tmp_path / "bodies.csv").unlink()
    assert process.returncode == 130 and not any(tmp_path.iterdir())
