// What moves with the picture: labels, north, the wind and the scale.

/** @import { Scene } from "../scene/scene.js" */
/** @import { Viewer } from "./viewer.js" */
import { html, part, setText } from "./dom.js";
import { quantity, roundDown } from "./format.js";

const LONGEST_SCALE_PX = 110;
const POINTS = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];

/** @param {Viewer} viewer */
export function setUpOverlay({ scene }) {
  scene.addEventListener("drawn", () => {
    showLabels(withoutOverlaps(scene.labels()));
    showBearings(scene.compass());
  });
}

/**
 * Earlier labels win, and notes always show. Sizes are estimated, since measuring would cost a layout in every picture.
 * @param {ReturnType<Scene["labels"]>} labels
 */
function withoutOverlaps(labels) {
  const lineHeight = Number.parseFloat(getComputedStyle(document.body).fontSize) * 1.15;
  /** @type {typeof labels} */
  const kept = [];
  for (const label of labels) {
    const isCovered = kept.some(({ text, x, y }) => {
      const reach = ((text.length + label.text.length + 4) * lineHeight) / 5.5;
      return Math.abs(y - label.y) < lineHeight && Math.abs(x - label.x) < reach;
    });
    if (!isCovered || label.kind === "note") kept.push(label);
  }
  return kept;
}

/** @param {ReturnType<Scene["labels"]>} labels */
function showLabels(labels) {
  const holder = part("labels");
  while (holder.children.length > labels.length) holder.lastChild?.remove();
  while (holder.children.length < labels.length) holder.append(html("span"));
  labels.forEach(({ text, x, y, colour }, index) => {
    const label = /** @type {HTMLElement} */ (holder.children[index]);
    setText(label, text);
    label.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px)`;
    label.style.borderColor = colour;
  });
}

/** @param {ReturnType<Scene["compass"]>} compass */
function showBearings({ north, metresPerPixel, wind }) {
  part("north-arrow", SVGElement).style.rotate = `${north}deg`;

  const metres = roundDown(LONGEST_SCALE_PX * metresPerPixel);
  part("scale").style.width = `${metres / metresPerPixel}px`;
  setText(part("scale"), metres < 1000 ? quantity(metres, "m") : quantity(metres / 1000, "km"));

  part("wind").hidden = !wind;
  if (!wind) return;
  part("wind-arrow", SVGElement).style.rotate = `${wind.towards}deg`;
  const from = POINTS.at(Math.round(wind.from / 45) % POINTS.length);
  setText(part("wind-text"), `Wind ${wind.speed.toFixed(1)} m/s from ${from}`);
}
