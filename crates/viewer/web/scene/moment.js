// The state that one picture is drawn from.

import { magnitudes } from "./tables.js";

/** @import {AgentView, Frame, Run} from "../client.js" */
/** @import {SeenTable} from "./tables.js" */

/** @typedef {Omit<Frame, "tables"> & {tables: Record<string, SeenTable>}} SeenFrame */

/**
 * @typedef {object} Colouring The column that colours its table's things.
 * @property {string} table
 * @property {string} column
 * @property {string} unit
 * @property {import("./scale.js").Scale} scale
 */

/**
 * @typedef {object} Moment
 * @property {Run} run
 * @property {import("./site.js").Site} site
 * @property {import("./camera.js").Camera} camera
 * @property {import("./look.js").Look} look
 * @property {SeenFrame} frame With an agent's view, only what it perceived.
 * @property {SeenFrame} next The same as `frame` unless `blend` is above 0.
 * @property {number} blend
 * @property {number} time_s Of the run.
 * @property {number} clock_s Drives flames and the like. It stands still while the run does.
 * @property {Colouring | null} colouring
 * @property {AgentView | null} agent
 * @property {import("./picking.js").Picked | null} selected
 */

/**
 * A number for each of a table's rows, if it is the one that is coloured by a column.
 * @param {Moment} moment
 * @param {string} table
 * @param {SeenFrame} [frame]
 */
export function colourValues({ colouring, frame: shown }, table, frame = shown) {
  const column = colouring?.table === table && frame.tables[table]?.columns[colouring.column];
  return column ? magnitudes(column).values : null;
}

/**
 * The colour that a column gives a row, if any does.
 * @param {Moment} moment
 * @param {string} table
 * @param {number} row
 * @param {SeenFrame} [frame]
 */
export function columnColour(moment, table, row, frame) {
  const values = colourValues(moment, table, frame);
  return values && moment.colouring?.scale.colourOf(values[row]);
}

/**
 * @param {Moment} moment
 * @param {keyof typeof import("./look.js").PARTS | `table.${string}`} part
 */
export function shows({ look }, part) {
  return !look.hidden.includes(part);
}

/**
 * Whether what lies on a level is drawn. With one floor picked, the others' things are not.
 * @param {Moment} moment
 * @param {number} [level]
 */
export function showsLevel({ look }, level = 0) {
  return look.level === null || look.level === level;
}

/** Whether buildings are cut down to low walls, to show who is inside. @param {Moment} moment */
export function isCutAway(moment) {
  return moment.look.level !== null || !shows(moment, "roofs");
}
