// What each kind and group of bodies looks like, and each state that a body can be in.

import { capitalised } from "./look.js";
import { COLOURS, rgb } from "./palette.js";

/** @import {Group, Run} from "../client.js" */
/** @import {Icon} from "./icons.js" */
/** @import {Colour} from "./palette.js" */

/**
 * @typedef {object} Role
 * @property {string} label
 * @property {Colour} colour
 * @property {Icon} icon
 * @property {import("./figures.js").Shape | null} shape
 * @property {number[]} size Its width, depth and height.
 * @property {"person" | "agent" | "thing"} rank
 */

/** The values of `bodies.status`. */
export const STATUS = { waiting: 1, evacuated: 3, carried: 4 };
/** Below this a person counts as hurt. Full health is 10,000. */
export const HURT_BELOW = 9900;

/** @type {Record<string, {label: string, colour: Colour, icon: Icon}>} */
export const STATES = {
  hurt: { label: "Hurt", colour: COLOURS.yellow, icon: "hurt" },
  buried: { label: "Buried", colour: COLOURS.orange, icon: "buried" },
  carried: { label: "Carried", colour: COLOURS.pink, icon: "carried" },
  dead: { label: "Dead", colour: COLOURS.ink, icon: "dead" },
  sheltered: { label: "In a refuge", colour: rgb("#b8f0dc"), icon: "sheltered" },
};

const ADULT = [0.5, 0.3, 1.7];
const { sky, blue, vermilion, white, pink } = COLOURS;
const ANIMAL_COLOURS = ["#ffb347", "#eaf6ff", "#f59ac8"].map(rgb);

/** @type {(label: string, colour: Colour, icon: Icon, shape: Role["shape"], size?: number[]) => Role} */
const agent = (label, colour, icon, shape, size = ADULT) => ({
  label,
  colour,
  icon,
  shape,
  size,
  rank: "agent",
});

/** @type {Role} */
const PERSON = {
  label: "Person",
  colour: sky,
  icon: "walker",
  shape: "person",
  size: ADULT,
  rank: "person",
};
/** @type {Role} */
const OBJECT = {
  label: "Object",
  colour: rgb("#b08d62"),
  icon: "object",
  shape: "furniture",
  size: [0.6, 0.6, 0.75],
  rank: "thing",
};
/** @type {Role} */
const VEHICLE = {
  ...OBJECT,
  label: "Vehicle",
  colour: rgb("#e9e2cf"),
  icon: "vehicle",
  shape: "vehicle",
  size: [1.7, 4.2, 1.5],
};
/** @type {Role} */
const ANIMAL = {
  ...OBJECT,
  label: "Animal",
  colour: ANIMAL_COLOURS[0],
  icon: "animal",
  shape: "animal",
};

/** By `bodies.kind`. */
const KINDS = [
  OBJECT,
  PERSON,
  agent("Fire brigade", vermilion, "fireBrigade", "person"),
  agent("Ambulance", white, "ambulance", "person"),
  agent("Police", blue, "police", "person"),
  agent("Drone", pink, "drone", "drone", [1.2, 1.2, 0.25]),
  agent("Fire station", vermilion, "centre", null),
  agent("Ambulance centre", white, "centre", null),
  agent("Police office", blue, "centre", null),
  OBJECT,
  VEHICLE,
  ANIMAL,
];

export const ROLE_GLSL = `
int roleIndex(float kind, float group) {
  return int(group > 0.0 ? ${KINDS.length - 1}.0 + group : kind < ${KINDS.length}.0 ? kind : 0.0);
}`;

/**
 * A body's place in `rolesOf`.
 * @param {number} kind
 * @param {number} group
 */
export function roleIndex(kind, group) {
  return group > 0 ? KINDS.length - 1 + group : kind < KINDS.length ? kind : 0;
}

/** Those of the kinds, and then those of the run's groups. @param {Run} run */
export function rolesOf({ groups }) {
  const herds = groups.filter(
    ({ person, moves }) => !person && (moves === "swims" || moves === "walks"),
  );
  return [...KINDS, ...groups.map((group) => groupRole(group, herds.indexOf(group)))];
}

/**
 * @param {Group} group
 * @param {number} herd Its place among the groups of animals.
 * @returns {Role}
 */
function groupRole({ name, kind, person, moves, size }, herd) {
  const label = capitalised(kind);
  const [width, depth, height] = size;
  if (person && moves === "swims")
    return { ...PERSON, label, shape: "diver", size: [width, height, depth] };
  if (moves === "drives") return { ...VEHICLE, label, size, rank: person ? "person" : "thing" };
  if (person) return { ...PERSON, size };
  if (moves === "never") return { ...OBJECT, label, size };
  const colour = ANIMAL_COLOURS[herd % ANIMAL_COLOURS.length];
  const animal = { ...ANIMAL, label: name ? `${label} (${name})` : label, colour, size };
  return moves === "swims" ? { ...animal, icon: "fish", shape: "fish" } : animal;
}

/**
 * A body is a figure until a pixel spans this many metres, and a marker from further away.
 * @param {Role} role
 * @param {boolean} isAbove
 */
export function figureLimit({ shape, size: [width, depth, height] }, isAbove) {
  if (shape === null) return 0;
  if (shape === "fish" || shape === "diver") return depth / 2.5;
  return Math.max(width / 7, depth / 9, isAbove ? 0 : height / 18);
}

/**
 * The states that anybody may be in, from each column's least and greatest value where those can tell.
 * @param {import("./moment.js").Moment} moment
 */
export function bodyStates({ frame, site }) {
  if (!frame.tables.bodies?.ids.length) return [];
  const { hit_points, damage, buriedness, status } = frame.tables.bodies.columns;
  return [
    (hit_points?.min < HURT_BELOW || damage?.max > 0) && STATES.hurt,
    hit_points?.min <= 0 && STATES.dead,
    buriedness?.max > 0 && STATES.buried,
    status?.values.includes(STATUS.carried) && STATES.carried,
    site.hasRefuge && status?.values.includes(STATUS.evacuated) && STATES.sheltered,
  ].filter(Boolean);
}
