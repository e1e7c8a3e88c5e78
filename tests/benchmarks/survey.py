"""Imports a made drone survey of the crowd paper's size, and judges its ground and buildings.

The site has rolling ground, buildings with flat and pitched roofs, and trees. Its mesh has noise,
spikes and floating specks, and comes as textured OBJ tiles of 50 m with 80,000 triangles each.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely

sys.path.append(str(Path(__file__).parents[1] / "validation"))
from imported import Floats, Imported

RELEASE_BINARY = Path(__file__).parents[2] / "target/release/rescuesim"
TILE_M = 50
STEPS = 200
LOT_M = 45
NOISE_M = 0.03
CORNER = np.array([400_000.0, 3_100_000.0])
OCTAHEDRON = np.vstack([np.eye(3), -np.eye(3)])
OCTAHEDRON_FACES = np.array([[x, y, z] for x in (0, 3) for y in (1, 4) for z in (2, 5)])


def ground(x: Floats, y: Floats) -> Floats:
    """Slopes reach 20 %."""
    hills = 6 * np.sin(x / 70) * np.cos(y / 55) + 1.5 * np.sin(x / 31 + y / 43)
    return np.asarray(100 + 0.02 * x + hills)


@dataclass
class Building:
    middle: Floats
    half: Floats
    turn: Floats
    eaves_m: float
    pitch: float

    def top(self, x: Floats, y: Floats) -> Floats:
        along, across = np.abs((np.c_[x, y] - self.middle) @ self.turn).T
        roof = self.eaves_m + self.pitch * (self.half[1] - across)
        return np.where((along < self.half[0]) & (across < self.half[1]), roof, -np.inf)

    def footprint(self) -> shapely.Polygon:
        corners = self.half * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
        return shapely.Polygon(CORNER + self.middle + corners @ self.turn.T)


@dataclass
class Tree:
    middle: Floats
    radius_m: float
    height_m: float

    def top(self, x: Floats, y: Floats) -> Floats:
        """A lumpy dome, as photogrammetry makes of a crown."""
        room = self.radius_m**2 - (x - self.middle[0]) ** 2 - (y - self.middle[1]) ** 2
        crown = self.height_m + np.sqrt(np.abs(room)) + 0.3 * np.sin(2.1 * x) * np.sin(1.7 * y)
        return np.where(room > 0, crown, -np.inf)


def plant(size: Floats, random: np.random.Generator) -> tuple[list[Building], list[Tree]]:
    """A building on two lots of three, and trees on the others and between them."""
    buildings, trees = [], []
    for lot in np.ndindex(*(size // LOT_M).astype(int)):
        middle = (np.array(lot) + 0.5) * LOT_M
        spots = [middle + LOT_M / 2 + random.uniform(-3, 3, 2)]
        if random.random() < 2 / 3:
            angle, half = random.uniform(0, np.pi), random.uniform([6, 4], [17, 9])
            turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
            eaves_m = float(ground(*middle)) + random.uniform(6, 25)
            buildings.append(Building(middle, half, turn, eaves_m, random.choice([0, 0.6])))
        else:
            spots += list(middle + random.uniform(-15, 15, (6, 2)))
        for spot in spots:
            height_m = float(ground(*spot)) + random.uniform(2, 7)
            trees.append(Tree(spot, random.uniform(2, 6), height_m))
    return buildings, trees


def lines(form: str, rows: Floats) -> str:
    return (form * len(rows)) % tuple(rows.ravel().tolist())


def write_tiles(folder: Path, columns: int, rows: int) -> list[Building]:
    random = np.random.default_rng(1)
    buildings, trees = plant(np.array([columns, rows]) * float(TILE_M), random)
    things: list[Building | Tree] = [*buildings, *trees]
    noise = random.normal(0, NOISE_M, (rows * STEPS + 1, columns * STEPS + 1))
    north, east = np.indices((STEPS + 1, STEPS + 1)).reshape(2, -1)
    first = 1 + np.flatnonzero((north < STEPS) & (east < STEPS))[:, None]
    faces = (first + np.array([0, 1, STEPS + 2, 0, STEPS + 2, STEPS + 1])).reshape(-1, 3)
    shared = lines("vt %.4f %.4f\n", np.c_[east, north] / STEPS)
    shared += lines("f %d/%d %d/%d %d/%d\n", faces.repeat(2, axis=1))
    for column, row in np.ndindex(columns, rows):
        x, y = (column + east / STEPS) * TILE_M, (row + north / STEPS) * TILE_M
        z = ground(x, y)
        for thing in things:
            if np.abs(thing.middle - [x.mean(), y.mean()]).max() < TILE_M:
                z = np.maximum(z, thing.top(x, y))
        z += noise[row * STEPS + north, column * STEPS + east]
        z[random.choice(len(z), 5)] += random.uniform(-8, 8, 5)
        points = np.c_[CORNER[0] + x, CORNER[1] + y, z]
        text = lines("v %.3f %.3f %.3f\n", points) + shared
        for spot in points[random.choice(len(z), 4)]:
            speck = spot + OCTAHEDRON * random.uniform(0.2, 1.5)
            speck[:, 2] += random.choice([-6, 12, 30])
            text += lines("v %.3f %.3f %.3f\n", speck) + lines("f %d %d %d\n", OCTAHEDRON_FACES - 6)
        (folder / f"tile_{column}_{row}.obj").write_text(text)
    return buildings


def judge(place: Imported, buildings: list[Building]) -> tuple[float, float]:
    """The ground's RMS error in every cell, those under buildings too, and the footprints' IoU."""
    x, y, heights = place.terrain()
    x, y = np.meshgrid(x - CORNER[0], y - CORNER[1])
    true, found = shapely.union_all([it.footprint() for it in buildings]), place.buildings()
    rms_m = np.sqrt(np.nanmean((heights - ground(x, y)) ** 2))
    return float(rms_m), (true & found).area / (true | found).area


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=RELEASE_BINARY)
    parser.add_argument("--tiles", type=int, nargs=2, default=[14, 7], metavar=("EAST", "NORTH"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        tiles, out = Path(name, "tiles"), Path(name, "out")
        tiles.mkdir()
        buildings = write_tiles(tiles, *options.tiles)
        began = time.perf_counter()
        run = subprocess.Popen([options.binary, "import", tiles, "--out", out])
        _, status, used = os.wait4(run.pid, 0)
        wall_s, cpu_s = time.perf_counter() - began, used.ru_utime + used.ru_stime
        if status != 0:
            raise SystemExit("the import failed")
        rms_m, iou = judge(Imported(out), buildings)
    print(f"{wall_s:.1f} s, {cpu_s:.1f} s of CPU, {used.ru_maxrss * 1024 / 1e9:.2f} GB")
    print(f"ground {rms_m:.3f} m RMS; IoU {iou:.3f} with the {len(buildings)} true buildings")


if __name__ == "__main__":
    main()
