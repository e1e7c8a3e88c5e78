// The keys, and the help that lists them. The scene has its own for the camera.

/** @import { Viewer } from "./viewer.js" */
import { nextAgent } from "./agent-list.js";
import { climb } from "./camera-buttons.js";
import { facts, part } from "./dom.js";

/** @typedef {{does: string, named: string, keys: Record<string, () => void>}} Shortcut */

/** @param {Viewer} viewer */
export function setUpShortcuts(viewer) {
  const { player, scene } = viewer;
  const help = part("help", HTMLDialogElement);
  /** @param {1 | -1} places */
  const shift = (places) =>
    player.setSpeed(player.speeds[player.speeds.indexOf(player.speed) + places]);

  /** @type {Shortcut[]} */
  const shortcuts = [
    { does: "Play or pause", named: "Space", keys: { " ": () => player.toggle() } },
    {
      does: "One cycle back or on",
      named: ", and .",
      keys: { ",": () => player.step(-1), ".": () => player.step(1) },
    },
    {
      does: "Slower or faster",
      named: "[ and ]",
      keys: { "[": () => shift(-1), "]": () => shift(1) },
    },
    {
      does: "First or newest cycle",
      named: "0 and N",
      keys: { 0: () => player.seek(0), n: () => player.follow() },
    },
    {
      does: "3D or from above",
      named: "V",
      keys: { v: () => viewer.setLook({ above: !scene.look.above }) },
    },
    {
      does: "A floor up or down",
      named: "Page Up and Page Down",
      keys: { PageUp: () => climb(viewer, 1), PageDown: () => climb(viewer, -1) },
    },
    {
      does: "Next or previous agent",
      named: "A and Shift+A",
      keys: { a: () => nextAgent(viewer, 1), A: () => nextAgent(viewer, -1) },
    },
    {
      does: "Show all, or deselect",
      named: "Esc",
      keys: { Escape: () => (viewer.agent === null ? viewer.select(null) : viewer.seeAs(null)) },
    },
    { does: "This help", named: "?", keys: { "?": () => help.showModal() } },
  ];

  part("shortcuts").replaceWith(facts(shortcuts.map(({ does, named }) => [does, named])));
  part("help-button").onclick = () => help.showModal();
  document.onkeydown = (event) => {
    const action = shortcuts.find(({ keys }) => Object.hasOwn(keys, event.key))?.keys[event.key];
    if (!action || help.open || belongsElsewhere(event)) return;
    event.preventDefault();
    action();
  };
}

/**
 * Whether the key is the browser's, or that of the control with the focus.
 * @param {KeyboardEvent} event
 */
function belongsElsewhere(event) {
  const { target, key } = event;
  // Some keyboards need AltGr for brackets, and it counts as Ctrl and Alt.
  if (event.metaKey || event.ctrlKey !== event.altKey) return true;
  if (!(target instanceof Element) || key === "Escape") return false;
  if (key === " ") return target.matches("button, select, summary, [type=checkbox]");
  return target.matches(key.startsWith("Page") ? "select, input, [role=tabpanel]" : "select");
}
