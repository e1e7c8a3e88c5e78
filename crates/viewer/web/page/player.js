/** @import { AgentView, Frame } from "../client.js" */
/** @import { Course } from "./course.js" */
import { Hold } from "./hold.js";
import { notify, reportFailure } from "./notices.js";
import { oneAtATime } from "./pacing.js";

/** @typedef {{frame: Frame, agent: AgentView | null}} Moment All that is drawn of one cycle. */

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 5, 10, 20, 60, 120, 300, 600, 1800];
/** At first a run plays at the lowest speed, from real time up, that shows it within this. */
const FIRST_PLAY_S = 60;
/** Cycles that would each be shown for less than this are skipped. */
const SHORTEST_BEAT_S = 1 / 30;
/** A longer gap between pictures means that the tab was hidden. */
const LONGEST_TICK_S = 1;

/**
 * Moves through the run's time. It sends "moment" when another cycle is to be shown, "tick" for each
 * picture, and "change" when any of its settings has changed.
 */
export class Player extends EventTarget {
  isPlaying = false;
  /** Whether the cycle at `position` is still being loaded. */
  isSeeking = false;
  /** Whether it keeps to a live run's newest cycle, whatever the speed. */
  isFollowing = false;
  /** In cycles, with a fraction while playing. */
  position = 0;
  /** @type {Moment | null} */
  moment = null;

  #course;
  #load;
  #hold = new Hold();
  /** @type {Moment[]} What is played next. */
  #ahead = [];
  /** Counts the jumps, each of which voids what was being loaded. */
  #jumps = 0;
  /** The cycle that steps of a live run are to reach, or 0. */
  #awaited = 0;
  #isLoadingAhead = false;
  #loadS = 0;
  #tickS = 0;
  #animation = 0;

  /**
   * @param {Course} course
   * @param {(cycle: number) => Promise<Moment>} load
   */
  constructor(course, load) {
    super();
    this.#course = course;
    this.#load = load;
    const { cycle_s } = course.run;
    const lengthS = course.span * cycle_s;
    /** Simulated seconds in a second, from 5 s for a cycle up to 2 s for the whole run. */
    this.speeds = SPEEDS.filter((it) => it === 1 || (it >= cycle_s / 5 && it <= lengthS / 2));
    const brisk = this.speeds.find((it) => it >= Math.max(1, lengthS / FIRST_PLAY_S));
    this.speed = brisk ?? Math.max(...this.speeds);
    course.addEventListener("change", () => this.#catchUp());
  }

  /** The cycle that is shown, or is about to be. */
  get cycle() {
    return Math.floor(this.position);
  }

  get isHolding() {
    return this.#course.isLive && this.#hold.isTaken;
  }

  get #canSteer() {
    return this.#course.isLive && this.#course.run.can_steer;
  }

  /** The frame that bodies are moving towards, and how far they have come, from 0 to 1. */
  get onward() {
    const next = this.#ahead[0]?.frame;
    const from = this.moment?.frame.cycle ?? 0;
    return next && { frame: next, blend: (this.position - from) / (next.cycle - from) };
  }

