"""Reads the terrain and the buildings that `rescuesim import` wrote, as a stranger would."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import numpy.typing as npt
import rasterio
import shapely
from scipy import ndimage

Floats = npt.NDArray[np.float64]


@dataclass
class Imported:
    folder: Path

    def terrain(self) -> tuple[Floats, Floats, Floats]:
        """The middles of its columns and rows, and its heights with south in row 0."""
        with rasterio.open(self.folder / "terrain.tif") as file:
            heights, bounds, cell_m = file.read(1)[::-1].astype(float), file.bounds, file.res[0]
        y, x = ((np.arange(count) + 0.5) * cell_m for count in heights.shape)
        return bounds.left + x, bounds.bottom + y, heights

    def ground_at(self, x: Floats, y: Floats) -> Floats:
        """Holes take the nearest height."""
        columns, rows, heights = self.terrain()
        _, nearest = ndimage.distance_transform_edt(np.isnan(heights), return_indices=True)
        places = np.array([y - rows[0], x - columns[0]]) / (columns[1] - columns[0])
        blended = ndimage.map_coordinates(heights[tuple(nearest)], places, order=1, mode="nearest")
        return np.asarray(blended)

    def buildings(self) -> shapely.Geometry:
        features = json.loads((self.folder / "map.geojson").read_text())["features"]
        shapes = [it["geometry"] for it in features if it["properties"].get("kind") == "building"]
        return shapely.union_all([shapely.geometry.shape(shape) for shape in shapes])
