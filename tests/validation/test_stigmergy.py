"""The sample team's search with its pheromone and without. `pytest -s` prints the figures."""

import numpy as np
import pytest
import shapely
from scipy.spatial import KDTree

from binary import Run, side_by_side, simulate
from recording import Replay

# A map is searched once an agent has been inside every building, and this share of the open ground
# has been this near to an agent who was outdoors.
GROUND_SHARE = 0.95
NEAR_M = 10
PROBE_SPACING_M = 2

CONTROL = ("--set", "pheromone=[]")
# The league's test map, with the bundled scenario's rules in place of the league's.
LEAGUE_MAP = """
duration = "3h"
cycle = "2s"
channel = []
map.league = "{folder}"
pheromone = [{{ name = "searched", half_life = "30min", budget = 0.02 }}]
"""


def shapes(replay: Replay, kinds: list[str]) -> list[shapely.Polygon]:
    from rescuesim.v1 import map_pb2

    wanted = [map_pb2.AreaKind.Value(f"AREA_KIND_{kind}") for kind in kinds]
    areas = (area for area in replay.header.scene.setup.map.areas if area.kind in wanted)
    rings = ([np.reshape(ring.coordinates, (-1, 2)) for ring in area.shape.rings] for area in areas)
    return [shapely.Polygon(outer, holes) for outer, *holes in rings]


def search_time_s(run: Run) -> float:
    """Infinite if the map is never searched."""
    replay, visits = Replay(run.folder), []
    for record in replay:
        agents = replay.bodies["position"][replay.bodies["team"][:, 0] > 0]
        visits.append(np.column_stack([agents, np.full(len(agents), record.time_s)]))
    x, y, times_s = np.concatenate(visits).T
    inside = [shapely.contains_xy(building, x, y) for building in shapes(replay, ["BUILDING"])]
    entered_s = [times_s[each].min(initial=np.inf) for each in inside]

    ground = shapely.union_all(shapes(replay, ["ROAD", "GROUND"]))
    west, south, east, north = ground.bounds
    lattice = np.mgrid[west + 1 : east : PROBE_SPACING_M, south + 1 : north : PROBE_SPACING_M]
    probes = lattice.reshape(2, -1).T
    probes = probes[shapely.contains_xy(ground, *probes.T)]
    outdoors = ~np.any(inside, axis=0)
    # Visits are in order of time, so the first that is near a probe is the earliest.
    near = KDTree(np.column_stack([x, y])[outdoors]).query_ball_point(probes, NEAR_M)
    outdoors_s = times_s[outdoors]
    seen_s = np.sort([outdoors_s[min(each)] if each else np.inf for each in near])
    return float(max(*entered_s, seen_s[int(GROUND_SHARE * len(seen_s))]))


def compare(scenario, seeds, folder):
    def time_s(case):
        seed, options = case
        run = simulate(scenario, folder / f"{seed}-{len(options)}", "--seed", seed, *options)
        # Cutting the control's time short at the end of the run can only count against pheromone.
        return min(search_time_s(run), run.summary["simulated_s"] if options else np.inf)

    cases = [(seed, options) for options in [(), CONTROL] for seed in seeds]
    marking, control = np.reshape(side_by_side(time_s, cases), (2, -1))
    print(f"\nwith pheromone {marking}, mean {marking.mean():.0f} s")
    print(f"without        {control}, mean {control.mean():.0f} s")
    print(f"ratio {marking.mean() / control.mean():.2f}, at worst {(marking / control).max():.2f}")
    return marking.mean() / control.mean()


@pytest.mark.usefixtures("protocol")
def test_pheromone_cuts_the_search_of_the_bundled_scenario_to_70_percent(tmp_path):
    assert compare("stigmergy", range(1, 11), tmp_path) <= 0.7


@pytest.mark.usefixtures("protocol")
def test_it_does_so_on_a_map_of_the_league_too(reference, tmp_path):
    scenario = tmp_path / "league.toml"
    scenario.write_text(LEAGUE_MAP.format(folder=reference / "data/league/test"))
    assert compare(scenario, range(1, 11), tmp_path) <= 0.7