  play() {
    if (!this.#course.isLive && this.cycle >= this.#course.last) this.seek(0);
    this.#hold.release();
    if (!this.isPlaying) this.#animate(null);
    this.isPlaying = true;
    this.#send("change");
  }

  /** Also holds a live run. */
  pause() {
    if (this.#canSteer) this.#hold.take();
    this.stop();
  }

  /** Rests on a whole cycle, and lets a live run go on. */
  stop() {
    cancelAnimationFrame(this.#animation);
    this.isPlaying = false;
    this.isFollowing = false;
    this.#ahead = [];
    if (this.moment && !this.isSeeking) {
      this.#jumps += 1;
      this.position = this.moment.frame.cycle;
      this.#send("tick");
    }
    this.#send("change");
  }

  toggle() {
    if (this.isPlaying) this.pause();
    else this.play();
  }

  /** @param {1 | -1} cycles */
  step(cycles) {
    this.pause();
    const wanted = this.cycle + cycles;
    if (wanted <= this.#course.last || !this.#canSteer) return this.seek(wanted);
    this.#awaited = Math.max(this.#awaited + 1, wanted);
    this.#hold.step();
  }

  /** @param {number} cycle */
  seek(cycle) {
    this.isFollowing = false;
    this.#awaited = 0;
    this.#jumpTo(cycle);
  }

  follow() {
    if (!this.#course.isLive) return this.seek(this.#course.last);
    this.#jumpTo(this.#course.last);
    this.isFollowing = true;
    this.play();
  }

  /** Loads the cycle again, since something else is wanted of it. */
  reload() {
    this.#jumpTo(this.cycle);
  }

  /** @param {number} speed */
  setSpeed(speed) {
    if (this.speeds.includes(speed)) this.speed = speed;
    this.isFollowing = false;
    this.#send("change");
  }

  /** @param {number} cycle */
  #jumpTo(cycle) {
    this.position = Math.max(0, Math.min(cycle, this.#course.last));
    this.#ahead = [];
    this.#jumps += 1;
    this.isSeeking = true;
    this.#send("change");
    this.#loadPosition();
  }

  /** What comes late is still shown, so that the scene moves while the timeline is dragged. */
  #loadPosition = oneAtATime(async () => {
    const jumps = this.#jumps;
    const moment = await this.#fetch(this.cycle);
    this.isSeeking = jumps !== this.#jumps;
    if (!moment) return this.stop();
    this.moment = moment;
    this.#send("moment");
    this.#send("tick");
  });

  #catchUp() {
    const { last } = this.#course;
    const agent = this.moment?.agent;
    const hasAnswered = agent?.commands === null && agent.cycle < last;
    const stepped = Math.min(this.#awaited, last);
    if (this.isPlaying) this.#awaited = 0;
    else if (this.cycle < stepped) this.#jumpTo(stepped);
    else if (hasAnswered) this.reload();
    this.#send("change");
  }

  /** @param {number | null} before When the last picture was made, in ms. */
  #animate(before) {
    this.#animation = requestAnimationFrame((now) => {
      this.#animate(now);
      this.#tickS = Math.min((now - (before ?? now)) / 1000, LONGEST_TICK_S);
      if (this.moment && !this.isSeeking) this.#advance(this.moment);
    });
  }

  get #cyclesPerSecond() {
    return this.isFollowing ? Number.MAX_SAFE_INTEGER : this.speed / this.#course.run.cycle_s;
  }

  /** @param {Moment} shown */
  #advance(shown) {
    const goal = this.position + this.#tickS * this.#cyclesPerSecond;
    const passed = this.#ahead.filter((it) => it.frame.cycle <= goal);
    this.#ahead = this.#ahead.slice(passed.length);
    this.moment = passed.at(-1) ?? shown;
    const position = this.#ahead.length ? goal : this.moment.frame.cycle;
    if (position !== this.position) {
      this.position = position;
      if (passed.length) this.#send("moment");
      this.#send("tick");
    }
    if (this.cycle >= this.#course.last && !this.#course.isLive) this.stop();
    else this.#loadAhead();
  }

  async #loadAhead() {
    const newest = (this.#ahead.at(-1) ?? this.moment)?.frame.cycle ?? 0;
    if (this.#isLoadingAhead || this.#ahead.length >= 2 || newest >= this.#course.last) return;
    // A slow server or a slow screen gets fewer frames, and time keeps its speed.
    const beatS = Math.max(SHORTEST_BEAT_S, this.#loadS + this.#tickS);
    const stride = Math.max(1, Math.round(beatS * this.#cyclesPerSecond));
    const jumps = this.#jumps;
    this.#isLoadingAhead = true;
    const moment = await this.#fetch(Math.min(newest + stride, this.#course.last));
    this.#isLoadingAhead = false;
    if (!moment) this.stop();
    else if (jumps === this.#jumps) this.#ahead.push(moment);
  }

  /** @param {number} cycle */
  async #fetch(cycle) {
    const began = performance.now();
    try {
      const moment = await this.#load(cycle);
      this.#loadS = Math.min((performance.now() - began) / 1000, LONGEST_TICK_S);
      notify("request", null);
      return moment;
    } catch (error) {
      reportFailure(error);
      return null;
    }
  }

  /** @param {"moment" | "tick" | "change"} name */
  #send(name) {
    this.dispatchEvent(new Event(name));
  }
}
