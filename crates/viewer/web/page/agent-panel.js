// What an agent perceived and heard, what it commanded, and what came of that.

/** @import { AgentView, Heard, Order, Run } from "../client.js" */
/** @import { Viewer } from "./viewer.js" */
import { facts, hint, html, part, section } from "./dom.js";
import { quantity, words } from "./format.js";
import { atMostEvery } from "./pacing.js";
import { describeList, describeRow, nameOf } from "./rows.js";

const REFRESH_MS = 150;
const MOST_ENTRIES = 50;
const TONES = { done: "good", partial: "warning", refused: "bad" };

/** @param {Viewer} viewer */
export function setUpAgentPanel({ run, player }) {
  const invitation = hint(
    run.agents.length
      ? "Choose an agent here, or click one in the scene, to see only what it perceived and " +
          "heard, its commands and its notes."
      : "This run has no agents.",
  );
  const show = () => {
    const view = player.moment?.agent;
    part("agent-facts").replaceChildren(...(view ? describe(run, view) : [invitation]));
  };
  player.addEventListener("moment", atMostEvery(REFRESH_MS, show));
}

/**
 * @param {Run} run
 * @param {AgentView} view
 */
function describe(run, view) {
  const notes = view.drawings.filter((it) => it.shape === "note");
  return [
    ...(view.aware ? [] : [hint("It is dead or has left, and perceives only itself.")]),
    ...(notes.length ? [list("Notes", notes, (note) => [note.text], "")] : []),
    section("Sees and smells", senses(view)),
    list(
      `Commands for the next cycle, ${view.cycle + 1}`,
      view.commands ?? [],
      order,
      view.commands ? "None." : "That cycle has not run.",
    ),
    list(`Commands of this cycle, ${view.cycle}`, view.last_commands, order, "None."),
    list("Hears", view.heard, (heard) => message(run, heard), "Nothing."),
    section("Knows of itself", facts(describeRow(run, "bodies", view.own))),
  ];
}

/**
 * @template Item
 * @param {string} title
 * @param {Item[]} items
 * @param {(item: Item) => (Node | string)[]} describeItem
 * @param {string} ifNone
 */
function list(title, items, describeItem, ifNone) {
  const entries = items
    .slice(0, MOST_ENTRIES)
    .map((item) => html("div", { class: "entry" }, ...describeItem(item)));
  const more = items.length - entries.length;
  const ending = items.length ? more && `And ${more} more.` : ifNone;
  return section(title, ...entries, ...(ending ? [hint(ending)] : []));
}

/** @param {Order} order */
function order({ name, arguments: given, status, reason }) {
  const details = Object.entries(given).map(
    ([key, value]) => `${key}: ${typeof value === "string" ? value : describeList(value)}`,
  );
  return [
    html("span", { class: "badge", "data-tone": TONES[status] }, status),
    html("b", {}, name || "The team's turn"),
    ...(reason ? [html("p", {}, reason)] : []),
    ...details.map(hint),
  ];
}

/** @param {AgentView} view */
function senses({ seen, smells }) {
  /** @type {[string, string][]} */
  const pairs = [];
  for (const [table, rows] of Object.entries(seen)) {
    if (rows.length) pairs.push([words(table), `${rows.length} in sight`]);
  }
  for (const { layer, level, unit } of smells) pairs.push([words(layer), quantity(level, unit)]);
  return pairs.length ? facts(pairs) : hint("Nothing.");
}

/**
 * @param {Run} run
 * @param {Heard} heard
 */
function message(run, { sender, channel, voice, bytes, hex, text }) {
  const way = voice ? "by voice" : `on channel ${channel}`;
  const content = text ?? `${bytes} ${bytes === 1 ? "byte" : "bytes"}: ${hex}`;
  return [hint(`${nameOf(run, "bodies", sender)}, ${way}`), bytes ? content : "Drowned by noise."];
}
