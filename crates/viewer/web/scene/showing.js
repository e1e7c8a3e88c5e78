// What the scene has been told to show, and the moment that follows from it.

import { allowedLook, choicesOf, firstLook, labelsOf, wantedFor } from "./look.js";
import { RAMPS } from "./palette.js";
import { perceived } from "./perception.js";
import { Scale } from "./scale.js";
import { Memo, magnitudes } from "./tables.js";

/** @import {AgentView, Frame, Run} from "../client.js" */
/** @import {Colouring, Moment} from "./moment.js" */

/** A longer gap between two moments is a pause, in which flames stood still. */
const LONGEST_TICK_S = 0.1;

export class Showing {
  /** @type {AgentView | null} */
  agent = null;
  /** @type {import("./picking.js").Picked | null} */
  selected = null;
  /** @type {{frame: Frame, next: Frame, blend: number} | null} */
  #frames = null;
  /** @type {Colouring | null} */
  #colouring = null;
  /** Whether the crowd has been seen to leave its tracks zero, as it does if nobody reads them. */
  #isTrackIdle = false;
  #clock_s = 0;
  #wound_ms = 0;
  #perceptions = [new Memo(), new Memo()];
  #fitted = new Memo();

  /**
   * @param {Run} run
   * @param {import("./camera.js").Camera} camera
   */
  constructor(run, camera) {
    this.run = run;
    this.camera = camera;
    this.choices = choicesOf(run, camera.site.map);
    this.look = firstLook(run, camera.site.map);
  }

  /** @param {Partial<import("./look.js").Look>} changes */
  setLook(changes) {
    const look = allowedLook({ ...this.look, ...changes }, this.choices);
    if (look.colour !== this.look.colour) this.#colouring = this.#colouringBy(look.colour);
    this.look = look;
  }

  wanted() {
    const bodies = this.#frames?.frame.tables.bodies;
    const tracks = bodies && !this.#isTrackIdle ? bodies.ids.length : Infinity;
    return wantedFor(this.run, this.look.layers, this.#colouring, tracks);
  }

  /**
   * Returns whether that changes anything.
   * @param {Frame} frame
   * @param {Frame | null} next
   * @param {number} blend
   */
  setFrames(frame, next, blend) {
    const [rows, nextRows] = [frame, next].map((it) => it?.tables.bodies?.ids.length);
    const isBlended = next && blend > 0 && rows === nextRows;
    const now = isBlended
      ? { frame, next, blend: Math.min(blend, 1) }
      : { frame, next: frame, blend: 0 };
    const before = this.#frames;
    if (before?.frame === frame && before.next === now.next && before.blend === now.blend)
      return false;
    const now_ms = performance.now();
    if (before && before.frame.cycle + before.blend !== frame.cycle + now.blend) {
      this.#clock_s += Math.min((now_ms - this.#wound_ms) / 1000, LONGEST_TICK_S);
    }
    this.#wound_ms = now_ms;
    this.#isTrackIdle ||= frame.cycle > 0 && frame.tables.bodies?.columns.track?.max === 0;
    this.#frames = now;
    return true;
  }

  /**
   * Null before the first frame.
   * @returns {Moment | null}
   */
  moment() {
    if (!this.#frames) return null;
    const { frame, next, blend } = this.#frames;
    const { run, camera, look, agent, selected } = this;
    this.#fitted.get([frame, this.#colouring], () => this.#fitScale(frame));
    const seen = this.#seen(frame, 0);
    return {
      run,
      site: camera.site,
      camera,
      look,
      frame: seen,
      next: next === frame ? seen : this.#seen(next, 1),
      blend,
      time_s: frame.time_s + blend * (next.time_s - frame.time_s),
      clock_s: this.#clock_s,
      colouring: this.#colouring,
      agent,
      selected,
    };
  }

  /**
   * @param {Frame} frame
   * @param {number} slot
   */
  #seen(frame, slot) {
    const { agent } = this;
    return agent
      ? this.#perceptions[slot].get([frame, agent], () => perceived(frame, agent))
      : frame;
  }

  /** @param {Frame} frame */
  #fitScale(frame) {
    if (!this.#colouring) return;
    const { table, column: name, scale } = this.#colouring;
    const column = frame.tables[table]?.columns[name];
    if (!column || column.values.length === 0) return;
    const { min, max, values } = magnitudes(column);
    if (scale.labels) scale.meet(values);
    else scale.cover(min, max);
  }

  /**
   * @param {string | null} key
   * @returns {Colouring | null}
   */
  #colouringBy(key) {
    const choice = this.choices.colours.find((it) => it.key === key);
    const table = this.run.tables.find(({ name }) => name === choice?.table);
    const info = table?.columns.find(({ name }) => name === choice?.column);
    if (!choice || !info) return null;
    const labels = labelsOf(this.run, choice.table, info);
    const unit = info.width === 0 ? "values in the list" : info.unit;
    return { ...choice, unit, scale: new Scale({ ramp: RAMPS.quantity, labels }) };
  }
}
