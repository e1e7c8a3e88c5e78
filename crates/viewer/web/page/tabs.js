// Shows one panel at a time.

/** @import { Viewer } from "./viewer.js" */
import { part } from "./dom.js";

/** @type {Record<string, number | undefined>} */
const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

const tabs = [...part("tabs").querySelectorAll("button")];

/** @param {HTMLElement} tab */
const panelOf = (tab) => tab.getAttribute("aria-controls") ?? "";

/** @param {Viewer} viewer */
export function setUpTabs(viewer) {
  tabs.forEach((tab, index) => {
    // So that keys can scroll it.
    part(panelOf(tab)).tabIndex = 0;
    tab.onclick = () => openPanel(panelOf(tab));
    tab.onkeydown = ({ key }) => {
      const places = ARROWS[key];
      const next = places && tabs.at((index + places) % tabs.length);
      if (!next) return;
      next.focus();
      next.click();
    };
  });
  viewer.addEventListener("selection", () => {
    if (viewer.pickedAgent?.id === viewer.agent) openPanel("agents");
    else if (viewer.picked || viewer.point) openPanel("inspect");
  });
  viewer.addEventListener("agent", () => viewer.agent !== null && openPanel("agents"));
  openPanel("overview");
}

/** @param {string} id */
function openPanel(id) {
  for (const tab of tabs) {
    const isOpen = panelOf(tab) === id;
    tab.ariaSelected = String(isOpen);
    tab.tabIndex = isOpen ? 0 : -1;
    part(panelOf(tab)).hidden = !isOpen;
  }
}
