"""Reads a run.mcap with nothing but the contract. It needs the fixture `protocol`."""

import numpy as np
import shapely
from mcap.reader import make_reader

TYPES = {1: "u1", 2: "<u4", 3: "<f4", 4: "<f8"}


def ids_in(packed):
    return np.frombuffer(packed, "<u4")


class Replay:
    """Iterating yields each cycle's record, and leaves the rest as it is after that cycle."""

    def __init__(self, folder):
        self.file = folder / "run.mcap"
        self.bodies = {}
        self.outlines = {}
        self.commands = []

    def __iter__(self):
        from rescuesim.v1 import agent_pb2, recording_pb2

        with self.file.open("rb") as file:
            reader = make_reader(file, validate_crcs=True)
            for _, channel, message in reader.iter_messages(log_time_order=False):
                if channel.topic == "/header":
                    self.header = recording_pb2.Header.FromString(message.data)
                elif channel.topic == "/keyframe" and not self.bodies:
                    self.apply(recording_pb2.Keyframe.FromString(message.data).world)
                elif channel.topic == "/commands":
                    self.commands = agent_pb2.Commands.FromString(message.data).commands
                elif channel.topic == "/cycle":
                    record = recording_pb2.CycleRecord.FromString(message.data)
                    for delta in record.changes:
                        self.apply(delta)
                    yield record
                    self.commands = []

    def apply(self, delta):
        for part in delta.tables:
            if part.table == "bodies":
                self.write_bodies(part)
            elif part.table == "obstacles":
                self.write_outlines(part)

    def write_bodies(self, part):
        specs = {each.name: each for each in self.header.schema.columns if each.table == "bodies"}
        for write in part.columns:
            spec = specs[write.column]
            values = np.frombuffer(write.values, TYPES[spec.type]).reshape(-1, spec.width)
            if write.ids:
                self.bodies[write.column][ids_in(write.ids) - 1] = values
            else:
                self.bodies[write.column] = values.copy()

    def write_outlines(self, part):
        for removed in ids_in(part.removed_ids):
            del self.outlines[removed]
        for write in (write for write in part.columns if write.column == "outline"):
            start = 0
            for obstacle in ids_in(write.ids):
                count = int(np.frombuffer(write.values, "<u4", 1, start)[0])
                corners = np.frombuffer(write.values, "<f4", count, start + 4)
                self.outlines[obstacle] = corners.reshape(-1, 2)
                start += 4 + 4 * count

    def walls_and_ground(self):
        walls, ground = [], []
        for area in self.header.scene.setup.map.areas:
            corners = np.reshape(area.shape.rings[0].coordinates, (-1, 2))
            edges = np.stack([corners, np.roll(corners, -1, axis=0)], axis=1)
            walls.extend(shapely.linestrings(edges[np.array(area.neighbours) == 0]))
            ground.append(shapely.Polygon(corners))
        return walls, shapely.union_all(ground)
