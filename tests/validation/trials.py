"""Runs the dispersion trials through the binary, and scores it against what was measured."""

import argparse
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import shapely

from binary import BINARY, Scenario, side_by_side, simulate, write_scenario

GAS_CONSTANT = 8.314462618
FIELD = shapely.box(-400, -1000, 1000, 1000)
# The wind tunnel's cubes of 150 mm become buildings of five storeys.
CUBE_MM, CUBE_M, ROOF_WIND = 150, 15.0, 3.0
# Five times the lowest reading, which is negative and so all noise.
NOISE = 0.005

# A scenario's readings in mg/m3, with a row for each cycle and a column for each sensor.
Measure = Callable[[str, Scenario], pd.DataFrame]


def measuring(folder: Path, binary: Path = BINARY) -> Measure:
    def measure(name: str, scenario: Scenario) -> pd.DataFrame:
        file = write_scenario(scenario, folder / f"{name}.toml")
        readings = simulate(file, folder / name, "--no-record", binary=binary).sensors()
        return readings.pivot(index="time_s", columns="sensor", values="mg_m3").sort_index(axis=1)

    return measure


def sensors(points: Iterable[Iterable[float]]) -> list[dict[str, Any]]:
    return [{"name": f"s{n:04}", "at": list(point)} for n, point in enumerate(points)]


def scores(observed: pd.Series, predicted: pd.Series) -> dict[str, float]:
    """The measures of Chang and Hanna (2004). A positive bias means too little."""
    logs = np.log(observed / predicted.clip(lower=1e-6 * observed))
    mean_observed, mean_predicted = observed.mean(), predicted.mean()
    return {
        "points": len(logs),
        "FAC2": (logs.abs() <= np.log(2)).mean(),
        "FB": 2 * (mean_observed - mean_predicted) / (mean_observed + mean_predicted),
        "NMSE": ((observed - predicted) ** 2).mean() / (mean_observed * mean_predicted),
        "MG": np.exp(logs.mean()),
        "VG": np.exp((logs**2).mean()),
    }


def prairie_grass(data: Path, measure: Measure) -> pd.DataFrame:
    """The highest ten-minute mean on each arc."""
    arcs = pd.read_csv(data / "prairie_grass_arcs.csv")

    def predict(run: Any) -> pd.DataFrame:
        own = arcs[arcs.run == run.run]
        scenario = {
            "duration": "30min",
            "cycle": "60s",
            "map": {"walkable": FIELD},
            "weather": {
                "wind_speed": run.wind_m_s,
                "wind_height": run.wind_height_m,
                "roughness": 0.006,
                "obukhov_length": run.obukhov_m,
                "friction_velocity": run.u_star_m_s,
                "mixing_height": np.nanmax([run.mixing_convective_m, run.mixing_mechanical_m]),
            },
            "release": [
                {"substance": "sulphur-dioxide", "at": [0, 0, 0.46], "rate": run.release_g_s / 1e3}
            ],
            "sensor": sensors((arc, 0, 1.5) for arc in own.arc_m),
        }
        return own.assign(ours=measure(f"grass{run.run}", scenario).tail(10).mean().to_numpy())

    runs = pd.read_csv(data / "prairie_grass_runs.csv").itertuples()
    names = {"arc_max_mg_m3": "observed", "model_briggs_mg_m3": "Briggs"}
    table = pd.concat(side_by_side(predict, runs))
    return table.rename(columns={**names, "model_aermod_mg_m3": "AERMOD"})


