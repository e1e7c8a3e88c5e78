// What is laid over the scene for the user: the selection, and an agent's range, senses and drawings.

import { standingShare } from "./areas.js";
import { bodyPoint } from "./bodies.js";
import { isCutAway } from "./moment.js";
import { COLOURS, rgb } from "./palette.js";
import { isArea } from "./picking.js";
import { footOf } from "./props.js";
import { rowOf, valueAt, valuesAt } from "./tables.js";

/** @import {Point} from "./camera.js" */
/** @import {Moment} from "./moment.js" */
/** @import {Stroke} from "./strokes.js" */

export const RANGE_COLOUR = COLOURS.wind;
export const SMELL_COLOUR = COLOURS.pink;
const DRAWING_COLOUR = COLOURS.yellow;
const [RANGE_SIDES, SMELL_PIXELS] = [72, 45];
const DRONE = 5;

/**
 * Where a thing is drawn, or null if it is not there.
 * @param {Moment} moment
 * @param {import("./picking.js").Picked} picked
 * @returns {Point | null}
 */
export function pointOf(moment, picked) {
  const { site, frame } = moment;
  const table = frame.tables[isArea(picked) ? "buildings" : picked.table];
  const row = table ? rowOf(table.ids, picked.id) : -1;
  if (isArea(picked)) {
    const area = site.area(picked.id);
    if (!area) return null;
    const [x, y, z] = area.centre;
    const hasRoof = row >= 0 && !isCutAway(moment);
    return [
      x,
      y,
      z + (hasRoof ? area.height * standingShare(valueAt(table, "brokenness", row)) : 0),
    ];
  }
  if (row < 0 || table.known?.[row] === 0) return null;
  if (picked.table === "bodies") {
    const feet = bodyPoint(moment, row);
    // Waist high, unless it is in water.
    return feet && [feet[0], feet[1], feet[2] + (valueAt(table, "z", row) < 0 ? 0 : 0.7)];
  }
  const place = valuesAt(table, table.columns.position ? "position" : "outline", row);
  return place.length < 2 ? null : site.onGround(place, footOf(moment, table, row));
}

/** @param {Moment} moment */
export function sketchOf(moment) {
  /** @type {{strokes: Stroke[], signs: import("./signs.js").Sign[]}} */
  const sketch = { strokes: [], signs: [] };
  if (moment.agent) addAgent(moment, moment.agent, sketch);
  const at = moment.selected && pointOf(moment, moment.selected);
  if (at) sketch.signs.push({ at, meaning: "", icon: "ring", colour: COLOURS.white, size: 38 });
  return sketch;
}

/**
 * @param {Moment} moment
 * @param {import("../client.js").AgentView} view
 * @param {{strokes: Stroke[], signs: import("./signs.js").Sign[]}} sketch
 */
function addAgent({ site, camera }, view, { strokes, signs }) {
  const [x, y] = view.position;
  const floor = view.own.kind === DRONE ? 0 : Number(view.own.z ?? 0);
  const place = (/** @type {number[]} */ point) => site.onGround(point, floor);
  /** @type {(angle: number, reach: number) => Point} */
  const around = (angle, reach) =>
    place([x + reach * Math.cos(angle), y + reach * Math.sin(angle)]);
  if (view.aware) {
    const sides = [...Array(RANGE_SIDES + 1).keys()];
    const points = sides.map((side) =>
      around((2 * Math.PI * side) / RANGE_SIDES, view.sight_range_m),
    );
    strokes.push({ points, colour: RANGE_COLOUR, width: 1.5, opacity: 0.7 });
  }
  for (const {
    gradient: [east, north],
  } of view.smells) {
    if (east === 0 && north === 0) continue;
    const [angle, reach] = [Math.atan2(north, east), SMELL_PIXELS * camera.metresPerPixel];
    const [tip, left, right] = [0, 0.16, -0.16].map((turn) =>
      around(angle + turn, turn ? 0.78 * reach : reach),
    );
    for (const points of [
      [around(0, 0), tip],
      [left, tip, right],
    ]) {
      strokes.push({ points, colour: SMELL_COLOUR, width: 2.5, opacity: 1 });
    }
  }
  for (const { shape, points: places, text, colour: code } of view.drawings) {
    const [points, colour] = [places.map(place), code ? rgb(code) : DRAWING_COLOUR];
    const dot = { at: points[0], meaning: "", icon: /** @type {const} */ ("dot"), colour };
    if (shape === "line") strokes.push({ points, colour, width: 2.5, opacity: 0.95 });
    else if (shape === "dot") signs.push({ ...dot, size: 12 });
    else signs.push({ ...dot, size: 6, text, kind: "note" });
  }
}
