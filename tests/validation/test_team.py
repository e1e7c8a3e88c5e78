"""The sample team on league maps. `pytest -s` prints the figures."""

import numpy as np
import pytest
import shapely

from binary import Run, rescuesim
from recording import Replay

SEEDS = range(1, 11)
CAMPUS_SEEDS = range(1, 3)
# The slowest agent walks 27 m in a cycle.
LEAST_WALK_M = 3
# A way counts as clear if it is this wide.
CLEAR_M = 0.5
# The crowd publishes tracks only if there are doses to work out. Nobody notices this leak.
WITH_TRACKS = ("--set", 'release=[{substance="chlorine", at=[50, 50, 500], rate=1e-9}]')


@pytest.fixture(scope="module")
def play(reference, tmp_path_factory):
    played, campus = {}, tmp_path_factory.mktemp("campus")
    osm = reference / "data/scenes/osm/jku_linz_campus.osm"
    rescuesim("import", osm, "--league", "--out", campus)

    def play(name, seed, team="sample"):
        key = (name, seed, team)
        if key not in played:
            folder = tmp_path_factory.mktemp(name)
            extra = WITH_TRACKS if team == "sample" and name != "usp" else ["--no-record"]
            options = ["--team", team, "--seed", str(seed), "--in-process", *extra]
            maps = campus / "league" if name == "campus" else reference / "data/league" / name
            rescuesim("run", maps, "--out", folder, *options)
            played[key] = Run(folder)
        return played[key]

    return play


def moves(record, reason):
    outcomes = (each for each in record.outcomes if each.command == "move")
    return {outcome.agent for outcome in outcomes if outcome.reason.startswith(reason)}


@pytest.mark.parametrize("name", ["busy", "sakae"])
def test_it_scores_twice_what_no_team_does(play, name):
    team, none = (
        np.mean([play(name, seed, team).summary["score"] for seed in SEEDS])
        for team in ["sample", "none"]
    )
    print(f"\n{name}: {team:.2f} against {none:.2f}")
    assert team >= 2 * none


def test_it_opens_an_imported_campus_and_saves_lives_there(play):
    team, none = (
        [play("campus", seed, team).summary for seed in CAMPUS_SEEDS] for team in ["sample", "none"]
    )
    for helped, alone in zip(team, none, strict=True):
        print(f"\ncampus: {helped['score']:.1f} against {alone['score']:.1f}")
        assert helped["cycles"] == 300
        assert helped["score"] > alone["score"]
        assert helped["people"]["dead"] < alone["people"]["dead"]
        assert helped["people"]["evacuated"] > 0.8 * helped["people"]["total"]


@pytest.mark.parametrize(
    ("name", "seeds"), [("busy", SEEDS), ("sakae", SEEDS), ("campus", CAMPUS_SEEDS)]
)
def test_nobody_who_is_on_their_way_stands_for_a_cycle(play, protocol, name, seeds):
    walks, stuck = 0, []
    for seed in seeds:
        replay = Replay(play(name, seed).folder)
        for record in replay:
            agents = np.array(sorted(moves(record, "on its way")), int)
            track = replay.bodies["track"].reshape(len(replay.bodies["kind"]), -1, 2)[agents - 1]
            walked = np.linalg.norm(np.diff(track, axis=1), axis=2).sum(axis=1)
            # Where it has got to counts too, as pacing to and fro is no better than standing.
            stands = (walked < LEAST_WALK_M) | (np.ptp(track, axis=1).max(axis=1) < LEAST_WALK_M)
            walks += len(agents)
            stuck += [(seed, record.cycle, int(agent)) for agent in agents[stands]]
    print(f"\n{name}: {len(stuck)} of {walks} walks stood still")
    assert walks > 1000
    assert not stuck


@pytest.mark.parametrize(("name", "interval"), [("busy", 2), ("sakae", 20), ("campus", 20)])
def test_nobody_who_has_a_clear_way_is_blocked(play, protocol, name, interval):
    replay, checked, open_ground = Replay(play(name, 1).folder), 0, None
    for record in (record for record in replay if record.cycle % interval == 0):
        blocked = moves(record, "blocked")
        commands = [
            command
            for command in replay.commands
            if command.name == "move" and command.agent in blocked
            if "areas" not in command.arguments
        ]
        if not commands:
            continue
        if open_ground is None:
            walls, ground = replay.walls_and_ground()
            open_ground = ground - shapely.union_all(shapely.buffer(walls, 0.01, quad_segs=1))
        rubble = shapely.make_valid([shapely.Polygon(ring) for ring in replay.outlines.values()])
        free = (open_ground - shapely.union_all(rubble)).buffer(-CLEAR_M / 2, quad_segs=4)
        pieces = shapely.STRtree(shapely.get_parts(free))
        for command in commands:
            points = np.reshape(command.arguments["path"].numbers, (-1, 2))
            way = shapely.multipoints([replay.bodies["position"][command.agent - 1], *points])
            assert pieces.query(way, "within").size == 0, (record.cycle, command.agent)
            checked += 1
    print(f"\n{name}: none of {checked} blocked moves had a clear way")
    assert checked > 20


def test_fires_spread_on_usp_and_it_saves_buildings(play):
    def lost(team):
        runs = (play("usp", seed, team).summary["simulators"]["fire"] for seed in SEEDS)
        return np.mean([fire["figures"]["fire.burnt_out_buildings"] for fire in runs])

    team, none = lost("sample"), lost("none")
    print(f"\nusp: {team} buildings burn out, against {none}")
    assert none > 6, "three are set alight"
    assert team < 0.7 * none
