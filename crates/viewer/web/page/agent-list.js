// Chooses the agent through whose eyes the world is shown.

/** @import { Viewer } from "./viewer.js" */
import { html, part, setText } from "./dom.js";
import { nameOf } from "./rows.js";

/** The camera comes this near, since an agent's surroundings are a speck on a city's map. */
const FARTHEST_M = 200;

/** @param {Viewer} viewer */
export function setUpAgentList(viewer) {
  const { run } = viewer;
  const list = part("agent", HTMLSelectElement);
  const teams = run.teams.map((team, index) => {
    const options = run.agents
      .filter((agent) => agent.team === index + 1)
      .map(({ id }) => html("option", { value: id }, nameOf(run, "bodies", id)));
    return html("optgroup", { label: `Team ${team}` }, ...options);
  });
  list.append(html("option", { value: "" }, "Nobody: show all"), ...teams);
  part("agent-field").hidden = !run.agents.length;

  list.onchange = () => goToAgent(viewer, list.value ? Number(list.value) : null);
  part("eyes-close").onclick = () => viewer.seeAs(null);
  viewer.addEventListener("agent", () => {
    const { agent } = viewer;
    list.value = String(agent ?? "");
    part("eyes").hidden = agent === null;
    if (agent === null) return;
    setText(part("eyes-text"), `Only what ${nameOf(run, "bodies", agent)} perceives`);
  });
}

/**
 * @param {Viewer} viewer
 * @param {1 | -1} places
 */
export function nextAgent(viewer, places) {
  const { agents } = viewer.run;
  const now = agents.findIndex((it) => it.id === viewer.agent);
  const next = agents.at((now < 0 ? Math.min(places, 0) : now + places) % agents.length);
  goToAgent(viewer, next?.id ?? null);
}

/**
 * @param {Viewer} viewer
 * @param {number | null} id
 */
function goToAgent(viewer, id) {
  const picked = id === null ? null : { table: "bodies", id };
  viewer.select(picked);
  viewer.seeAs(id);
  if (!picked) return;
  const { scene } = viewer;
  scene.zoom(Math.max(1, scene.camera.distance / FARTHEST_M));
  scene.follow(picked);
}
