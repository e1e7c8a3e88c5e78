// How each area of the map looks now, as a list that shaders read.

import { anchorOf } from "./look.js";
import { colourValues, columnColour } from "./moment.js";
import { COLOURS, DAMAGE_STATES, FIRE_STATES, mix } from "./palette.js";
import { FIRST_AREA } from "./picking.js";
import { contentOf, knownRows, Memo, rowOf, valueAt } from "./tables.js";

/** @import {Area, Mesh} from "../client.js" */
/** @import {Moment} from "./moment.js" */
/** @import {Colour, Swatch} from "./palette.js" */

export const AREA_GLSL = `
struct Area {
  vec3 colour; float standing;
  vec3 floorColour; float light;
  float level; bool isRefuge; bool isStair; float storey;
  float fire; float damage; bool isNatural; bool isNotable;
};
uniform sampler2D uAreas;

Area areaAt(uint index) {
  int first = 4 * int(index);
  vec4 a = texelFetch(uAreas, cell(first), 0), b = texelFetch(uAreas, cell(first + 1), 0);
  vec4 c = texelFetch(uAreas, cell(first + 2), 0), d = texelFetch(uAreas, cell(first + 3), 0);
  // With one floor picked, those under it are dim.
  float light = b.w * (uLevel < 1e3 && c.x < uLevel ? 0.5 : 1.0);
  return Area(a.rgb, a.w, b.rgb, light, c.x, c.y > 0.0, c.z > 0.0, c.w, d.x, d.y, d.z > 0.0, d.w > 0.0);
}
`;

/** For the vertices of the map's meshes. */
export const MESH_GLSL = `${AREA_GLSL}
in vec3 aPosition;
in float aRise;
in uint aArea;
uniform float uNearer;

// What lies above the picked floor is cut away.
vec4 projectArea(Area area, vec3 point) {
  vPick = ${FIRST_AREA}u + aArea;
  return area.level > uLevel ? NOWHERE : project(point, uNearer * uMetresPerPixel);
}
`;

/** @param {Mesh} mesh */
export function meshDrawing({ positions, rises, areas, indices }) {
  return { attributes: { aPosition: positions, aRise: rises, aArea: areas }, indices };
}

/** Of what an agent does not see. */
const UNSEEN_LIGHT = 0.38;
const STOREY_M = 3;

/** The share of its height that a building keeps. @param {number} brokenness */
export function standingShare(brokenness) {
  return 1 - 0.72 * (Math.max(Math.min(brokenness, 100) - 30, 0) / 70) ** 1.5;
}

export class Areas {
  #memo = new Memo();

  /**
   * The list, and the states of buildings that occur in it.
   * @param {Moment} moment
   */
  at(moment) {
    const { frame, colouring, agent } = moment;
    const coloured = colouredTable(moment);
    const tables = [frame.tables.buildings, coloured && frame.tables[coloured.name]];
    const scale = coloured && [colouring?.scale, colouring?.scale.low, colouring?.scale.high];
    return this.#memo.get([agent, ...(scale ?? []), ...tables.flatMap(contentOf)], () =>
      describe(moment),
    );
  }
}

/** The table whose column colours areas, if one does. @param {Moment} moment */
function colouredTable({ run, colouring }) {
  const table = run.tables.find(({ name }) => name === colouring?.table);
  return table && (anchorOf(table) === "id" || anchorOf(table) === "area") ? table : undefined;
}

/** By the area's id. Of several rows in one area, the highest counts. @param {Moment} moment */
function columnColours(moment) {
  /** @type {Map<number, Colour | null | undefined>} */
  const colours = new Map();
  const info = colouredTable(moment);
  const values = info && colourValues(moment, info.name);
  if (!info || !values) return colours;
  const table = moment.frame.tables[info.name];
  const isById = anchorOf(info) === "id";
  for (const row of knownRows(table).sort((a, b) => values[a] - values[b])) {
    const id = isById ? table.ids[row] : valueAt(table, "area", row);
    colours.set(id, columnColour(moment, info.name, row));
  }
  return colours;
}

/** @param {Moment} moment */
function describe(moment) {
  const { site, frame, agent } = moment;
  const { buildings = { ids: new Uint32Array(), columns: {} } } = frame.tables;
  const given = columnColours(moment);
  /** @type {{id?: unknown}[] | undefined} */
  const seenAreas = agent ? (agent.seen.areas ?? []) : undefined;
  const seen = seenAreas && new Set(seenAreas.map(({ id }) => id));
  const data = new Float32Array(16 * site.map.areas.length);
  /** @type {Set<Swatch>} */
  const states = new Set();
  /** @type {{index: number, fieryness: number}[]} */
  const burning = [];
  /** Changes when shadows do. */
  const shapes = new Float32Array(site.map.areas.length);
  for (const [index, area] of site.map.areas.entries()) {
    const row = area.kind === "building" ? rowOf(buildings.ids, area.id) : -1;
    const fieryness = Math.max(valueAt(buildings, "fieryness", row), 0);
    const brokenness = Math.max(valueAt(buildings, "brokenness", row), 0);
    const state = FIRE_STATES[fieryness] ?? DAMAGE_STATES.find((it) => brokenness >= it.least);
    const isBurning = fieryness >= 1 && fieryness <= 3;
    const standing = standingShare(brokenness);
    if (state) states.add(state);
    if (isBurning) burning.push({ index, fieryness });

    const own = given.get(area.id);
    const special = own ?? state?.colour ?? (area.refuge ? COLOURS.refuge : null);
    const floor = floorColour(area);
    const at = 16 * index;
    data.set(special ?? plainColour(area), at);
    data[at + 3] = standing;
    shapes[index] = standing;
    data.set(
      own ?? (special ? mix(floor, special, state && !fieryness ? 0.2 : 0.55) : floor),
      at + 4,
    );
    data[at + 7] = !seen || seen.has(area.id) ? 1 : UNSEEN_LIGHT;
    data[at + 8] = area.level;
    data[at + 9] = Number(area.refuge);
    data[at + 10] = Number(area.kind === "stair");
    data[at + 11] = area.floors > 0 ? Math.max(area.height / area.floors, 2) : STOREY_M;
    data[at + 12] = Number(isBurning);
    data[at + 13] = brokenness / 100;
    data[at + 14] = Number(!special && isOpenCountry(area, site));
    data[at + 15] = Number(special !== null);
  }
  return { list: /** @type {const} */ ({ data, form: "list4" }), states, burning, shapes };
}

/**
 * @param {Area} area
 * @param {import("./site.js").Site} site
 */
function isOpenCountry({ kind, level, area_m2 }, { map, radius }) {
  // Bare terrain is imported as one great road.
  const isOpen = kind === "ground" || (kind === "road" && area_m2 > radius ** 2 / 2);
  return map.relief !== null && level === 0 && isOpen;
}

/** Neighbours differ a little, so that a block does not read as one building. @param {Area} area */
function plainColour({ kind, id }) {
  if (kind !== "building") return COLOURS.wall;
  return mix(COLOURS.building, COLOURS.white, 0.2 * ((id * 0.618034) % 1));
}

/** @param {Area} area */
function floorColour({ kind }) {
  return kind === "building" ? COLOURS.room : kind === "water" ? COLOURS.bed : COLOURS[kind];
}
