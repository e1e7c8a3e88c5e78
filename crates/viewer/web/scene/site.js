// What the scene works out from the map, once.

import { advanced, clamp, RADIANS } from "./camera.js";
import { rowOf } from "./tables.js";

/** @import {MapData, Relief} from "../client.js" */
/** @import {Point} from "./camera.js" */

/** @type {Relief} */
const LEVEL = { first: [0, 0], cell_m: 1, columns: 1, rows: 1, heights: new Float32Array(1) };
const MOST_SAMPLES = 10_000;
/** A little off north, so that two sides of a house show. */
const BEARING = 12;
const TALL_M = 12;
/** A site that slopes more is seen from below. */
const HILLSIDE = 0.15;

export class Site {
  /** @param {MapData} map */
  constructor(map) {
    this.map = map;
    this.relief = map.relief ?? LEVEL;
    this.areaIds = Uint32Array.from(map.areas, (area) => area.id);
    this.middle = map.min.map((least, axis) => (least + map.max[axis]) / 2);
    this.radius = Math.max(Math.hypot(...advanced(map.max, map.min, -1)) / 2, 2);
    /** Points that the first view must show. */
    this.landmarks = [map.floors, map.roofs, map.water].flatMap((it) => extremes(it.positions));
    this.bearing = this.#bestBearing();
    this.isBuiltUp = map.areas.some((area) => area.kind === "building" && area.height > TALL_M);
    /** Whether nothing on the map can hide anybody. */
    this.isBare =
      map.roofs.indices.length === 0 && !map.relief && !map.has_scenery && map.levels.length < 2;
    this.hasRefuge = map.areas.some((area) => area.refuge);
    /** The least and the greatest height of the ground. */
    this.heights = [Math.min, Math.max].map((end) =>
      this.relief.heights.reduce((a, b) => end(a, b)),
    );
  }

  uniforms() {
    const { heights, first, cell_m, columns, rows } = this.relief;
    return {
      uRelief: /** @type {const} */ ({ data: heights, form: "list" }),
      uReliefGrid: [...first, cell_m],
      uReliefSize: [columns, rows],
    };
  }

  /** @param {number} id */
  area(id) {
    return this.map.areas[rowOf(this.areaIds, id)];
  }

  /** The height of a level's widest floor above the ground. @param {number} level */
  floorHeight(level) {
    const floors = this.map.areas.filter((area) => area.level === level && area.kind !== "stair");
    if (level === 0 || floors.length === 0) return 0;
    return this.heightOf(floors.reduce((a, b) => (b.area_m2 > a.area_m2 ? b : a)).id);
  }

  /** Of an area's floor above the ground; 0 if there is no such area. @param {number} id */
  heightOf(id) {
    const area = this.area(id);
    if (!area || area.kind === "water" || (area.level === 0 && this.map.relief)) return 0;
    return area.centre[2] - this.groundHeight(area.centre[0], area.centre[1]);
  }

  /**
   * @param {ArrayLike<number>} place x and y.
   * @param {number} [above]
   * @returns {Point}
   */
  onGround(place, above = 0) {
    return [place[0], place[1], this.groundHeight(place[0], place[1]) + above];
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  groundHeight(x, y) {
    const { first, cell_m, columns, rows, heights } = this.relief;
    if (heights.length === 1) return heights[0];
    const east = clamp((x - first[0]) / cell_m, 0, columns - 1);
    const north = clamp((y - first[1]) / cell_m, 0, rows - 1);
    const along = (/** @type {number} */ row) => {
      const west = heights[row * columns + Math.floor(east)];
      return west + (heights[row * columns + Math.ceil(east)] - west) * (east % 1);
    };
    const south = along(Math.floor(north));
    return south + (along(Math.ceil(north)) - south) * (north % 1);
  }

  /**
   * Where a ray first meets the ground, or null.
   * @param {Point} from
   * @param {Point} way
   */
  meet(from, way) {
    if (way[2] > -1e-3 * Math.hypot(...way)) return null;
    const [last, first] = this.heights.map((height) => Math.max((height - from[2]) / way[2], 0));
    const isUnder = (/** @type {number} */ times) => {
      const [x, y, z] = advanced(from, way, times);
      return z <= this.groundHeight(x, y);
    };
    let [times, step] = [first, (last - first) / 128];
    while (times + step < last && step > 0 && !isUnder(times + step)) times += step;
    for (let halving = 0; halving < 12; halving++) {
      step /= 2;
      if (!isUnder(times + step)) times += step;
    }
    return advanced(from, way, times);
  }

  #bestBearing() {
    const [[x0, y0], [x1, y1], [x, y]] = [this.map.min, this.map.max, this.middle];
    const east = (this.groundHeight(x1, y) - this.groundHeight(x0, y)) / (x1 - x0);
    const north = (this.groundHeight(x, y1) - this.groundHeight(x, y0)) / (y1 - y0);
    return BEARING + (Math.hypot(east, north) > HILLSIDE ? Math.atan2(east, north) / RADIANS : 0);
  }
}

/**
 * The points of a mesh that lie furthest out in each of many directions.
 * @param {Float32Array} positions
 */
function extremes(positions) {
  if (positions.length === 0) return [];
  const stride = 3 * Math.ceil(positions.length / (3 * MOST_SAMPLES));
  const turns = Array.from({ length: 24 }, (_, step) => 15 * step * RADIANS);
  const ways = turns.flatMap((turn) => [-1, 1].map((z) => [Math.cos(turn), Math.sin(turn), z]));
  return ways.map(([x, y, z]) => {
    let [best, furthest] = [0, -Infinity];
    for (let at = 0; at < positions.length; at += stride) {
      const reach = positions[at] * x + positions[at + 1] * y + positions[at + 2] * z;
      if (reach > furthest) [best, furthest] = [at, reach];
    }
    return [...positions.subarray(best, best + 3)];
  });
}
