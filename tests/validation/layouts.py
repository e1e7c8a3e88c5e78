"""The scenarios of the verification tests. People walk east unless a layout says otherwise."""

from collections.abc import Sequence
from typing import Any

import shapely
from shapely import Geometry, box

from binary import Scenario

Group = dict[str, Any]

WALL_M = 0.2
# A stair of 10 m at 30 degrees.
STAIR_RUN_M, STAIR_RISE_M = 8.66, 5.0


def evacuation(ground: Sequence[Geometry], exits: dict[str, Geometry], *groups: Group) -> Scenario:
    return {
        "duration": "15min",
        "until": "evacuated",
        "cycle": "0.5s",
        "map": {"walkable": shapely.union_all(ground, grid_size=0.001)},
        "exit": [{"name": name, "area": area} for name, area in exits.items()],
        "group": list(groups),
    }


def strip(west: float, east: float, width: float) -> Geometry:
    """Along the x axis."""
    return box(west, -width / 2, east, width / 2)


def crowd(count: float, area: Geometry, **keys: Any) -> Group:
    return {"count": round(count), "area": area, **keys}


def corridor(west: float, east: float, width: float, *groups: Group) -> Scenario:
    """With an exit beyond its east end."""
    way_out = {"east": strip(east, east + 1, width)}
    return evacuation([strip(west, east + 1, width)], way_out, *groups)


def room(
    size: tuple[float, float], door: float, *groups: Group, depth: float = WALL_M, goal: float = 2
) -> Scenario:
    """West of a door at x = 0 that is `depth` long, with the exit `goal` metres beyond that."""
    exit_x, yard = depth + goal, max(size[1], door + 2)
    ground = [strip(-size[0], 0, size[1]), strip(0, depth, door), strip(depth, exit_x + 1, yard)]
    return evacuation(ground, {"out": strip(exit_x, exit_x + 1, yard)}, *groups)


def full_room(size: tuple[float, float], door: float, count: int, **keys: float) -> Scenario:
    return room(size, door, crowd(count, strip(-size[0], 0, size[1])), **keys)


def two_rooms(passage: Geometry, *groups: Group) -> Scenario:
    """Of 10 x 10 m, at the ends of a passage from x = 0, with an exit at each far wall."""
    end = passage.bounds[2]
    exits = {"west": strip(-10, -9.5, 10), "east": strip(end + 9.5, end + 10, 10)}
    return evacuation([strip(-10, 0, 10), passage, strip(end, end + 10, 10)], exits, *groups)


def two_bottlenecks() -> Scenario:
    """Each 1 m wide and 5 m long, from x = 0 and x = 15."""
    rooms = [strip(x, x + 10, 10) for x in (-10, 5, 20)]
    ground = [*rooms, strip(0, 20, 1)]
    return evacuation(ground, {"out": strip(22, 23, 10)}, crowd(150, strip(-10, -5, 10)))


def hall(doors: Sequence[tuple[float, float]], start: Geometry) -> Scenario:
    """1000 people in 30 x 20 m. Each door is 1 m wide, and its middle is at y = 0 or y = 20."""
    ground, exits = [box(0, 0, 30, 20)], {}
    for number, (x, y) in enumerate(doors, 1):
        out = 1 if y else -1
        exits[f"door-{number}"] = box(x - 1.5, y + 2 * out, x + 1.5, y + 3 * out)
        ground += [box(x - 0.5, y, x + 0.5, y + out)]
        ground += [box(x - 1.5, y + WALL_M * out, x + 1.5, y + 3 * out)]
    return evacuation(ground, exits, crowd(1000, start))


def cabins() -> Scenario:
    """Six on each side of a corridor. The fourth pair is given the further exit."""
    ground, groups = [strip(-2, 20, 1.2)], []
    for column in range(6):
        for side in (1, -1):
            x = 3 * column + 1.5
            cabin = box(x - 1.4, side * (0.6 + WALL_M), x + 1.4, side * 5)
            ground += [cabin, box(x - 0.45, 0, x + 0.45, side)]
            count, name = 1 if (column, side) == (2, 1) else 2, "main" if column < 4 else "other"
            groups.append(crowd(count, cabin, exit=name))
    return evacuation(ground, {"main": strip(-2, -1, 1.2), "other": strip(19, 20, 1.2)}, *groups)


def left_turn(width: float, before: float, after: float, group: Group) -> Scenario:
    """East along y from 0 to `width`, and then north. The lengths are those of the inner wall."""
    east, north = before + width, width + after
    ground = [box(0, 0, east, width), box(before, 0, east, north + 1)]
    return evacuation(ground, {"north": box(before, north, east, north + 1)}, group)


def stair(foot: list[float], head: list[float], level: int = 0) -> dict[str, Any]:
    return {"foot": foot, "head": head, "width": 2, "from": level, "to": level + 1}


def flight(is_up: bool, approach: Geometry, group: Group) -> Scenario:
    """A stair 2 m wide from x = 0 to `STAIR_RUN_M`, which `approach` leads to."""
    beyond, ends = strip(STAIR_RUN_M, STAIR_RUN_M + 4, 2), [[0.0, 0.0], [STAIR_RUN_M, 0.0]]
    lower, upper = (approach, beyond) if is_up else (beyond, approach)
    way_out = {"out": strip(STAIR_RUN_M + 3, STAIR_RUN_M + 4, 2)}
    scenario = evacuation([lower], way_out, group | {"level": int(not is_up)})
    scenario["exit"][0]["level"] = int(is_up)
    return scenario | {
        "floor": [{"level": 1, "walkable": upper, "z": STAIR_RISE_M}],
        "stair": [stair(ends[not is_up], ends[is_up])],
    }


def three_storeys(speed: float) -> Scenario:
    """50 people on each floor of 20 x 10 m. The stairs run between landings on its north side."""
    rooms = box(0, 0, 20, 10)
    plan = shapely.union_all([rooms, box(0, 10, 3, 12.2), box(9, 10, 12, 12.2)])
    groups = [crowd(50, rooms, level=level, speed=speed) for level in range(3)]
    return evacuation([plan, box(9, -3, 11, 0)], {"out": box(9, -3, 11, -2)}, *groups) | {
        "floor": [{"level": level, "walkable": plan, "z": 3 * level} for level in (1, 2)],
        "stair": [stair([3, 11.2], [9, 11.2], level) for level in (0, 1)],
    }


def footbridge() -> Scenario:
    """Over a bridge it is about 25 m to the exit, and about 55 m on the level."""
    ground = [box(0, 0, 6, 20), box(0, 16, 30, 20), box(24, 0, 30, 20)]
    return evacuation(ground, {"out": box(28, 0, 30, 4)}, crowd(30, box(0, 0, 5, 5))) | {
        "floor": [{"level": 1, "walkable": box(12, 1, 18, 3), "z": 3}],
        "stair": [stair([6, 2], [12, 2]), stair([24, 2], [18, 2])],
    }


def counterflow(width: float, density: float, is_mixed: bool, length: float = 20) -> Scenario:
    """Two blocks that meet at x = 0, or a random mix. Group 0 walks east."""
    end = length / 2
    exits = {"east": strip(end + 2, end + 3, width), "west": strip(-end - 3, -end - 2, width)}
    starts = [(-end, end)] * 2 if is_mixed else [(-end, 0), (0, end)]
    groups = [
        crowd(density * width * end, strip(*start, width), exit=name)
        for start, name in zip(starts, exits, strict=True)
    ]
    return evacuation([strip(-end - 3, end + 3, width)], exits, *groups)
