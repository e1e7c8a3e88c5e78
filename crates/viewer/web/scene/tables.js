// Reads the tables of a frame.

/** @import {Column, Table} from "../client.js" */

/** @typedef {Table & {known?: Uint8Array}} SeenTable Rows with 0 in `known` are not perceived. */

/**
 * Or -1.
 * @param {Uint32Array} ids Ascending.
 * @param {number} id
 */
export function rowOf(ids, id) {
  let [low, high] = [0, ids.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ids[middle] < id) low = middle + 1;
    else high = middle;
  }
  return ids[low] === id ? low : -1;
}

/**
 * Of a column one value wide; 0 if the table lacks it.
 * @param {Table} table
 * @param {string} name
 * @param {number} row
 */
export function valueAt(table, name, row) {
  return table.columns[name]?.values[row] ?? 0;
}

/**
 * Of a wider column or a list; none if the table lacks it.
 * @param {Table} table
 * @param {string} name
 * @param {number} row
 */
export function valuesAt(table, name, row) {
  const column = table.columns[name];
  if (!column) return [];
  const { values, width, starts } = column;
  const [from, to] = starts ? [starts[row], starts[row + 1]] : [row * width, (row + 1) * width];
  /** @type {number[]} */
  const list = [];
  // Far quicker than spreading a typed array.
  for (let at = from; at < to; at++) list.push(values[at]);
  return list;
}

/** @param {SeenTable} table */
export function knownRows(table) {
  return [...table.ids.keys()].filter((row) => table.known?.[row] ?? true);
}

/** @type {WeakMap<Column, Column>} */
const MEASURED = new WeakMap();

/**
 * One number for each row: its value, the length of its vector, or the length of its list.
 * @param {Column} column
 * @returns {Column}
 */
export function magnitudes(column) {
  const { values, width, starts } = column;
  const known = width === 1 ? column : MEASURED.get(column);
  if (known) return known;
  const lengths = new Float32Array(starts ? starts.length - 1 : values.length / width);
  let max = 0;
  for (let row = 0; row < lengths.length; row++) {
    let squares = 0;
    for (let at = row * width; at < (row + 1) * width; at++) squares += values[at] * values[at];
    lengths[row] = starts ? starts[row + 1] - starts[row] : Math.sqrt(squares);
    max = Math.max(max, lengths[row]);
  }
  const measured = { values: lengths, width: 1, min: 0, max };
  MEASURED.set(column, measured);
  return measured;
}

/** Keeps what was made until what it was made from changes. Arrays of numbers count by content. */
export class Memo {
  /** @type {unknown[] | null} */
  #inputs = null;
  /** @type {any} */
  #made;

  /**
   * @template T
   * @param {unknown[]} inputs
   * @param {() => T} make
   * @returns {T}
   */
  get(inputs, make) {
    const before = this.#inputs;
    if (before?.length !== inputs.length || !inputs.every((it, at) => isSame(it, before[at]))) {
      this.#made = make();
    }
    this.#inputs = inputs;
    return this.#made;
  }
}

/**
 * @param {any} a
 * @param {any} b
 */
function isSame(a, b) {
  if (a === b) return true;
  if (!a?.BYTES_PER_ELEMENT || !b?.BYTES_PER_ELEMENT || a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/** All its arrays, for a Memo. @param {SeenTable | undefined} table */
export function contentOf(table) {
  if (!table) return [];
  const columns = Object.values(table.columns);
  return [table.ids, table.known, ...columns.flatMap((it) => [it.values, it.starts])];
}
