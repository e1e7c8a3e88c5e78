// What the user can choose to see, and what each frame must hold for that.

/** @import {ColumnInfo, MapData, Run, TableInfo, Wanted} from "../client.js" */

/**
 * @typedef {object} Look
 * @property {string | null} colour As "table.column": it colours that table's things.
 * @property {string[]} layers Those that are drawn.
 * @property {number | null} level The one floor that is shown, or null for all.
 * @property {string[]} hidden The keys of the parts that are switched off.
 * @property {boolean} above From above, and not in 3D.
 */

export const PARTS = {
  roofs: "Roofs and walls",
  scenery: "Imported mesh",
  zones: "Threat zones",
  wind: "Wind",
  signs: "Signs and names",
  shadows: "Shadows",
};

/** The columns that the scene draws in a way of its own. @type {Record<string, string[]>} */
const DRAWN = {
  bodies: "kind group status position z area velocity hit_points damage buriedness".split(" "),
  buildings: ["fieryness", "brokenness"],
  refuges: [],
  obstacles: ["outline", "position", "area", "rubble", "from_s", "until_s"],
  falling: ["position", "size", "z", "height", "from_s", "area"],
  fronts: ["outline", "level", "origin", "direction", "speed", "from_s", "until_s"],
  vessels: ["position", "area", "valve", "substance", "state"],
};
/** Any other table is placed by these. */
const PLACING = ["outline", "position", "z", "area"];
/** More would slow each frame, and a crowd that large is seen from too far for it to matter. */
const MOST_TRACK_VALUES = 1e6;
/** A map is an interior if one building takes this share of it. */
const INTERIOR_SHARE = 0.4;

/**
 * What places a table's rows in the scene: null if nothing does.
 * @param {TableInfo} table
 */
export function anchorOf({ name, columns }) {
  /** @type {(wanted: string, fits: (width: number) => boolean) => boolean} */
  const has = (wanted, fits) => columns.some((it) => it.name === wanted && fits(it.width));
  if (name === "buildings" || name === "refuges") return "id";
  if (has("outline", (width) => width === 0)) return "outline";
  if (has("position", (width) => width === 2 || width === 3)) return "position";
  return has("area", (width) => width === 1) ? "area" : null;
}

/** The tables with shapes or positions that the scene knows nothing else of. @param {Run} run */
export function otherTables(run) {
  const isShown = (/** @type {TableInfo} */ table) =>
    anchorOf(table) === "outline" || anchorOf(table) === "position";
  return run.tables.filter((table) => !Object.hasOwn(DRAWN, table.name) && isShown(table));
}

/** Whether anything in the run drifts with the wind. @param {Run} run */
export function hasAir(run) {
  return run.layers.some(({ role }) => role === "gas" || role === "smoke");
}

/**
 * @param {Run} run
 * @param {MapData} map
 */
export function choicesOf(run, map) {
  const offered = {
    roofs: map.roofs.indices.length > 0,
    scenery: map.has_scenery,
    zones: run.layers.some((layer) => layer.threats.length > 0),
    wind: hasAir(run),
  };
  const parts = Object.entries(PARTS)
    .filter(([key]) => Object.entries(offered).every(([it, exists]) => it !== key || exists))
    .concat(otherTables(run).map(({ name }) => [`table.${name}`, capitalised(name)]));
  return {
    colours: run.tables
      .filter(anchorOf)
      .flatMap(({ name: table, columns }) =>
        columns
          .filter((it) => !it.internal)
          .map(({ name, unit }) => ({ key: `${table}.${name}`, table, column: name, unit })),
      ),
    layers: run.layers.filter((it) => !it.internal).map(({ name, unit }) => ({ name, unit })),
    levels: map.levels,
    parts: parts.map(([key, label]) => ({ key, label })),
  };
}

/** @typedef {ReturnType<typeof choicesOf>} Choices */

/**
 * @param {Run} run
 * @param {MapData} map
 * @returns {Look}
 */
export function firstLook(run, map) {
  const whole_m2 = map.areas.reduce((sum, area) => sum + area.area_m2, 0);
  const isInterior = map.areas.some(
    (area) => area.kind === "building" && area.area_m2 > INTERIOR_SHARE * whole_m2,
  );
  // A team's trails would hide where gas and smoke are.
  const isWanted = (/** @type {import("../client.js").LayerInfo} */ { name, role, internal }) =>
    !internal && !name.endsWith(".peak") && !(role === "pheromone" && hasAir(run));
  const layers = run.layers.filter(isWanted).map((it) => it.name);
  return { colour: null, layers, level: null, hidden: isInterior ? ["roofs"] : [], above: false };
}

/**
 * Without what this run does not offer.
 * @param {Look} look
 * @param {Choices} choices
 * @returns {Look}
 */
export function allowedLook({ colour, layers, level, hidden, above }, choices) {
  return {
    colour: choices.colours.find((it) => it.key === colour)?.key ?? null,
    layers: choices.layers.map((it) => it.name).filter((name) => layers.includes(name)),
    level: choices.levels.find((it) => it === level) ?? null,
    hidden: choices.parts.map((it) => it.key).filter((key) => hidden.includes(key)),
    above: Boolean(above),
  };
}

/**
 * @param {Run} run
 * @param {string[]} layers
 * @param {import("./moment.js").Colouring | null} colouring
 * @param {number} tracks How many bodies have one; Infinity to leave them out.
 * @returns {Wanted}
 */
export function wantedFor(run, layers, colouring, tracks) {
  const tables = run.tables.filter(anchorOf).map(({ name, columns }) => {
    const drawn = Object.hasOwn(DRAWN, name) ? DRAWN[name] : PLACING;
    const isWanted = (/** @type {ColumnInfo} */ column) =>
      drawn.includes(column.name) ||
      (colouring?.table === name && colouring.column === column.name) ||
      (name === "bodies" && column.name === "track" && tracks * column.width < MOST_TRACK_VALUES);
    return [name, columns.filter(isWanted).map((column) => column.name)];
  });
  return { tables: Object.fromEntries(tables), layers };
}

/**
 * What a column's values mean, if they are names and no quantities.
 * @param {Run} run
 * @param {string} table
 * @param {ColumnInfo} column
 * @returns {Record<string, string> | null}
 */
export function labelsOf(run, table, { name, labels }) {
  if (table !== "bodies" || (name !== "team" && name !== "group")) return labels;
  const groups = run.groups.map((group, index) => group.name ?? `group ${index + 1}`);
  return Object.fromEntries(["none", ...(name === "team" ? run.teams : groups)].entries());
}

/** @param {string} name */
export function capitalised(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll(/[_-]/g, " ");
}
