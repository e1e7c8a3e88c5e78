// Cuts a frame down to what one agent perceived.

import { NO_VALUE } from "./scale.js";
import { rowOf } from "./tables.js";

/** @import {AgentView, Column, Frame, Row} from "../client.js" */
/** @import {SeenFrame} from "./moment.js" */

/** Whoever sees a thing sees where and what it is, even if it is not sent that as a column. */
const EVIDENT = "kind group status position z area velocity track from_s until_s".split(" ");

/**
 * Rows that it did not perceive are marked, and the others hold the rounded values that it was sent.
 * @param {Frame} frame
 * @param {AgentView} view
 * @returns {SeenFrame}
 */
export function perceived(frame, view) {
  const tables = Object.entries(frame.tables).map(([name, { ids, columns }]) => {
    /** @type {Row[]} */
    const sent = [...(view.seen[name] ?? []), ...(name === "bodies" ? [view.own] : [])];
    const rows = new Map(sent.map((values) => [rowOf(ids, Number(values.id)), values]));
    rows.delete(-1);
    const known = new Uint8Array(ids.length);
    for (const row of rows.keys()) known[row] = 1;
    const seen = Object.entries(columns).map(([key, column]) => {
      const staysWhole = column.width !== 1 || EVIDENT.includes(key);
      return [key, staysWhole ? column : asSent(column, key, rows)];
    });
    return [name, { ids, known, columns: Object.fromEntries(seen) }];
  });
  return { ...frame, tables: Object.fromEntries(tables), layers: {} };
}

/**
 * @param {Column} column
 * @param {string} name
 * @param {Map<number, Row>} rows
 */
function asSent(column, name, rows) {
  const values = new Float32Array(column.values.length).fill(NO_VALUE);
  for (const [row, sent] of rows) if (typeof sent[name] === "number") values[row] = sent[name];
  return { ...column, values };
}
