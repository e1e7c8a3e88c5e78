// The panel that tells all about what was clicked.

/** @import { Area, Row } from "../client.js" */
/** @import { Picked } from "../scene/scene.js" */
/** @import { Moment } from "./player.js" */
/** @import { Viewer } from "./viewer.js" */
import { fetchPoint, fetchRow } from "../client.js";
import { facts, hint, part, section, setText } from "./dom.js";
import { floorName, quantity, words } from "./format.js";
import { reportFailure } from "./notices.js";
import { atMostEvery } from "./pacing.js";
import { describeRow, nameOf } from "./rows.js";

const REFRESH_MS = 150;
/** Tables whose ids are those of the map's areas. */
const AREA_TABLES = ["areas", "buildings", "refuges"];

/** @param {Viewer} viewer */
export function setUpInspector(viewer) {
  part("follow").onclick = () => viewer.scene.follow(viewer.picked);
  part("take-eyes").onclick = () => viewer.seeAs(viewer.pickedAgent?.id ?? null);
  part("deselect").onclick = () => viewer.select(null);

  const refresh = atMostEvery(REFRESH_MS, () => show(viewer).catch(reportFailure));
  viewer.addEventListener("selection", refresh);
  viewer.player.addEventListener("moment", refresh);
}

/** @param {Viewer} viewer */
async function show(viewer) {
  const { picked, point, pickedAgent } = viewer;
  const { moment } = viewer.player;
  if (!moment) return;
  const thing = picked && (await describeThing(viewer, picked, moment));
  // An agent knows nothing of the air elsewhere.
  const spot = thing?.position ?? point;
  const air = spot && !moment.agent ? await describeSpot(viewer, spot, moment) : [];

  setText(part("inspect-title"), thing?.title ?? (point ? "The ground" : "Nothing is selected"));
  part("inspect-actions").hidden = !picked;
  part("take-eyes").hidden = !pickedAgent || pickedAgent.id === viewer.agent;
  const lines = [...(thing?.lines ?? []), ...air];
  if (!picked && !point)
    lines.push(hint("Click a person, a building or anything else in the scene."));
  part("inspect-facts").replaceChildren(...lines);
}

/**
 * @param {Viewer} viewer
 * @param {Picked} picked
 * @param {Moment} moment
 */
async function describeThing({ run, map }, { table, id }, moment) {
  const area = AREA_TABLES.includes(table) ? map.areas.find((it) => it.id === id) : undefined;
  const tables = (area ? AREA_TABLES : [table]).filter((name) =>
    run.tables.some((it) => it.name === name),
  );
  const rows = await Promise.all(tables.map((name) => rowOf(name, id, moment)));
  const pairs = rows.flatMap((row, index) => (row ? describeRow(run, tables[index], row) : []));

  /** @type {Node[]} */
  const lines = pairs.length ? [facts(pairs)] : [];
  if (moment.agent) {
    const agent = nameOf(run, "bodies", moment.agent.id);
    lines.unshift(
      hint(pairs.length ? `As ${agent} perceives it:` : `${agent} perceives none of it.`),
    );
  } else if (!area && !rows[0]) lines.push(hint("It is not there at this time."));
  if (area) lines.push(section("On the map", facts(describeArea(area))));

  const position = table === "bodies" ? rows[0]?.position : undefined;
  return {
    title: area ? `${words(area.kind)} ${id}` : nameOf(run, table, id, rows[0]),
    position: Array.isArray(position) ? position : undefined,
    lines,
  };
}

/**
 * @param {string} table
 * @param {number} id
 * @param {Moment} moment
 * @returns {Promise<Row | null>}
 */
async function rowOf(table, id, { frame, agent }) {
  if (!agent) return fetchRow(frame.cycle, table, id);
  if (table === "bodies" && id === agent.id) return agent.own;
  return agent.seen[table]?.find((row) => row.id === id) ?? null;
}

/**
 * @param {Area} area
 * @returns {[string, string][]}
 */
function describeArea(area) {
  const isBuilding = area.kind === "building";
  const pairs = {
    Level: floorName(area.level),
    Area: quantity(area.area_m2, "m2"),
    Depth: area.kind === "water" && quantity(area.height, "m"),
    Height: isBuilding && quantity(area.height, "m"),
    Floors: isBuilding && String(area.floors),
    Material: isBuilding && area.material,
    Use: area.refuge ? "refuge" : area.facility?.replace("_", " "),
    Beds: area.refuge && area.beds > 0 && String(area.beds),
  };
  return Object.entries(pairs).flatMap(([name, value]) => (value ? [[name, value]] : []));
}

/**
 * @param {Viewer} viewer
 * @param {number[]} spot
 * @param {Moment} moment
 */
async function describeSpot({ run, map }, [x, y], { frame }) {
  const values = await fetchPoint(frame.cycle, x, y);
  const place = [x, y].map((it, axis) => (it + map.origin[axis]).toFixed(1)).join(", ");
  /** @type {[string, string][]} */
  const pairs = run.layers
    .filter(({ name }) => name in values)
    .map(({ name, unit }) => [words(name), quantity(values[name], unit)]);
  return [
    section(
      "At this spot, 1.5 m above the ground",
      facts([["Map coordinates", `${place} m`], ...pairs]),
    ),
  ];
}
