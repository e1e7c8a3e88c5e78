"""A chlorine leak and a fire in the league's Sakae district, read back with Python's mcap."""

import numpy as np
import pytest
import shapely
from mcap.reader import make_reader

from conftest import rescuesim

TYPES = {1: "u1", 2: "<u4", 3: "<f4", 4: "<f8"}
PRESENT = 2


@pytest.fixture(scope="module")
def district(run):
    return run("sakae-leak")


def replay(folder):
    """Yields the header, and the columns of `bodies` after each cycle."""
    from rescuesim.v1 import recording_pb2

    def apply(delta):
        for part in (part for part in delta.tables if part.table == "bodies"):
            for write in part.columns:
                spec = specs[write.column]
                values = np.frombuffer(write.values, TYPES[spec.type]).reshape(-1, spec.width)
                if write.ids:
                    bodies[write.column][np.frombuffer(write.ids, "<u4") - 1] = values
                else:
                    bodies[write.column] = values.copy()

    bodies = {}
    with (folder / "run.mcap").open("rb") as file:
        for _, channel, message in make_reader(file, validate_crcs=True).iter_messages():
            if channel.topic == "/header":
                header = recording_pb2.Header.FromString(message.data)
                specs = {
                    each.name: each for each in header.schema.columns if each.table == "bodies"
                }
            elif channel.topic == "/keyframe" and not bodies:
                apply(recording_pb2.Keyframe.FromString(message.data).world)
            elif channel.topic == "/cycle":
                for delta in recording_pb2.CycleRecord.FromString(message.data).changes:
                    apply(delta)
                yield header, bodies


def walls_and_ground(areas):
    walls, ground = [], []
    for area in areas:
        corners = np.reshape(area.shape.rings[0].coordinates, (-1, 2))
        edges = np.stack([corners, np.roll(corners, -1, axis=0)], axis=1)
        walls.extend(shapely.linestrings(edges[np.array(area.neighbours) == 0]))
        ground.append(shapely.Polygon(corners))
    return shapely.STRtree(walls), shapely.union_all(ground)


def test_people_get_out_only_the_cloud_gives_a_load_and_walls_hold(district, protocol):
    people = district.summary["people"]
    assert people["total"] == 20_300
    assert people["evacuated"] > 5_000
    assert 0 < people["dead"] < 2_000

    peak, corner, cell = district.layer("chlorine", "--peak")
    # A reading blends the four cells around it.
    padded = np.pad(peak, 1)
    near = np.lib.stride_tricks.sliding_window_view(padded, (3, 3)).max(axis=(2, 3))
    met, cycles = False, 0
    for header, bodies in replay(district.folder):
        if not cycles:
            walls, ground = walls_and_ground(header.scene.setup.map.areas)
            shapely.prepare(ground)
        cycles += 1
        position = bodies["position"].astype(float)
        column, row = ((position - corner) // cell).astype(int).T
        met = met | (near[row, column] > 0)
        present = position[bodies["status"][:, 0] == PRESENT]
        assert shapely.contains_xy(ground, *present.T).all()
        if cycles % 20 == 0:
            assert walls.query(shapely.points(present), "dwithin", 0.05).size == 0

    load, hit_points = bodies["toxic_load.chlorine"][:, 0], bodies["hit_points"][:, 0]
    assert cycles == 600
    assert (~met).sum() > 5_000
    assert (load[~met] == 0).all()
    assert (load > 0).sum() > 500
    assert (hit_points[load > np.quantile(load[load > 0], 0.75)] < 10_000).all()


def test_it_repeats_in_process_and_verifies(district, run):
    again = run("sakae-leak", "--in-process", "--no-record", "--threads", "7")
    assert again.summary["hash"] == district.summary["hash"]
    rescuesim("verify", district.folder, "--threads", "1", "--simd", "scalar")
