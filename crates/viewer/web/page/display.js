// The panel that chooses what is drawn, and what colours it.

/** @import { Viewer } from "./viewer.js" */
import { html, part } from "./dom.js";
import { withUnit, words } from "./format.js";

/** @param {Viewer} viewer */
export function setUpDisplay(viewer) {
  const { layers, parts } = viewer.scene.choices();
  const layerLabels = layers.map((it) => ({
    key: it.name,
    label: withUnit(words(it.name), it.unit),
  }));
  part("display").append(
    colourChooser(viewer),
    switches(viewer, "Layers", "layers", layerLabels),
    switches(viewer, "Things", "hidden", parts),
  );
}

/** @param {Viewer} viewer */
function colourChooser(viewer) {
  const { colours } = viewer.scene.choices();
  const groups = [...new Set(colours.map((it) => it.table))].map((table) => {
    const options = colours
      .filter((it) => it.table === table)
      .map((it) => html("option", { value: it.key }, withUnit(words(it.column), it.unit)));
    return html("optgroup", { label: words(table) }, ...options);
  });
  const select = html("select", {}, html("option", { value: "" }, "Kind and state"), ...groups);
  select.onchange = () => viewer.setLook({ colour: select.value || null });
  viewer.addEventListener("look", () => {
    select.value = viewer.scene.look.colour ?? "";
  });
  return html("label", { class: "field" }, "Colour by", select);
}

/**
 * @param {Viewer} viewer
 * @param {string} title
 * @param {"layers" | "hidden"} list The look lists the layers that are on, and the things that are off.
 * @param {{key: string, label: string}[]} choices
 */
function switches(viewer, title, list, choices) {
  const listsThoseOn = list === "layers";
  const lines = choices.map(({ key, label }) => {
    const box = html("input", { type: "checkbox" });
    box.onchange = () => {
      const others = viewer.scene.look[list].filter((it) => it !== key);
      viewer.setLook({ [list]: box.checked === listsThoseOn ? [...others, key] : others });
    };
    viewer.addEventListener("look", () => {
      box.checked = viewer.scene.look[list].includes(key) === listsThoseOn;
    });
    return html("label", {}, box, label);
  });
  const group = html("fieldset", {}, html("legend", {}, title), ...lines);
  group.hidden = !choices.length;
  return group;
}
