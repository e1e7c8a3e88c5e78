"""Runs a crowd scenario in rescuesim and in JuPedSim, one after the other, and compares speeds.

JuPedSim gets the same ground, exits and starting positions, and each person the nearest exit as the
crow flies. Only its stepping is timed. rescuesim runs with its defaults, over gRPC, unrecorded.
"""

import argparse
import subprocess
import tempfile
import time
import tomllib
from pathlib import Path

import jupedsim as jps
import numpy as np
import shapely
from numpy.typing import NDArray

from measure import RELEASE_BINARY, measure

# The collision-free speed model needs a step that is short beside its time gap of 1 s.
LARGEST_SOUND_STEP_S = 0.1
# Just under the default of 0.2 m, as exported positions are rounded to the millimetre.
RADIUS_M = 0.198


def starting_positions(binary: Path, scenario: Path, options: list[str]) -> NDArray[np.float64]:
    with tempfile.TemporaryDirectory() as out:
        one_short_cycle = ["--set", "cycle=0.1s", "--set", "duration=0.1s", "--out", out]
        subprocess.run(
            [binary, "run", scenario, *options, *one_short_cycle],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        subprocess.run([binary, "export", out, "trajectories", f"{out}/start.txt"], check=True)
        rows = np.loadtxt(f"{out}/start.txt", usecols=(1, 2, 3))
    return np.asarray(rows[rows[:, 0] == 0, 1:])


def read_shape(scenario: Path, text: str) -> shapely.Geometry:
    return shapely.from_wkt((scenario.parent / text).read_text() if text.endswith(".wkt") else text)


def jupedsim_rate(scenario: Path, positions: NDArray[np.float64], simulated_s: float) -> float:
    """Person-seconds per wall second."""
    settings = tomllib.loads(scenario.read_text())
    ground = read_shape(scenario, settings["map"]["walkable"])
    simulation = jps.Simulation(
        model=jps.CollisionFreeSpeedModel(), geometry=ground, dt=LARGEST_SOUND_STEP_S
    )
    exits = [read_shape(scenario, each["area"]) for each in settings["exit"]]
    stages = [simulation.add_exit_stage(area) for area in exits]
    journeys = [simulation.add_journey(jps.JourneyDescription([stage])) for stage in stages]
    nearest = np.argmin(
        [shapely.distance(area, shapely.points(positions)) for area in exits], axis=0
    )
    for (x, y), goal in zip(positions, nearest, strict=True):
        person = jps.CollisionFreeSpeedModelAgentParameters(
            position=(x, y), radius=RADIUS_M, journey_id=journeys[goal], stage_id=stages[goal]
        )
        simulation.add_agent(person)

    steps = round(simulated_s / LARGEST_SOUND_STEP_S)
    began = time.perf_counter()
    simulation.iterate(steps)
    return len(positions) * steps * LARGEST_SOUND_STEP_S / (time.perf_counter() - began)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other options go to `rescuesim run`."
    )
    parser.add_argument(
        "--scenario", type=Path, default=Path(__file__).parent / "scenarios/square.toml"
    )
    parser.add_argument("--binary", type=Path, default=RELEASE_BINARY)
    parser.add_argument(
        "--peer-seconds", type=float, default=10.0, help="simulated time for JuPedSim"
    )
    parser.add_argument(
        "--target", type=float, default=10.0, help="fail below this many times JuPedSim"
    )
    arguments, options = parser.parse_known_args()

    ours = measure(arguments.binary, arguments.scenario, ["--no-record", *options])
    print(f"{ours.summary['people']['total']:,} people; person-seconds a second:")
    print(f"  rescuesim       {ours.person_seconds_per_second:12,.0f}", flush=True)
    positions = starting_positions(arguments.binary, arguments.scenario, options)
    theirs = jupedsim_rate(arguments.scenario, positions, arguments.peer_seconds)
    ratio = ours.person_seconds_per_second / theirs
    print(f"  JuPedSim {jps.__version__:6} {theirs:12,.0f}")
    print(f"  ratio           {ratio:12.1f}")
    if ratio < arguments.target:
        raise SystemExit(f"that is below the target of {arguments.target:g}")


if __name__ == "__main__":
    main()
