// Finds what is under a pixel, by drawing each thing in a colour that is its number.

import { rowOf } from "./tables.js";

/** @import {Gpu} from "./gpu.js" */
/** @import {Moment} from "./moment.js" */

/** @typedef {{table: string, id: number}} Picked The table "areas" stands for the map's. */

/** A number is a table's slot and a row. 0 is nothing. */
const ROWS = 2 ** 24;
/** The number of the map's first area. */
export const FIRST_AREA = ROWS;
/** How far a click may miss a small thing, in CSS pixels. */
const REACH = 7;

/**
 * The number of a table's first row.
 * @param {Moment} moment
 * @param {string} table
 */
export function firstNumber({ run }, table) {
  return (2 + run.tables.findIndex(({ name }) => name === table)) * ROWS;
}

/** @param {Picked} picked */
export function isArea({ table }) {
  return table === "areas" || table === "buildings" || table === "refuges";
}

/**
 * @param {Moment} moment
 * @param {Picked | null} picked
 */
export function numberOf(moment, picked) {
  if (!picked) return 0;
  const ids = isArea(picked) ? moment.site.areaIds : moment.frame.tables[picked.table]?.ids;
  const row = ids ? rowOf(ids, picked.id) : -1;
  return row < 0 ? 0 : row + (isArea(picked) ? FIRST_AREA : firstNumber(moment, picked.table));
}

/**
 * @param {Moment} moment
 * @param {number} number
 * @returns {Picked | null}
 */
function thingOf({ run, site, frame }, number) {
  const [slot, row] = [Math.floor(number / ROWS), number % ROWS];
  if (slot === 0) return null;
  if (slot === 1) {
    const { kind, id } = site.map.areas[row];
    return { table: kind === "building" ? "buildings" : "areas", id };
  }
  const table = run.tables[slot - 2].name;
  const id = frame.tables[table]?.ids[row];
  return id === undefined ? null : { table, id };
}

/**
 * @param {Gpu} gpu
 * @param {Moment} moment
 * @param {number[]} pixel
 * @param {() => void} draw
 */
export function pickAt(gpu, moment, [x, y], draw) {
  const { gl } = gpu;
  const [width, height] = [moment.camera.width, moment.camera.height].map(Math.ceil);
  const target = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, target);
  const stores = [
    [gl.RGBA8, gl.COLOR_ATTACHMENT0],
    [gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT],
  ].map(([format, attachment]) => {
    const store = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, store);
    gl.renderbufferStorage(gl.RENDERBUFFER, format, width, height);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, store);
    return store;
  });
  const side = 2 * REACH + 1;
  const [left, bottom] = [Math.floor(x) - REACH, height - 1 - Math.floor(y) - REACH];
  gl.enable(gl.SCISSOR_TEST);
  gl.scissor(left, bottom, side, side);
  gpu.clear(target, width, height, [0, 0, 0, 0]);
  draw();
  const numbers = new Uint32Array(side * side);
  gl.readPixels(
    left,
    bottom,
    side,
    side,
    gl.RGBA,
    gl.UNSIGNED_BYTE,
    new Uint8Array(numbers.buffer),
  );
  gl.disable(gl.SCISSOR_TEST);
  gl.deleteFramebuffer(target);
  for (const store of stores) gl.deleteRenderbuffer(store);

  // The nearest thing that is no area, or else the area right there.
  let [best, least] = [numbers[REACH * side + REACH], REACH + 0.5];
  for (const [index, number] of numbers.entries()) {
    const miss = Math.hypot((index % side) - REACH, Math.floor(index / side) - REACH);
    if (number >= FIRST_AREA + ROWS && miss < least) [best, least] = [number, miss];
  }
  return thingOf(moment, best);
}
