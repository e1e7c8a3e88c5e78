// Starts the page.

import { fetchMap, fetchRun, fetchScenery } from "./client.js";
import { setUpAddress } from "./page/address.js";
import { setUpAgentList } from "./page/agent-list.js";
import { setUpAgentPanel } from "./page/agent-panel.js";
import { setUpCameraButtons } from "./page/camera-buttons.js";
import { setUpCharts } from "./page/charts.js";
import { setUpDisplay } from "./page/display.js";
import { part } from "./page/dom.js";
import { setUpHeader } from "./page/header.js";
import { setUpInspector } from "./page/inspector.js";
import { setUpKey } from "./page/key.js";
import { messageOf, notify, reportFailure } from "./page/notices.js";
import { setUpOverlay } from "./page/overlay.js";
import { setUpShortcuts } from "./page/shortcuts.js";
import { setUpTabs } from "./page/tabs.js";
import { setUpTransport } from "./page/transport.js";
import { Viewer } from "./page/viewer.js";
import { Scene } from "./scene/scene.js";

/** For tests and the console: `(await import("./main.js")).viewer`. */
export const viewer = await start().catch((error) => {
  part("state").hidden = true;
  notify("start", `The viewer cannot start. ${messageOf(error)}`);
});

async function start() {
  const [run, map] = await Promise.all([fetchRun(), fetchMap()]);
  const viewer = new Viewer(run, map, new Scene(part("scene", HTMLCanvasElement), run, map));
  listenToScene(viewer);
  setUpHeader(viewer);
  setUpTransport(viewer);
  setUpKey(viewer);
  setUpOverlay(viewer);
  setUpCameraButtons(viewer);
  setUpTabs(viewer);
  setUpCharts(viewer);
  setUpDisplay(viewer);
  setUpInspector(viewer);
  setUpAgentList(viewer);
  setUpAgentPanel(viewer);
  setUpShortcuts(viewer);
  setUpAddress(viewer);
  if (map.has_scenery) fetchScenery().then((it) => viewer.scene.setScenery(it), reportFailure);
  document.body.classList.add("started");
  return viewer;
}

/** @param {Viewer} viewer */
function listenToScene(viewer) {
  const { scene } = viewer;
  scene.addEventListener("pick", (event) => {
    const { picked, point } = /** @type {CustomEvent} */ (event).detail;
    viewer.select(picked, point);
    // Within an agent's view, a click shows what that agent knows of the other.
    if (viewer.agent === null) viewer.seeAs(viewer.pickedAgent?.id ?? null);
  });
  scene.addEventListener("lost", () =>
    notify("graphics", "The browser has reset its graphics. Reload if the scene does not return."),
  );
  scene.addEventListener("restored", () => notify("graphics", null));
}