def dense_gas(data: Path, measure: Measure) -> pd.DataFrame:
    """The highest running mean on each arc, in ppm at the air's temperature."""
    arcs = pd.read_csv(data / "dense_arcs.csv").query("note.isna()")

    def predict(trial: Any) -> pd.DataFrame:
        own, molar_mass = arcs[arcs.trial == trial.trial], trial.molar_mass_g_mol / 1e3
        is_known = trial.gas in ("methane", "ammonia")
        scenario = {
            "duration": "20min",
            "map": {"walkable": FIELD},
            "air": {"cell": 100},
            "weather": {
                "wind_speed": trial.wind_m_s,
                "wind_height": trial.wind_height_m,
                "roughness": trial.z0_m,
                "obukhov_length": 1 / trial.inv_obukhov_1_m,
                "temperature": trial.air_K,
                "pressure": trial.pressure_Pa,
                "humidity": trial.rh_pct / 100,
            },
            "substance": [] if is_known else [{"name": trial.gas, "molar_mass": molar_mass}],
            "release": [
                {
                    "substance": trial.gas,
                    "at": [0, 0, trial.source_height_m],
                    "rate": trial.rate_kg_s,
                    "duration": f"{trial.duration_s}s",
                    "source_area": trial.source_area_m2,
                    "temperature": trial.source_K,
                    "liquid_fraction": trial.liquid_fraction,
                }
            ],
            "sensor": sensors((arc, 0, trial.receptor_m) for arc in own.arc_m),
        }
        peaks = measure(trial.trial, scenario).rolling(trial.averaging_s).mean().max()
        mg_m3_per_ppm = trial.pressure_Pa * molar_mass / (GAS_CONSTANT * trial.air_K)
        return own.assign(ours=peaks.to_numpy() / mg_m3_per_ppm)

    trials = pd.read_csv(data / "dense_trials.csv").fillna({"pressure_Pa": 101_325})
    table = pd.concat(side_by_side(predict, trials.itertuples()))
    return table.rename(columns={"arc_max_ppm": "observed", "model_slabx_ppm": "SLAB"})


def cubes(points_m: Any, cube_m: float, weather: dict[str, Any], has_buildings: bool) -> Scenario:
    corners = [(2 * row, 2 * file - 0.5) for row in range(7) for file in range(-5, 6)]
    squares = [shapely.box(*(cube_m * np.array([x, y, x + 1, y + 1]))) for x, y in corners]
    source_m = np.array([160, 0, 10]) * cube_m / CUBE_MM
    return {
        "duration": f"{60 * cube_m}s",
        "cycle": f"{min(60, 4 * cube_m)}s",
        "map": {"walkable": shapely.box(*(cube_m * np.array([-5, -14, 20, 14])))},
        "weather": {"wind_speed": ROOF_WIND, "wind_height": cube_m, **weather},
        "building": [
            {"id": n + 1, "area": square, "height": cube_m}
            for n, square in enumerate(squares if has_buildings else [])
        ],
        "substance": [{"name": "tracer", "molar_mass": 0.029}],
        "release": [{"substance": "tracer", "at": list(source_m), "rate": 1e-3}],
        "sensor": sensors(points_m),
    }


def cube_array(
    data: Path, measure: Measure, cube_m: float = CUBE_M, noise: float = NOISE, **weather: Any
) -> pd.DataFrame:
    """Every reading above the noise, as chi. Without buildings it tries both kinds of terrain."""
    table = pd.read_csv(data / "epa_cube_array.csv").query(f"chi > {noise}")
    points_m = table[["x_mm", "y_mm", "z_mm"]].to_numpy() * cube_m / CUBE_MM
    cases = {
        "ours": cubes(points_m, cube_m, weather, has_buildings=True),
        "no buildings, urban": cubes(points_m, cube_m, {**weather, "terrain": "urban"}, False),
        "no buildings, rural": cubes(points_m, cube_m, {**weather, "terrain": "rural"}, False),
    }

    def predict(case: tuple[int, Scenario]) -> Any:
        mg_m3 = measure(f"cubes{case[0]}", case[1]).iloc[-1].to_numpy()
        return mg_m3 / 1e3 * ROOF_WIND * cube_m**2

    chis = side_by_side(predict, enumerate(cases.values()))
    return table.assign(**dict(zip(cases, chis, strict=True))).rename(columns={"chi": "observed"})


TRIALS: dict[str, Callable[[Path, Measure], pd.DataFrame]] = {
    "prairie-grass": prairie_grass,
    "dense-gas": dense_gas,
    "cube-array": cube_array,
}
MODELS = ["ours", "Briggs", "AERMOD", "SLAB", "no buildings, urban", "no buildings, rural"]


def verdicts(table: pd.DataFrame) -> pd.DataFrame:
    models = [model for model in MODELS if model in table]
    return pd.DataFrame({model: scores(table.observed, table[model]) for model in models}).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with the trials' CSV files")
    parser.add_argument("--only", nargs="+", choices=TRIALS, default=list(TRIALS))
    parser.add_argument("--binary", type=Path, default=BINARY)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave scenarios and tables here")
    given = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            folder = given.keep or Path(scratch)
            for name in given.only:
                table = TRIALS[name](given.data, measuring(folder, given.binary.resolve()))
                table.to_csv(folder / f"{name}.csv", index=False)
                print(f"{name}\n{verdicts(table).round(2).to_string()}\n")
    except (OSError, RuntimeError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
