// How each layer is shown, and how shaders read its grids.

import { shows } from "./moment.js";
import { RAMPS } from "./palette.js";
import { Scale } from "./scale.js";

/** @import {Grid, LayerInfo, Run} from "../client.js" */
/** @import {Moment} from "./moment.js" */

/**
 * @typedef {object} Shown A layer with something in it.
 * @property {LayerInfo} info
 * @property {"smoke" | "zones" | "earth" | "sheet"} form
 * @property {Scale} scale
 * @property {Grid[]} grids Of the frame and of the next.
 */

/** Of its harmful level: the least that is drawn of a layer that has no smell. */
const FAINTEST = 1e-3;
/** Thinner smoke cannot be seen, 1/m. */
const FAINTEST_EXTINCTION = 1e-3;
const EMPTY = new Float32Array(1);

export const LAYER_GLSL = `
uniform sampler3D uGrid, uNextGrid;
// Each grid's south-west corner, and its width and depth.
uniform vec4 uBox, uNextBox;
uniform float uBlend;

float gridAt(sampler3D grid, vec4 box, vec2 at, float height) {
  vec2 place = (at - box.xy) / box.zw, cells = vec2(textureSize(grid, 0));
  // Beyond the outermost centres it falls to the zero of the next cell.
  vec2 inside = clamp(min(place, 1.0 - place) * cells + 0.5, 0.0, 1.0);
  return textureLod(grid, vec3(place, height), 0.0).r * inside.x * inside.y;
}

// The height is one from heightCoordinate.
float layerAt(vec2 at, float height) {
  float now = gridAt(uGrid, uBox, at, height);
  return uBlend > 0.0 ? mix(now, gridAt(uNextGrid, uNextBox, at, height), uBlend) : now;
}
`;

export class Layers {
  /** @type {WeakSet<Grid>} */
  #measured = new WeakSet();

  /** @param {Run} run */
  constructor(run) {
    const offered = run.layers.filter((layer) => !layer.internal);
    // Trails come first, so that hazards lie over them.
    offered.sort((a, b) => Number(b.role === "pheromone") - Number(a.role === "pheromone"));
    const tinted = offered.filter(({ role }) => role === "gas" || role === "pheromone");
    this.styles = offered.map((info) => ({ info, scale: scaleOf(info, tinted.indexOf(info)) }));
  }

  /**
   * @param {Moment} moment
   * @returns {Shown[]}
   */
  at(moment) {
    return this.styles.flatMap(({ info, scale }) => {
      const grid = moment.frame.layers[info.name];
      if (!grid || !moment.look.layers.includes(info.name)) return [];
      const grids = [grid, moment.next.layers[info.name] ?? grid];
      const filled = grids.filter((it) => it.values.length > 0);
      for (const each of filled.filter((it) => !this.#measured.has(it))) {
        this.#measured.add(each);
        scale.cover(info.role === "other" ? least(each.values) : 0, Math.max(each.max, 0));
      }
      const form = formOf(info, moment);
      const faintest =
        form === "zones"
          ? traceLevel(info)
          : form === "smoke"
            ? FAINTEST_EXTINCTION / info.extinction
            : -Infinity;
      const isShown = filled.some((it) => it.max > faintest);
      return isShown ? [{ info, form, scale, grids }] : [];
    });
  }
}

/** The least of a gas that is drawn round its threat zones. @param {LayerInfo} info */
export function traceLevel({ threats }) {
  return threats[0].value / 10;
}

/** Or 0. @param {Float32Array} values */
function least(values) {
  let lowest = 0;
  for (let at = 0; at < values.length; at++) if (values[at] < lowest) lowest = values[at];
  return lowest;
}

/**
 * @param {LayerInfo} info
 * @param {number} tint
 */
function scaleOf({ role, smell_threshold, harmful_above }, tint) {
  if (role === "landslide") return new Scale({ ramp: RAMPS.earth });
  if (tint < 0) return new Scale({ ramp: RAMPS.quantity });
  const ramp = RAMPS.layers[tint % RAMPS.layers.length];
  return new Scale({ ramp, least: smell_threshold || FAINTEST * (harmful_above || 1) });
}

/**
 * @param {LayerInfo} info
 * @param {Moment} moment
 * @returns {Shown["form"]}
 */
function formOf({ role, extinction, heights_m, threats }, moment) {
  if (extinction > 0 && heights_m.length > 1) return "smoke";
  if (threats.length > 0 && shows(moment, "zones")) return "zones";
  return role === "landslide" ? "earth" : "sheet";
}

/**
 * @param {Grid[]} grids
 * @param {number} blend
 */
export function gridUniforms(grids, blend) {
  const [now, next] = grids.map(({ values, columns, rows, heights_m, corner, cell_m }) => {
    const isEmpty = values.length === 0;
    const size = isEmpty ? [1, 1, 1] : [columns, rows, heights_m.length];
    const volume = /** @type {const} */ ({ data: isEmpty ? EMPTY : values, form: "volume", size });
    return { volume, box: [...corner, size[0] * cell_m, size[1] * cell_m] };
  });
  return {
    uGrid: now.volume,
    uBox: now.box,
    uNextGrid: next.volume,
    uNextBox: next.box,
    uBlend: blend,
  };
}

/** West, south, east and north of all that is not zero. @param {Grid[]} grids */
export function boundsOf(grids) {
  const boxes = grids
    .filter((grid) => grid.values.length > 0)
    .map(({ corner: [x, y], cell_m, columns, rows }) =>
      [-0.5, -0.5, columns + 0.5, rows + 0.5].map((cells, at) => (at % 2 ? y : x) + cells * cell_m),
    );
  return [Math.min, Math.min, Math.max, Math.max].map((end, at) =>
    end(...boxes.map((box) => box[at])),
  );
}

/**
 * Where a height above the ground lies in a grid's texture.
 * @param {number[]} heights_m
 * @param {number} height_m
 */
export function heightCoordinate(heights_m, height_m) {
  const upper = heights_m.findIndex((it) => it > height_m);
  if (upper <= 0) return upper === 0 ? 0 : 1;
  const [below, above] = heights_m.slice(upper - 1);
  return (upper - 0.5 + (height_m - below) / (above - below)) / heights_m.length;
}
