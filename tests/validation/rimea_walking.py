"""The RiMEA (R) and IMO (I) tests of how people start and how fast they walk."""

from collections.abc import Iterator

import numpy as np
import shapely
from scipy.stats import kstest

import layouts
from binary import Run, Scenario
from figures import individual_speeds, middle_half_speed
from lab import Finding, Lab, crossing_times, listed, rises, with_eastward_speed, within
from layouts import STAIR_RUN_M, crowd, strip
from setups import ring

# The south-west corners of the squares in which test 4 measures.
PROBES = [(449, -1), (499, -1), (499, 1)]
# People per metre, and the speeds that 10 % and 90 % of real people keep below.
SINGLE_FILE_BAND = {0.5: (0.71, 1.39), 1.1: (0.32, 0.84), 1.5: (0.11, 0.49), 2.1: (0.03, 0.27)}


def _time_from_zero_to(run: Run, x: float) -> float:
    start, end = (crossing_times(run, (at, -1, at, 1)).max() for at in (0, x))
    return float(end - start)


def corridor(lab: Lab) -> Iterator[Finding]:
    for test, speed, least, most in [("R1", 1.33, 26, 34), ("I1", 1, 39.5, 40.5)]:
        run = lab.run(layouts.corridor(-4, 42, 2, {"at": [[-3, 0]], "speed": speed}))
        time = _time_from_zero_to(run, 40)
        mark = f"{least} to {most} s"
        yield Finding(test, f"40 m at {speed} m/s", f"{time:.1f} s", mark, least <= time <= most)


def stairs(lab: Lab) -> Iterator[Finding]:
    unslowed = {"kind": [{"name": "adult", "climb": 1, "descent": 1}], "cycle": "0.1s"}
    for test, way in [("R2, I2", "up"), ("R3, I3", "down")]:
        scenario = layouts.flight(way == "up", strip(-4, 0, 2), {"at": [[-3, 0]], "speed": 1})
        time = _time_from_zero_to(lab.run(scenario | unslowed), STAIR_RUN_M)
        subject = f"10 m {way} a stair at 1 m/s"
        yield Finding(test, subject, f"{time:.1f} s", "9.5 to 10.5 s", abs(time - 10) <= 0.5)


def fundamental_diagram(lab: Lab) -> Iterator[Finding]:
    probes = shapely.union_all([shapely.box(x, y, x + 2, y + 2) for x, y in PROBES])
    densities, speeds = [0.5, 1, 2, 3, 4, 5, 6], []
    for density in densities:
        # Only the second group can pass the probes, so only that is read.
        parts = [(0, 320), (320, 520), (520, 1000)]
        groups = [
            crowd(density * 10 * (east - west), strip(west, east, 10)) for west, east in parts
        ]
        run = lab.run(layouts.corridor(0, 1000, 10, *groups) | {"duration": "70s", "cycle": "1s"})
        rows = with_eastward_speed(run.positions("--group", 1))
        speeds.append(rows.speed[(rows.time_s > 10) & within(rows, probes)].mean())
    subject = f"Speed in a corridor at {', '.join(map(str, densities))} /m2"
    yield Finding("R4", subject, f"{listed(speeds, 3)} m/s", "Falls", rises(speeds[::-1]))


def delays(lab: Lab) -> Iterator[Finding]:
    def starts(scenario: Scenario) -> list[float]:
        rows = lab.run(scenario).positions()
        has_left = rows.x - rows.groupby("id").x.transform("first") > 0.1
        return list(rows[has_left].groupby("id").time_s.min().reindex(range(1, 11)))

    given = np.random.default_rng(lab.seed).uniform(10, 100, 10).round(1)
    spots = [[-4.5, y] for y in np.linspace(-3.6, 3.6, 10).round(1)]
    groups = [{"at": [at], "delay": f"{delay}s"} for at, delay in zip(spots, given, strict=True)]
    late = starts(layouts.room((5, 8), 1, *groups)) - given
    figure, passes = f"{late.min():.1f} to {late.max():.1f} s", all(0 <= s <= 1 for s in late)
    yield Finding("R5, I5", "First 0.1 m after own delay", figure, "0 to 1 s", passes)

    drawn = starts(layouts.room((5, 8), 1, {"at": spots, "delay": "10s", "delay_up_to": "100s"}))
    yield _uniform("R5, I5", "Delays drawn from 10 to 100 s", drawn, 10, 101)


def corner(lab: Lab) -> Iterator[Finding]:
    scenario = layouts.left_turn(2, 10, 10, crowd(20, shapely.box(0, 0, 6, 2)))
    run = lab.run(scenario | {"cycle": "0.1s"})
    paths = [shapely.LineString(rows[["x", "y"]]) for _, rows in run.positions().groupby("id")]
    through = int((~shapely.contains(scenario["map"]["walkable"], paths)).sum())
    figure = f"{through} through a wall, {run.left_behind} not out"
    yield Finding("R6, I6", "20 round a corner", figure, "None", through + run.left_behind == 0)


def speed_distribution(lab: Lab) -> Iterator[Finding]:
    abreast = [[0, 4 * lane - 98] for lane in range(50)]
    group = {"at": abreast, "speed": 0.97, "speed_up_to": 1.62}
    rows = with_eastward_speed(lab.run(layouts.corridor(-1, 30, 200, group)).positions())
    speeds = rows[rows.x.between(5, 25)].groupby("id").speed.mean().round(2)
    yield _uniform("R7, I7", "50 speeds drawn from 0.97 to 1.62 m/s", list(speeds), 0.97, 1.62)


def _uniform(test: str, subject: str, sample: list[float], least: float, most: float) -> Finding:
    odds = kstest(sample, "uniform", args=(least, most - least)).pvalue
    figure = f"{min(sample):.2f} to {max(sample):.2f}, p = {odds:.2f}"
    passes = odds > 0.01 and least <= min(sample) and max(sample) <= most
    return Finding(test, subject, figure, "In range, Kolmogorov-Smirnov p > 0.01", passes)


def stair_diagram(lab: Lab) -> Iterator[Finding]:
    steps = strip(2, STAIR_RUN_M - 2, 2)

    def density_and_speed(is_up: bool, count: int) -> tuple[float, float]:
        approach = strip(-30, 0, 2)
        run = lab.run(layouts.flight(is_up, approach, crowd(count, approach)))
        rows = with_eastward_speed(run.positions())
        rows = rows[within(rows, steps)]
        return rows.groupby("frame").id.transform("size").mean() / steps.area, rows.speed.mean()

    for count in (15, 45, 150):
        down, up = density_and_speed(False, count), density_and_speed(True, count)
        figure = "down {1:.2f} m/s at {0:.1f} /m2, up {3:.2f} at {2:.1f}".format(*down, *up)
        yield Finding("R13", f"{count} take a stair", figure, "Down is faster", down[1] > up[1])


def single_file(lab: Lab) -> Iterator[Finding]:
    for density, (least, most) in SINGLE_FILE_BAND.items():
        run = lab.run(ring(round(20 * density), 20))
        speed = middle_half_speed(individual_speeds(run.trajectories()))
        subject, mark = f"Single file at {density} /m", f"{least} to {most} m/s"
        yield Finding("R16", subject, f"{speed:.2f} m/s", mark, least <= speed <= most)


TESTS = [
    fundamental_diagram,
    corridor,
    stairs,
    delays,
    corner,
    speed_distribution,
    stair_diagram,
    single_file,
]
