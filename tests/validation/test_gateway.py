"""Plays the captured frames of ADF's Python agents to the gateway, and compares its answers with
those that the league's server gave. Frames are read field by field, with no schema of ours."""

import socket
import struct
import subprocess

import pytest
from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

from binary import BINARY

KINDS = ["ambulance", "fire", "police"]
SUBSCRIBE = 0x130B
AGENT_ID, ENTITIES, CONFIG, UPDATES = 0x0202, 0x020B, 0x020D, 0x020F
X, Y, FLOORS, CODE, GROUND_AREA, TOTAL_AREA = 0x1206, 0x1207, 0x120A, 0x120F, 0x1210, 0x1211
CONNECT_TIME = b"kernel.startup.connect-time"
HUMANS = range(0x110B, 0x110F)


def fields(data, number):
    return [f.data for f in UnknownFieldSet(Empty.FromString(data)) if f.field_number == number]


def field(data, number, default=0):
    return next(iter(fields(data, number)), default)


def component(message, urn):
    """The number of the field that holds it, and its value."""
    (entry,) = [entry for entry in fields(message, 2) if field(entry, 1) == urn]
    (value,) = UnknownFieldSet(Empty.FromString(field(entry, 2)))
    return value.field_number, value.data


def layout(message):
    urns = [field(entry, 1) for entry in fields(message, 2)]
    return field(message, 1), {urn: component(message, urn)[0] for urn in urns}


def entities(message):
    """Kind, id and the bytes of each property, of a welcome or a sense."""
    holder, kind, id_ = (ENTITIES, 1, 2) if ENTITIES in layout(message)[1] else (UPDATES, 2, 1)
    return [
        (field(entity, kind), field(entity, id_), {field(p, 1): p for p in fields(entity, 3)})
        for entity in fields(component(message, holder)[1], 1)
    ]


def read_frame(stream):
    length = stream.read(4)
    return stream.read(struct.unpack(">I", length)[0]) if length else None


def captured(reference, kind, direction):
    with open(reference / f"data/league/captures/python_{kind}.{direction}.bin", "rb") as stream:
        return list(iter(lambda: read_frame(stream), None))


def varint(number):
    return bytes([number & 127 | 128]) + varint(number >> 7) if number > 127 else bytes([number])


class Replayed:
    """One captured agent, which takes the id that the gateway gives it."""

    def __init__(self, reference, kind, port):
        self.orders = captured(reference, kind, "agent_to_server")
        self.theirs, self.ours = captured(reference, kind, "server_to_agent"), []
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=60)
        self.stream = self.socket.makefile("rb")
        self.send(self.orders.pop(0))
        self.receive()

    def send(self, message):
        self.socket.sendall(struct.pack(">I", len(message)) + message)

    def receive(self):
        self.ours.append(read_frame(self.stream))

    def answer(self):
        # Of two entries with one key, protobuf keeps the last.
        value = b"\x28" + varint(component(self.ours[0], AGENT_ID)[1])
        entry = b"\x08" + varint(AGENT_ID) + b"\x12" + varint(len(value)) + value
        while True:
            order = self.orders.pop(0)
            self.send(order + b"\x12" + varint(len(entry)) + entry)
            if field(order, 1) != SUBSCRIBE:
                return


@pytest.fixture(scope="module")
def match(reference, tmp_path_factory):
    """The agents by kind, and the gateway's report."""
    command = [BINARY, "run", reference / "data/league/test", "--set", "duration=5min"]
    command += ["--out", tmp_path_factory.mktemp("gateway"), "--team=external", "--league-port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        try:
            port = int(next(line for line in run.stderr if "may connect" in line).split(":")[-1])
            agents = {kind: Replayed(reference, kind, port) for kind in KINDS}
            refused = Replayed(reference, "refused", port)
            for _ in range(6):
                for step in (Replayed.answer, Replayed.receive):
                    for agent in agents.values():
                        step(agent)
            return agents | {"refused": refused}, run.stderr.read()
        finally:
            run.kill()


def test_the_same_messages_come_with_the_same_components(match):
    for agent in match[0].values():
        assert list(map(layout, agent.ours)) == list(map(layout, agent.theirs))
    assert match[0]["refused"].ours == match[0]["refused"].theirs


def test_the_config_is_the_servers(match):
    def config(welcome):
        return {field(e, 1): field(e, 2) for e in fields(component(welcome, CONFIG)[1], 1)}

    ours, theirs = config(match[0]["fire"].ours[0]), config(match[0]["fire"].theirs[0])
    # We wait longer for a team to connect.
    assert int(ours.pop(CONNECT_TIME)) >= int(theirs.pop(CONNECT_TIME))
    assert ours == theirs


def test_the_map_is_the_servers_to_the_millimetre(match):
    agent = match[0]["fire"]
    ours, theirs = (
        {(kind, id_): values for kind, id_, values in entities(frames[0]) if kind not in HUMANS}
        for frames in (agent.ours, agent.theirs)
    )
    assert ours.keys() == theirs.keys()
    for area, values in theirs.items():
        assert ours[area].keys() == values.keys()
        for urn, value in values.items():
            if urn in (X, Y):
                assert field(ours[area][urn], 3) == pytest.approx(field(value, 3), abs=1), area
            elif urn not in (FLOORS, CODE, TOTAL_AREA):
                assert ours[area][urn] == value, (area, hex(urn))
        if FLOORS in values:
            # This config has floors and materials drawn at random.
            floors, code, ground, total = (
                field(ours[area][urn], 3) for urn in (FLOORS, CODE, GROUND_AREA, TOTAL_AREA)
            )
            assert (floors in (1, 2, 3), code in (0, 1, 2), total) == (True, True, floors * ground)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_entity_has_the_servers_properties(match, kind):
    def shapes(frames):
        return {(urn, frozenset(values)) for frame in frames for urn, _, values in entities(frame)}

    ours, theirs = match[0][kind].ours, match[0][kind].theirs
    assert shapes(ours[:1]) == shapes(theirs[:1])
    assert shapes(ours[1:-1]) == shapes(theirs[1:-1])


def test_an_agent_first_sees_what_it_saw_there(match):
    for kind in KINDS:
        ours, theirs = (
            {id_ for urn, id_, _ in entities(frames[1]) if urn not in HUMANS}
            for frames in (match[0][kind].ours, match[0][kind].theirs)
        )
        assert ours == theirs, kind


def test_the_captured_commands_are_understood(match):
    assert "subscribe: 3\n" in match[1]
    assert "clear_way: 2" in match[1]
    assert "move: " in match[1]
