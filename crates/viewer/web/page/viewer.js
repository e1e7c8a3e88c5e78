/** @import { MapData, Run } from "../client.js" */
/** @import { Look, Picked, Scene } from "../scene/scene.js" */
import { fetchAgent, fetchFrame } from "../client.js";
import { Course } from "./course.js";
import { Player } from "./player.js";

/**
 * What is shown, which the panels read and change. It joins the player to the scene, and sends
 * "look", "selection" and "agent" when one of those has changed.
 */
export class Viewer extends EventTarget {
  /** @type {Picked | null} */
  picked = null;
  /** @type {[number, number] | null} Where the user clicked. */
  point = null;
  /** @type {number | null} The agent through whose eyes the world is shown. */
  agent = null;

  /**
   * @param {Run} run
   * @param {MapData} map
   * @param {Scene} scene
   */
  constructor(run, map, scene) {
    super();
    this.run = run;
    this.map = map;
    this.scene = scene;
    this.course = new Course(run);
    const player = new Player(this.course, (cycle) => this.#load(cycle));
    this.player = player;

    player.addEventListener("moment", () => scene.setAgentView(player.moment?.agent ?? null));
    player.addEventListener("tick", () => {
      const { moment, onward } = player;
      if (moment) scene.show(moment.frame, onward?.frame ?? null, onward?.blend ?? 0);
    });
  }

  /** @param {Partial<Look>} look */
  setLook(look) {
    const before = JSON.stringify(this.scene.wanted());
    this.scene.setLook(look);
    if (JSON.stringify(this.scene.wanted()) !== before) this.player.reload();
    this.dispatchEvent(new Event("look"));
  }

  /**
   * @param {Picked | null} picked
   * @param {[number, number] | null} [point]
   */
  select(picked, point = null) {
    this.picked = picked;
    this.point = point;
    this.scene.select(picked);
    if (this.agent === null) this.scene.follow(null);
    this.dispatchEvent(new Event("selection"));
  }

  /** @param {number | null} id Anything but an agent's gives the whole world. */
  seeAs(id) {
    const agent = this.run.agents.find((it) => it.id === id)?.id ?? null;
    if (agent === this.agent) return;
    this.agent = agent;
    this.scene.follow(null);
    this.player.reload();
    this.dispatchEvent(new Event("agent"));
  }

  /** The agent that is selected, if any. */
  get pickedAgent() {
    const { picked } = this;
    return picked?.table === "bodies"
      ? this.run.agents.find((it) => it.id === picked.id)
      : undefined;
  }

  /** @param {number} cycle */
  async #load(cycle) {
    const [frame, agent] = await Promise.all([
      fetchFrame(cycle, this.scene.wanted()),
      this.agent === null ? null : fetchAgent(cycle, this.agent),
    ]);
    return { frame, agent };
  }
}
