/** @import { Progress, Run, SeriesName } from "../client.js" */
import { fetchSeries } from "../client.js";
import { reportFailure } from "./notices.js";
import { sleep } from "./pacing.js";

/** A fast run would otherwise be asked for news without a break. */
const POLL_MS = 50;

/** How far the run has come, and its tally in each cycle. It sends "change" when there is news. */
export class Course extends EventTarget {
  /** @type {Partial<Record<SeriesName, number[]>>} */
  #values = {};

  /** @param {Run} run */
  constructor(run) {
    super();
    this.run = run;
    /** @type {Progress} */
    this.progress = run.progress;
    this.#follow().catch(reportFailure);
  }

  get isLive() {
    return this.progress.state === "live";
  }

  get last() {
    return this.progress.last_cycle;
  }

  /** Whether the run has no civilians to count. */
  get isUnpeopled() {
    return this.series("total").at(-1) === 0;
  }

  /** The cycle at the right end of the timeline and the charts. */
  get span() {
    return this.isLive ? Math.max(this.run.planned_cycles, this.last) : this.last;
  }

  /**
   * By cycle. An older recording has no entry for the start.
   * @param {SeriesName} name
   */
  series(name) {
    return this.#values[name] ?? [];
  }

  /**
   * @param {SeriesName} name
   * @param {number} cycle
   * @returns {number | undefined}
   */
  at(name, cycle) {
    return this.series(name)[cycle];
  }

  async #follow() {
    for (let from = 0; ; ) {
      const news = await fetchSeries(from);
      for (const name of /** @type {SeriesName[]} */ (Object.keys(news.values))) {
        const all = this.series(name);
        for (const [index, it] of news.values[name].entries()) all[news.first_cycle + index] = it;
        this.#values[name] = all;
      }
      this.progress = news.progress;
      this.dispatchEvent(new Event("change"));
      from = news.next_cycle;
      if (from <= this.last) continue;
      if (!this.isLive) return;
      await sleep(POLL_MS);
    }
  }
}
