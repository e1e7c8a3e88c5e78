// The key to the scene's shapes and colours.

/** @import { Legend } from "../scene/scene.js" */
/** @import { Viewer } from "./viewer.js" */
import { html, part, section, svg } from "./dom.js";
import { withUnit } from "./format.js";

const SQUARE = "M2 2h12v12H2z";

/** @param {Viewer} viewer */
export function setUpKey({ scene }) {
  const key = part("key", HTMLDetailsElement);
  const roomy = matchMedia("(width >= 1000px)");

  /** Where it would hide too much of the scene, it goes above the charts. */
  function place() {
    if (roomy.matches) part("labels").after(key);
    else part("overview").prepend(key);
    keepClear();
  }

  function keepClear() {
    const left = roomy.matches && key.open ? key.offsetLeft + key.offsetWidth : 0;
    const bar = part("camera").offsetTop + part("camera").offsetHeight;
    scene.setInsets({ top: bar, right: 0, bottom: bar, left });
  }

  function show() {
    part("legends").replaceChildren(...scene.legends().map(legend));
  }

  roomy.onchange = place;
  key.ontoggle = keepClear;
  scene.addEventListener("legend", show);
  place();
  show();
}

/** @param {Legend} legend */
function legend({ title, unit, entries = [], ramp }) {
  const lines = entries.map(({ label, colour, icon = SQUARE }) => {
    const shape = svg("path", { d: icon, fill: colour });
    return html("p", {}, svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, shape), label);
  });
  return section(withUnit(title, unit), ...(ramp ? rampWithTicks(ramp) : []), ...lines);
}

/** @param {NonNullable<Legend["ramp"]>} ramp */
function rampWithTicks({ colours, ticks }) {
  const bar = html("div", { class: "ramp" });
  bar.style.background = `linear-gradient(to right, ${colours.join()})`;
  const marks = ticks.map(({ at, label }) => {
    const mark = html("span", { class: "tick" }, label);
    mark.style.left = `${100 * at}%`;
    // Those at the ends stay within the bar.
    mark.style.translate = `${-100 * at}%`;
    return mark;
  });
  return [bar, html("div", { class: "ticks" }, ...marks)];
}
