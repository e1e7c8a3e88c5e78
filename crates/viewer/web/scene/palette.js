// The scene's colours. Those that carry meaning are Okabe and Ito's or differ in lightness, so that
// colour-blind people can tell them apart.

/** @typedef {number[]} Colour Red, green and blue, from 0 to 1. */

/** @param {string} code As "#rrggbb". @returns {Colour} */
export function rgb(code) {
  return [1, 3, 5].map((start) => Number.parseInt(code.slice(start, start + 2), 16) / 255);
}

/** @param {Colour} colour */
export function css(colour) {
  const digits = colour.map((part) => Math.round(255 * part).toString(16));
  return `#${digits.map((pair) => pair.padStart(2, "0")).join("")}`;
}

/**
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} share
 */
export function mix(from, to, share) {
  return from.map((part, index) => part + (to[index] - part) * share);
}

export const COLOURS = {
  background: rgb("#10151c"),
  backdrop: rgb("#222b37"),
  ground: rgb("#46515f"),
  road: rgb("#586272"),
  room: rgb("#66707e"),
  stair: rgb("#8791a0"),
  lowland: rgb("#4a5f58"),
  highland: rgb("#76806f"),
  rock: rgb("#8a8378"),
  water: rgb("#1c6a96"),
  bed: rgb("#123a55"),
  wall: rgb("#b4bcc7"),
  building: rgb("#939dab"),
  safe: rgb("#009e73"),
  refuge: rgb("#3ccfa3"),
  rubble: rgb("#87684a"),
  door: rgb("#d55e00"),
  falling: rgb("#f2e6c9"),
  caveIn: rgb("#3a2a1e"),
  tank: rgb("#e8edf2"),
  thinSmoke: rgb("#c9ccd2"),
  thickSmoke: rgb("#5a585c"),
  traces: rgb("#8fa08a"),
  wind: rgb("#dfeaf5"),
  noValue: rgb("#6d7178"),
  ink: rgb("#14181e"),
  white: rgb("#ffffff"),
  sky: rgb("#56b4e9"),
  blue: rgb("#0072b2"),
  yellow: rgb("#f0e442"),
  orange: rgb("#e69f00"),
  vermilion: rgb("#d55e00"),
  pink: rgb("#cc79a7"),
};

/** @param {string} codes */
const colours = (codes) => codes.split(" ").map(rgb);

/** From low to high. */
export const RAMPS = {
  quantity: colours("#55309a #3b62a3 #21918c #5ec962 #fde725"),
  earth: colours("#b8a993 #8c765c #624a33 #38271b"),
  /** Layers take these in turn. */
  layers: [
    colours("#5b3a9e #b45fc4 #f59ac8 #ffeaf2"),
    colours("#55601a #9aa51f #e0dc3c #fffbc9"),
    colours("#11606b #1fa5a8 #7fe0d6 #e6fffb"),
    colours("#7a2f12 #d55e00 #f7a860 #ffecd6"),
  ],
};

/** A gas's three threat levels, ascending. */
export const THREATS = colours("#f0e442 #e68a00 #c935d6");

export const CATEGORIES = colours(
  "#9aa3ad #56b4e9 #e69f00 #ffffff #0072b2 #f0e442 #cc79a7 #009e73 #d55e00 #5b3a9e #b8f0dc #6b4a1e",
);

/** @typedef {{label: string, colour: Colour}} Swatch */

/** By `fieryness`; null leaves a building its colour. @type {(Swatch | null)[]} */
export const FIRE_STATES = (() => {
  const putOut = { label: "Fire put out", colour: rgb("#3d6fb0") };
  return [
    null,
    { label: "Catching fire", colour: rgb("#ffd24a") },
    { label: "Burning", colour: rgb("#f08a1c") },
    { label: "Burning down", colour: rgb("#b8350f") },
    { label: "Wetted", colour: rgb("#86b8e8") },
    putOut,
    putOut,
    putOut,
    { label: "Burnt out", colour: rgb("#232226") },
  ];
})();

/** With the least `brokenness` of each, descending. */
export const DAMAGE_STATES = [
  { least: 75, label: "Collapsed", colour: rgb("#575046") },
  { least: 40, label: "Badly damaged", colour: rgb("#7a7367") },
  { least: 1, label: "Cracked", colour: rgb("#989793") },
];
