// The controls in the scene's corner: 3D or from above, the floor and the zoom.

/** @import { Viewer } from "./viewer.js" */
import { html, part } from "./dom.js";
import { floorName } from "./format.js";

const ZOOM = 1.6;

/** @param {Viewer} viewer */
export function setUpCameraButtons(viewer) {
  const { scene } = viewer;
  const floor = part("floor", HTMLSelectElement);
  const { levels } = scene.choices();
  floor.append(
    html("option", { value: "" }, "All floors"),
    ...levels.toReversed().map((level) => html("option", { value: level }, floorName(level))),
  );
  floor.hidden = levels.length < 2 && !viewer.map.roofs.indices.length;

  floor.onchange = () => viewer.setLook({ level: floor.value ? Number(floor.value) : null });
  part("in-3d").onclick = () => viewer.setLook({ above: false });
  part("from-above").onclick = () => viewer.setLook({ above: true });
  part("zoom-in").onclick = () => scene.zoom(ZOOM);
  part("zoom-out").onclick = () => scene.zoom(1 / ZOOM);
  part("fit").onclick = () => scene.frameAll();

  viewer.addEventListener("look", () => {
    const { above, level } = scene.look;
    part("in-3d").ariaPressed = String(!above);
    part("from-above").ariaPressed = String(above);
    floor.value = String(level ?? "");
  });
}

/**
 * Above the top floor comes the view of all.
 * @param {Viewer} viewer
 * @param {1 | -1} floors
 */
export function climb(viewer, floors) {
  const levels = [...viewer.scene.choices().levels, null];
  const level = levels[levels.indexOf(viewer.scene.look.level) + floors];
  if (level !== undefined) viewer.setLook({ level });
}
