"""Runs one slide in rescuesim and in AvaFrame's com1DFA, and compares footprints and times.

Run it with a Python that has `avaframe` installed. A site is a folder with `release.wkt` and a
terrain under the folder's name, as ESRI ASCII or GeoTIFF. Both programs get Voellmy's friction with
the same numbers, and otherwise their defaults. Each time is that of the whole command.
"""

import argparse
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import rasterio
import rasterio.warp
import shapefile
import shapely
from numpy.typing import NDArray

RELEASE_BINARY = Path(__file__).parents[2] / "target/release/rescuesim"
THICKNESS_M, DENSITY, MU, XI = 1.0, 200.0, 0.155, 4000.0
# A footprint is where the peak thickness is above the first. The others show what that decides.
THRESHOLDS_M = (0.1, 0.01, 0.5, 1.0)

LANDSLIDE = f"""[[landslide]]
thickness = {THICKNESS_M}
density = {DENSITY}
friction = {MU}
turbulence = {XI}
"""
AVAFRAME_SETTINGS = f"""[GENERAL]
frictModel = Voellmy
muvoellmy = {MU}
xsivoellmy = {XI}
rho = {DENSITY}
relThFromFile = False
relTh = {THICKNESS_M}
"""

Grid = NDArray[np.float32]


@dataclass
class Timed:
    wall_s: float
    cpu_s: float
    printed: str


def timed(*command: object, folder: Path) -> Timed:
    def cpu_s() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    began, began_cpu_s = time.perf_counter(), cpu_s()
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=1800)
    if done.returncode:
        raise SystemExit(f"{' '.join(words)} ended with {done.returncode}:\n{done.stderr}")
    return Timed(time.perf_counter() - began, cpu_s() - began_cpu_s, done.stdout + done.stderr)


def run_rescuesim(binary: Path, terrain: Path, folder: Path) -> tuple[Timed, Path]:
    site = f'duration = "4min"\nmap.terrain = "{terrain}"\n'
    release = f'area = "{terrain.with_name("release.wkt")}"\n'
    (folder / "slide.toml").write_text(site + LANDSLIDE + release)
    run = timed(binary, "run", "slide.toml", "--out", "run", "--overwrite", folder=folder)
    timed(binary, "export", "run", "layer", "landslide", "peak.asc", "--peak", folder=folder)
    return run, folder / "peak.asc"


def run_avaframe(terrain: Path, folder: Path) -> tuple[Timed, Path]:
    inputs = folder / "site/Inputs"
    shutil.rmtree(inputs.parent, ignore_errors=True)
    for name in ("REL", "CFGs"):
        (inputs / name).mkdir(parents=True)
    shutil.copy(terrain, inputs)
    (inputs / "CFGs/com1DFACfg.ini").write_text(AVAFRAME_SETTINGS)
    with shapefile.Writer(inputs / "REL/release") as writer:
        writer.field("Name", "C")
        writer.shape(shapely.from_wkt(terrain.with_name("release.wkt").read_text()))
        writer.record("release")
    run = timed(sys.executable, "-m", "avaframe.runCom1DFA", inputs.parent, folder=folder)
    return run, next(inputs.parent.glob("Outputs/com1DFA/peakFiles/*_pft.*"))


def on_one_grid(ours: Path, theirs: Path) -> tuple[Grid, Grid, float]:
    """On AvaFrame's cells, with the area of one in hectares."""
    with rasterio.open(ours) as source, rasterio.open(theirs) as target:
        resampled = np.zeros(target.shape, np.float32)
        # Both are in the same coordinates, whichever those are.
        rasterio.warp.reproject(
            source.read(1),
            resampled,
            src_transform=source.transform,
            dst_transform=target.transform,
            src_crs="EPSG:3857",
            dst_crs="EPSG:3857",
            resampling=rasterio.warp.Resampling.bilinear,
        )
        return resampled, np.nan_to_num(target.read(1)), target.res[0] * target.res[1] / 1e4


def iou(ours: Grid, theirs: Grid, threshold_m: float) -> float:
    one, other = ours > threshold_m, theirs > threshold_m
    return float((one & other).sum() / (one | other).sum())


def plot(ours: Grid, theirs: Grid, file: Path) -> None:
    rows, columns = np.nonzero(np.maximum(ours, theirs) > THRESHOLDS_M[0])
    part = np.s_[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    figure, panels = plt.subplots(1, 2, figsize=(12, 8), layout="constrained")
    for panel, name, own, other in zip(
        panels, ("rescuesim", "AvaFrame"), (ours, theirs), (theirs, ours), strict=True
    ):
        image = panel.imshow(np.ma.masked_less(own[part], THRESHOLDS_M[0]), vmin=0, vmax=5)
        panel.contour(other[part], [THRESHOLDS_M[0]], colors="red", linewidths=0.6)
        panel.set(title=f"{name}, with the other's outline", xticks=[], yticks=[])
    figure.colorbar(image, label="peak thickness, m")
    figure.savefig(file)


def compare(site: Path, binary: Path, folder: Path) -> tuple[float, float]:
    """The IoU, and how many times as fast rescuesim is."""
    terrain = next(file for file in site.glob(f"{site.name}.*") if file.suffix in (".asc", ".tif"))
    peer, peer_file = run_avaframe(terrain, folder)
    own, own_file = run_rescuesim(binary, terrain, folder)
    ours, theirs, cell_ha = on_one_grid(own_file, peer_file)
    plot(ours, theirs, folder / "footprints.png")
    print(f"{site.name}:")
    for name, run, peak in (("rescuesim", own, ours), ("AvaFrame", peer, theirs)):
        area_ha = (peak > THRESHOLDS_M[0]).sum() * cell_ha
        print(f"  {name:10} {run.wall_s:6.2f} s, {run.cpu_s:6.2f} s of CPU, {area_ha:.1f} ha")
    for solver_s in re.findall(r"cpu time DFA = ([\d.]+)", peer.printed):
        print(f"  AvaFrame's solver alone, by its log: {float(solver_s):.2f} s")
    for threshold_m in THRESHOLDS_M:
        print(f"  IoU above {threshold_m} m: {iou(ours, theirs, threshold_m):.3f}")
    print(f"  times as fast: {peer.wall_s / own.wall_s:.1f}", flush=True)
    return iou(ours, theirs, THRESHOLDS_M[0]), peer.wall_s / own.wall_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", type=Path, nargs="+")
    parser.add_argument("--binary", type=Path, default=RELEASE_BINARY)
    parser.add_argument("--out", type=Path, help="keep both runs and a plot in this folder")
    arguments = parser.parse_args()
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        for site in (site.resolve() for site in arguments.sites):
            folder = (arguments.out or Path(scratch)).resolve() / site.name
            folder.mkdir(parents=True, exist_ok=True)
            results.append(compare(site, arguments.binary.resolve(), folder))
    if any(overlap < 0.8 or speed < 10 for overlap, speed in results):
        raise SystemExit("that is below the targets of an IoU of 0.8 and ten times the speed")


if __name__ == "__main__":
    main()
