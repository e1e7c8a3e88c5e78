// Puts the rows of the world's tables into words.

/** @import { Agent, ColumnInfo, Row, Run } from "../client.js" */
import { labelsOf } from "../scene/look.js";
import { number, quantity, unit, words } from "./format.js";

/** @type {Record<string, string>} */
const SINGULARS = {
  bodies: "Body",
  buildings: "Building",
  obstacles: "Obstacle",
  refuges: "Refuge",
  vessels: "Tank or pipe",
  falling: "Falling object",
  fronts: "Cave-in",
  sensors: "Sensor",
  areas: "Area",
};
/** Columns of `bodies` and `obstacles` that name another row, or nothing by 0. */
const REFERENCES = ["area", "carrier", "goal", "group", "team"];
const LONGEST_LIST = 8;

/**
 * @param {Run} run
 * @param {string} table
 */
function columnsOf(run, table) {
  return run.tables.find((it) => it.name === table)?.columns ?? [];
}

/**
 * Such as "Fire brigade 12" or "Building 7".
 * @param {Run} run
 * @param {string} table
 * @param {number} id
 * @param {Row | Agent | null} [row]
 */
export function nameOf(run, table, id, row) {
  if (table !== "bodies") return `${SINGULARS[table] ?? words(table)} ${id}`;
  const known = row ?? run.agents.find((it) => it.id === id);
  const group = known && "group" in known ? run.groups[Number(known.group) - 1] : undefined;
  const kinds = columnsOf(run, table).find((it) => it.name === "kind")?.labels;
  const kind = group && !group.person ? group.kind : kinds?.[String(known?.kind)];
  return `${words(kind ?? "body")} ${id}`;
}

/**
 * @param {Run} run
 * @param {string} table
 * @param {Row} row
 * @returns {[string, string][]}
 */
export function describeRow(run, table, row) {
  return columnsOf(run, table)
    .filter(({ name, internal }) => !internal && name in row && name !== "outline")
    .filter(({ name }) => row[name] !== 0 || !REFERENCES.includes(name))
    .map((column) => [words(column.name), describeValue(run, table, column, row[column.name])]);
}

/**
 * @param {Run} run
 * @param {string} table
 * @param {ColumnInfo} column
 * @param {Row[string]} value
 */
function describeValue(run, table, column, value) {
  if (typeof value === "string") return value;
  if (typeof value !== "number") return `${describeList(value)} ${unit(column.unit)}`;
  const label = labelsOf(run, table, column)?.[value];
  if (label) return label;
  return column.type === "u32" ? `${value} ${column.unit}` : quantity(value, column.unit);
}

/**
 * Lists hold coordinates and ids, which three digits and commas would garble.
 * @param {number[]} values
 */
export function describeList(values) {
  const first = values
    .slice(0, LONGEST_LIST)
    .map((it) => (Math.abs(it) < 100 ? number(it) : Number(it.toFixed(1))));
  const more = values.length - first.length;
  return first.join(", ") + (more ? ` and ${more} more` : "");
}
