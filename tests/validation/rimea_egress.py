"""The RiMEA (R) and IMO (I) tests of doors, jams and the choice of a way."""

import math
from collections.abc import Iterator

import numpy as np
from shapely import box

import layouts
from binary import Scenario
from lab import Finding, Lab, crossing_times, density_before, flow, listed, rises
from layouts import crowd, strip

DOORWAY = (0, -1, 0, 1)
# The guidelines give no figure for a jam. Weidmann's flow peaks at 1.75 /m2, and falls beyond it.
JAM_PER_M2 = 2


def door_flow(lab: Lab) -> Iterator[Finding]:
    scenario = layouts.full_room((8, 5), 1, 100)
    cautious = flow(lab.run(scenario | {"crowd": {"profile": "cautious"}}), DOORWAY)
    subject = "Flow through 1 m, cautious profile"
    yield Finding("I4", subject, f"{cautious:.2f} /s", "At most 1.33 /s", cautious <= 1.33)
    yield Finding("I4", "The same by default", f"{flow(lab.run(scenario), DOORWAY):.2f} /s")


def storeys(lab: Lab) -> Iterator[Finding]:
    speeds = [0.75, 1.0, 1.25, 1.5]
    times = [lab.egress_s(layouts.three_storeys(speed)) for speed in speeds]
    yield Finding("R8", f"Three storeys at {listed(speeds, 2)} m/s", f"{listed(times, 0)} s")


def counterflow(lab: Lab) -> Iterator[Finding]:
    def crossing_s(against: int, seed: int) -> float:
        groups = [crowd(100, strip(-9.5, -5.5, 10), exit="east")]
        groups += [crowd(against, strip(15.5, 19.5, 10), exit="west")] if against else []
        run = lab.run(layouts.two_rooms(strip(0, 10, 2), *groups) | {"seed": seed})
        times = crossing_times(run, (10, -1, 10, 1), "--group", 0)
        return math.inf if run.left_behind else float(times.max())

    seeds = range(lab.seed, lab.seed + 3)
    times = [float(np.mean([crossing_s(n, seed) for seed in seeds])) for n in (0, 10, 50, 100)]
    subject = "100 cross against 0, 10, 50, 100"
    yield Finding("I8", subject, f"{listed(times, 0)} s", "Rises", rises(times))


def shut_exits(lab: Lab) -> Iterator[Finding]:
    hall = layouts.hall([(x, y) for y in (0, 20) for x in (7.5, 22.5)], box(2, 2, 28, 18))
    doors = [{"from": [x - 0.5, 20.1], "to": [x + 0.5, 20.1], "shuts": ["0s"]} for x in (7.5, 22.5)]
    four, two = lab.egress_s(hall), lab.egress_s(hall | {"door": doors})
    figure = f"{four:.0f} and {two:.0f} s, {two / four:.2f} times"
    subject = "1000 leave by four exits, and by two"
    yield Finding("R9, I9", subject, figure, "1.5 to 2.5 times", 1.5 <= two / four <= 2.5)


def assigned_exits(lab: Lab) -> Iterator[Finding]:
    scenario = layouts.cabins()
    people = lab.run(scenario).measure("egress")
    own = (people.exit == [scenario["group"][group]["exit"] for group in people.group]).sum()
    yield Finding("R10, I10", "23 with an exit each", f"{own} take it", "All", own == 23)


def choice_of_exit(lab: Lab) -> Iterator[Finding]:
    exits = lab.run(layouts.hall([(18, 20), (25, 20)], box(0, 0, 13, 20))).measure("egress").exit
    near, far = (exits == "door-1").sum(), (exits == "door-2").sum()
    passes = near > far > 0 and near + far == 1000
    mark = "Most near, some far"
    yield Finding("R11", "1000 and two exits", f"{near} near, {far} far", mark, passes)


def bottlenecks(lab: Lab) -> Iterator[Finding]:
    def room(door: float = 1, **keys: float) -> Scenario:
        return layouts.full_room((10, 10), door, 150, **keys)

    flows = [flow(lab.run(room(goal=goal)), DOORWAY) for goal in (0.5, 2, 10)]
    yield Finding("R12a", "Flow with the goal 0.5, 2, 10 m on", f"{listed(flows, 2)} /s")

    times = [lab.egress_s(room(depth=depth)) for depth in (0.2, 5)]
    subject = "Egress through a bottleneck 0.2, 5 m long"
    yield Finding("R12b", subject, f"{listed(times)} s", "Rises", rises(times))

    run = lab.run(layouts.two_bottlenecks())
    first, second = densities = [density_before(run, x) for x in (0, 15)]
    subject, mark = "Density before two equal bottlenecks", f"Only the first above {JAM_PER_M2}"
    passes = first > JAM_PER_M2 >= second and not run.left_behind
    yield Finding("R12c", subject, f"{listed(densities)} /m2", mark, passes)

    flows = [flow(lab.run(room(door)), DOORWAY) for door in (0.8, 1, 1.2)]
    yield Finding("R12d", "Flow at 0.8, 1, 1.2 m", f"{listed(flows, 2)} /s", "Rises", rises(flows))


def jam_at_a_stair(lab: Lab) -> Iterator[Finding]:
    room = strip(-17, -12, 8)
    run = lab.run(layouts.flight(True, room | strip(-12, 0, 2), crowd(150, room)))
    densities = [density_before(run, x) for x in (-12, 0)]
    subject, mark = "Density at a room's exit and a stair's foot", f"Both above {JAM_PER_M2}"
    passes = min(densities) > JAM_PER_M2 and not run.left_behind
    yield Finding("I11", subject, f"{listed(densities)} /m2", mark, passes)


def choice_of_route(lab: Lab) -> Iterator[Finding]:
    climbs = lab.run(layouts.footbridge()).positions().groupby("id").z.max() > 2
    figure = f"{climbs.sum()} of {len(climbs)} take the stairs"
    yield Finding("R14", "25 m over a bridge, or 55 m on the level", figure)


def crowd_at_a_corner(lab: Lab) -> Iterator[Finding]:
    # The straight ways are as long as the inner wall, and as the arc round the outside.
    short, long = (layouts.corridor(0, m, 20, crowd(500, strip(0, 6, 20))) for m in (44, 75.4))
    corner = layouts.left_turn(20, 34, 10, crowd(500, box(0, 0, 6, 20)))
    times = [lab.egress_s(scenario) for scenario in (short, corner, long)]
    subject = "500 walk 44 m, round a corner, 75.4 m"
    yield Finding("R15", subject, f"{listed(times)} s", "Rises", rises(times))


TESTS = [
    shut_exits,
    door_flow,
    storeys,
    counterflow,
    assigned_exits,
    choice_of_exit,
    bottlenecks,
    jam_at_a_stair,
    choice_of_route,
    crowd_at_a_corner,
]
