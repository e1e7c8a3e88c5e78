"""Ground and buildings that `import` finds from shape alone, against the labels of real surveys."""

from pathlib import Path

import laspy
import numpy as np
import pytest
import shapely

from binary import rescuesim
from imported import Floats, Imported

GROUND, BUILDING = 2, 6
NEAR_M = 0.3
CELL_M = 0.5


def import_files(out: Path, *files: Path) -> Imported:
    rescuesim("import", *files, "--out", out)
    return Imported(out)


def iou_in_cells(place: Imported, points: Floats, classes: Floats) -> float:
    """A cell is built on if it has points of a building, and at least as many as of the ground."""
    corner = points[:, :2].min(axis=0)
    cells = ((points[:, :2] - corner) // CELL_M).astype(int)
    shape = tuple(cells.max(axis=0) + 1)
    roofs, grounds = np.zeros((2, *shape))
    np.add.at(roofs, tuple(cells[classes == BUILDING].T), 1)
    np.add.at(grounds, tuple(cells[classes == GROUND].T), 1)
    true = (roofs > 0) & (roofs >= grounds)
    x, y = (np.indices(shape) + 0.5) * CELL_M + corner[:, None, None]
    found = shapely.contains_xy(place.buildings(), x, y)
    return float((true & found).sum() / (true | found).sum())


def outline(corners: Floats) -> shapely.Geometry:
    """Of triangles, seen from above."""
    triangles = shapely.polygons(corners[:, :, :2])
    return shapely.union_all(triangles[shapely.area(triangles) > 1e-6])


@pytest.mark.parametrize(("has_echoes", "least_iou"), [(True, 0.8), (False, 0.7)])
def test_delft_without_its_classes(
    reference: Path, tmp_path: Path, has_echoes: bool, least_iou: float
) -> None:
    """Without echoes, shape alone is left, as in photogrammetry."""
    points, classes = [], []
    for name in ["delft_ahn3_1", "delft_ahn3_2"]:
        tile = laspy.read(reference / f"data/scenes/pointcloud/{name}.laz")
        points.append(tile.xyz)
        classes.append(np.array(tile.classification))
        tile.classification[:] = 0
        if not has_echoes:
            tile.return_number[:] = tile.number_of_returns[:] = 1
        tile.write(tmp_path / f"{name}.las")
    place = import_files(tmp_path / "out", *sorted(tmp_path.glob("*.las")))

    xyz, labels = np.vstack(points), np.concatenate(classes)
    above_m = xyz[:, 2] - place.ground_at(xyz[:, 0], xyz[:, 1])
    on_ground, is_ground = np.abs(above_m) < NEAR_M, labels == GROUND
    right, kept = (on_ground == is_ground).mean(), on_ground[is_ground].mean()
    rms_m, iou = np.sqrt(np.mean(above_m[is_ground] ** 2)), iou_in_cells(place, xyz, labels)
    print(f"right {right:.3f}, ground kept {kept:.3f}, {rms_m:.3f} m RMS, IoU {iou:.3f}")
    assert right >= 0.95 and kept >= 0.95 and iou >= least_iou


def test_the_delft_model_without_its_materials(reference: Path, tmp_path: Path) -> None:
    lines = (reference / "data/scenes/mesh/delft_3dfier.obj").read_text().splitlines()
    points, roofs, material = [], [], ""
    for keyword, *rest in filter(None, map(str.split, lines)):
        if keyword == "v":
            points.append([float(number) for number in rest])
        elif keyword == "usemtl":
            material = rest[0]
        elif keyword == "f" and material == "Building":
            roofs.append([int(index) - 1 for index in rest])
    bare = tmp_path / "bare.obj"
    bare.write_text("".join(f"{line}\n" for line in lines if line.startswith(("v ", "f "))))
    true, found = outline(np.array(points)[roofs]), import_files(tmp_path / "out", bare).buildings()
    iou = (true & found).area / (true | found).area
    print(f"IoU {iou:.3f}")
    assert iou >= 0.8


def test_the_helsinki_fragment(reference: Path, tmp_path: Path) -> None:
    """`import` does not read the labels of a PLY file."""
    file = reference / "data/scenes/mesh/helsinki_sum_fragment.ply"
    rows = [line.split() for line in file.read_text().split("end_header\n")[1].splitlines()]
    points = np.array([row for row in rows if len(row) == 3], dtype=float)
    faces = np.array([row[1:5] for row in rows if len(row) > 3], dtype=int)
    corners, labels = points[faces[:, :3]], faces[:, 3]
    place = import_files(tmp_path, file)

    x, y, z = corners.mean(axis=1).T
    areas = np.linalg.norm(np.cross(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1)), axis=1)
    on_ground = np.abs(z - place.ground_at(x, y)) < NEAR_M
    right = np.average(on_ground == (labels == 1), weights=areas)
    true, found = outline(corners[labels == 3]), place.buildings()
    iou = (true & found).area / (true | found).area
    print(f"right {right:.3f}, IoU {iou:.3f}")
    assert right >= 0.85 and iou >= 0.6


def test_a_park_has_no_buildings(reference: Path, tmp_path: Path) -> None:
    park = reference / "data/scenes/pointcloud/brighton_beach_drone.laz"
    assert import_files(tmp_path, park).buildings().is_empty
