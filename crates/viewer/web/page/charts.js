// Curves of the tally over time. A click on one seeks.

/** @import { SeriesName } from "../client.js" */
/** @import { Viewer } from "./viewer.js" */
import { hint, html, part, svg } from "./dom.js";
import { clock, number, roundDown } from "./format.js";
import { atMostEvery } from "./pacing.js";

/** @typedef {{name: SeriesName, colour: string, dashes?: string, label: string}} Curve */
/** @typedef {{title: string, curves: Curve[], top: SeriesName}} Chart `top` sets the axis. */

/** @type {Chart[]} */
const CHARTS = [
  { title: "Score", top: "score", curves: [{ name: "score", colour: "#e8edf2", label: "" }] },
  {
    title: "Survivors",
    top: "total",
    curves: [
      { name: "alive", colour: "#56b4e9", label: "━ alive" },
      { name: "buried", colour: "#e69f00", dashes: "4 3", label: "╍ buried" },
    ],
  },
  {
    title: "Evacuation",
    top: "total",
    curves: [{ name: "evacuated", colour: "#2fc79b", label: "━ at an exit or a refuge" }],
  },
];
const BOX = { width: 272, height: 120, left: 46, right: 270, top: 8, bottom: 104 };
const REDRAW_MS = 250;

/** @param {Viewer} viewer */
export function setUpCharts({ course, player, run }) {
  const holder = part("charts");
  /** @param {number} cycle */
  const xOf = (cycle) => BOX.left + ((BOX.right - BOX.left) * cycle) / (course.span || 1);

  const charts = CHARTS.map((chart) => {
    const [caption, plot] = [html("figcaption"), svg("g")];
    const cursor = svg("path", { class: "cursor" });
    const viewBox = `0 0 ${BOX.width} ${BOX.height}`;
    const picture = svg("svg", { viewBox, role: "img" }, plot, cursor);
    picture.onclick = (event) => {
      const { left, width } = picture.getBoundingClientRect();
      const x = ((event.clientX - left) / width) * BOX.width;
      player.seek(Math.round(((x - BOX.left) / (BOX.right - BOX.left)) * course.span));
    };
    holder.append(html("figure", { class: "chart" }, caption, picture));
    return { ...chart, caption, picture, plot, cursor };
  });

  function draw() {
    if (course.isUnpeopled) {
      return holder.replaceChildren(hint("This run has no civilians, and so no score."));
    }
    for (const { title, curves, top, caption, picture, plot } of charts) {
      const most = highest(course.series(top)) || 1;
      const shown = curves.filter((it, index) => !index || highest(course.series(it.name)) > 0);
      const range = rangeOf(most, lowest(shown.flatMap((it) => course.series(it.name))));
      caption.replaceChildren(html("b", {}, title), ...shown.map(keyTo));
      plot.replaceChildren(
        ...axes(range, course.span * run.cycle_s),
        ...shown.map((curve) => line(curve, course.series(curve.name), range, xOf)),
      );
      const values = course.series(curves[0].name);
      const [first, last] = [values[0] ?? values[1] ?? 0, values.at(-1) ?? 0].map(number);
      picture.ariaLabel = `${title}: from ${first} to ${last}`;
    }
    moveCursors();
  }

  function moveCursors() {
    const path = `M${xOf(player.cycle).toFixed(1)} ${BOX.top - 4}V${BOX.bottom + 3}`;
    for (const { cursor } of charts) cursor.setAttribute("d", path);
  }

  course.addEventListener("change", atMostEvery(REDRAW_MS, draw));
  player.addEventListener("moment", moveCursors);
}

/** @param {number[]} values */
function highest(values) {
  return values.reduce((most, value) => Math.max(most, value), 0);
}

/** @param {number[]} values */
function lowest(values) {
  return values.reduce((least, value) => Math.min(least, value), Infinity);
}

/**
 * The axis leaves zero out if the curves keep well above it, where ten deaths in a thousand would
 * not show.
 * @param {number} most
 * @param {number} least
 */
function rangeOf(most, least) {
  const step = roundDown(Math.max(most - least, most / 100, 1));
  const floor = Math.ceil(least / step - 1) * step;
  return [least > most / 2 && least <= most ? floor : 0, most];
}

/** @param {Curve} curve */
function keyTo({ label, colour }) {
  const key = html("span", { class: "hint" }, label);
  key.style.color = colour;
  return key;
}

/**
 * @param {number[]} range
 * @param {number} lengthS
 */
function axes([least, most], lengthS) {
  /** @param {number} value */
  const brief = (value) => (value < 1e5 ? number(value) : `${number(value / 1e3)}k`);
  const { left, right, top, bottom } = BOX;
  const lines = [top, (top + bottom) / 2, bottom].map((y) => `M${left} ${y}H${right}`);
  /** @type {[string, number, number, string][]} */
  const labels = [
    [brief(most), left - 4, top + 4, "end"],
    [brief(least), left - 4, bottom + 3, "end"],
    [clock(0), left, bottom + 14, "start"],
    [clock(lengthS / 2), (left + right) / 2, bottom + 14, "middle"],
    [clock(lengthS), right, bottom + 14, "end"],
  ];
  return [
    svg("path", { class: "grid", d: lines.join("") }),
    ...labels.map(([text, x, y, anchor]) => svg("text", { x, y, "text-anchor": anchor }, text)),
  ];
}

/**
 * @param {Curve} curve
 * @param {number[]} values By cycle.
 * @param {number[]} range
 * @param {(cycle: number) => number} xOf
 */
function line({ colour, dashes = "none" }, values, [least, most], xOf) {
  const stride = Math.ceil(values.length / BOX.width);
  const points = [];
  // From the end, so that the newest value is always among them.
  for (let cycle = values.length - 1; cycle in values; cycle -= stride) {
    const y = BOX.bottom - ((BOX.bottom - BOX.top) * (values[cycle] - least)) / (most - least);
    points.push(`${points.length ? "L" : "M"}${xOf(cycle).toFixed(1)} ${y.toFixed(1)}`);
  }
  return svg("path", { d: points.join(""), stroke: colour, "stroke-dasharray": dashes });
}
