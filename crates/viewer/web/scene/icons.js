// The shapes of markers, which the legend shows too. Each is an SVG path in a box of 16 by 16, filled
// by the even-odd rule. Those that turn with a heading point up.

/** @param {number} radius */
const circle = (radius, x = 8, y = 8) =>
  `M${x} ${y - radius}a${radius} ${radius} 0 1 0 0 ${2 * radius}a${radius} ${radius} 0 1 0 0 ${-2 * radius}z`;
const SQUARE = "M1 1h14v14H1z";
const HOUSE = "M8 0l8 7h-2v8H2V7H0z";
const PLUS = "M6.5 3.5h3v3h3v3h-3v3h-3v-3h-3v-3h3z";

export const ICONS = {
  dot: circle(5.5),
  walker: "M8 0l4.4 5.2a5.4 5.4 0 1 1-8.8 0z",
  pointer: "M8 0l2.8 3.6H5.2z",
  hurt: "M8 1l7.5 13H.5z",
  buried: "M1 2h14v3h-3.5L15 8l-7 7-7-7 3.5-3H1z",
  dead: "M1 3.5L3.5 1 8 5.5 12.5 1 15 3.5 10.5 8l4.5 4.5-2.5 2.5L8 10.5 3.5 15 1 12.5 5.5 8z",
  carried: circle(7) + circle(3.5),
  sheltered: "M0 8.5L2.5 6 6 9.5 13.5 2 16 4.5l-10 10z",
  fireBrigade: `${circle(7.5)}M8.5 2.5c0 3 3 4 3 7a3.5 3.5 0 0 1-7 0c0-1.2.5-2 1.3-2.8l.7 1.5C6.5 6 7 4 8.5 2.5z`,
  ambulance: SQUARE + PLUS,
  police:
    "M8 0l7 2v6c0 4-3.5 6.5-7 8-3.5-1.5-7-4-7-8V2zM8 3.5l1.2 2.7 2.9.3-2.2 2 .6 2.8L8 9.9l-2.5 1.4.6-2.8-2.2-2 2.9-.3z",
  drone: `M8 5.5L10.5 8 8 10.5 5.5 8z${[3.6, 12.4].flatMap((x) => [3.6, 12.4].map((y) => circle(3.4, x, y) + circle(1.2, x, y))).join("")}`,
  centre: `${HOUSE}M6 8h4v5H6z`,
  object: "M3 3h10v10H3z",
  vehicle: "M5.5 0h5L12 2v14H4V2zM5.5 4v2.5h5V4z",
  animal: "M8 0l5.5 15L8 11.5 2.5 15z",
  fish: "M8 0c4 3.5 3.5 8 1 11.5l3 4.5H4l3-4.5C4.5 8 4 3.5 8 0z",
  refuge: `${HOUSE}M7 6h2v2.5h2.5v2H9V13H7v-2.5H4.5v-2H7z`,
  exit: `${SQUARE}M3.5 6.7H8V4l4.5 4L8 12V9.3H3.5z`,
  hydrant: "M5 4a3 3 0 0 1 6 0v2h3v3h-3v4h2v2H3v-2h2V9H2V6h3z",
  fuel: "M2 1h9v6h2V3h2v6h-4v6H2zM4 3v4h5V3z",
  tank: "M2 3c0-3.5 12-3.5 12 0v10c0 3.5-12 3.5-12 0zM4 5v2h8V5z",
  leak: "M8 0l8 8-8 8-8-8zM7 3.5V9h2V3.5zM7 10.3v2h2v-2z",
  valve: "M1 3l7 4 7-4v10L8 9l-7 4z",
  thing: "M8 1l7 7-7 7-7-7z",
  ring: circle(8) + circle(7.2),
  arrow: "M0 7h10L7.5 4 9 2.5 15 8l-6 5.5L7.5 12 10 9H0z",
};

/** @typedef {keyof typeof ICONS} Icon */

const NAMES = Object.keys(ICONS);
const SIDE = 64;
/** Round the box, for the outline. */
const MARGIN = 2;
/** A marker's side over that of its icon's box. */
export const SPRITE_SHARE = (16 + 2 * MARGIN) / 16;

/** @param {Icon} icon */
export function iconIndex(icon) {
  return NAMES.indexOf(icon);
}

/**
 * A sprite for each icon. Green covers it and its outline, and red only what is filled.
 * @returns {import("./gpu.js").Texture}
 */
export function drawSprites() {
  const canvas = new OffscreenCanvas(SIDE, SIDE * NAMES.length);
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (!pen) throw new Error("This browser cannot draw on a canvas.");
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.lineJoin = "round";
  pen.strokeStyle = "#0f0";
  const zoom = SIDE / (16 + 2 * MARGIN);
  for (const [index, outline] of Object.values(ICONS).entries()) {
    const path = new Path2D(outline);
    pen.setTransform(zoom, 0, 0, zoom, MARGIN * zoom, MARGIN * zoom + index * SIDE);
    pen.lineWidth = outline === ICONS.ring || outline === ICONS.pointer ? 1 : 2.8;
    pen.stroke(path);
    pen.fillStyle = "#0f0";
    if (outline !== ICONS.ring) pen.fill(path);
    pen.fillStyle = "#ff0";
    pen.fill(path, "evenodd");
  }
  const { buffer } = pen.getImageData(0, 0, canvas.width, canvas.height).data;
  return { data: new Uint8Array(buffer), form: "sprites", size: [SIDE, SIDE, NAMES.length] };
}
