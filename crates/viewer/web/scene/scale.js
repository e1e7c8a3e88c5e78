// Turns values into colours, for the script, for shaders and for the legend.

import { CATEGORIES, COLOURS, css, mix } from "./palette.js";

/** @import {Colour} from "./palette.js" */
/** @import {Legend} from "./legends.js" */

export const STOPS = CATEGORIES.length;
/** Stands for a value that is not known. Shaders cannot be trusted with NaN. */
export const NO_VALUE = -3e38;
const MOST_DECADES = 4;

export class Scale {
  low = Infinity;
  high = -Infinity;
  /** Of a categorical scale: the values met so far. @type {Set<number>} */
  #met = new Set();

  /**
   * @param {object} form
   * @param {Colour[]} form.ramp
   * @param {Record<string, string> | null} [form.labels] Makes it categorical.
   * @param {number} [form.least] If positive it is logarithmic, and starts no lower.
   */
  constructor({ ramp, labels = null, least = 0 }) {
    this.labels = labels;
    this.least = least;
    this.stops = CATEGORIES.map((it, index) => (labels ? it : along(ramp, index / (STOPS - 1))));
  }

  /**
   * Widens it to round numbers. It never narrows, so colours do not flicker as a run plays.
   * @param {number} low
   * @param {number} high
   */
  cover(low, high) {
    if (this.least > 0) {
      const decade = (/** @type {number} */ value) => Math.ceil(Math.log10(value) - 1e-6);
      this.high = Math.max(this.high, 10 ** decade(Math.max(high, 10 * this.least)));
      this.low = Math.max(this.least, this.high / 10 ** MOST_DECADES);
    } else if (low < this.low || high > this.high) {
      const [from, to] = [Math.min(low, this.low), Math.max(high, this.high)];
      const step = roundStep((to - from || Math.abs(to) || 1) / 5);
      this.low = step * Math.floor(from / step);
      this.high = step * Math.ceil(to / step);
    }
  }

  /** Notes which categories occur. @param {Iterable<number>} values */
  meet(values) {
    for (const value of values) if (value > NO_VALUE / 2) this.#met.add(value);
  }

  /** @param {number} value */
  colourOf(value) {
    if (value < NO_VALUE / 2) return COLOURS.noValue;
    return this.labels ? this.stops[value % STOPS] : along(this.stops, this.#share(value));
  }

  uniforms() {
    return {
      uStops: this.stops.flat(),
      uRange: this.#range(),
      uLogarithmic: this.least > 0,
      uCategorical: this.labels !== null,
    };
  }

  /**
   * @param {string} title
   * @param {string} unit
   * @returns {Legend}
   */
  legend(title, unit) {
    const { labels, low, high } = this;
    if (labels) {
      const entries = [...this.#met]
        .sort((a, b) => a - b)
        .map((it) => ({ label: labels[it] ?? String(it), colour: css(this.colourOf(it)) }));
      return { title, entries };
    }
    const middle = this.least > 0 ? 10 ** Math.round(Math.log10(low * high) / 2) : (low + high) / 2;
    const marked = low <= high ? new Set([low, middle, high]) : [];
    const ticks = [...marked].map((it) => ({ at: this.#share(it), label: figure(it) }));
    return { title, unit, ramp: { colours: this.stops.map(css), ticks } };
  }

  #range() {
    const [low, high] = this.low <= this.high ? [this.low, this.high] : [1, 1];
    const [from, to] = this.least > 0 ? [Math.log(low), Math.log(high)] : [low, high];
    return [from, to > from ? to : from + Math.max(1, Math.abs(from))];
  }

  /** @param {number} value */
  #share(value) {
    const [from, to] = this.#range();
    const placed = this.least > 0 ? Math.log(Math.max(value, 1e-30)) : value;
    return Math.min(Math.max((placed - from) / (to - from), 0), 1);
  }
}

/**
 * @param {Colour[]} ramp
 * @param {number} share
 */
function along(ramp, share) {
  const place = share * (ramp.length - 1);
  const lower = Math.min(Math.floor(place), ramp.length - 2);
  return mix(ramp[lower], ramp[lower + 1], place - lower);
}

/** The least of 1, 2, 5, 10, 20 and so on that reaches it. @param {number} least */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** @param {number} value */
export function figure(value) {
  const size = Math.abs(value);
  const notation = size >= 1e6 ? "compact" : size > 0 && size < 1e-4 ? "scientific" : "standard";
  return FORMATS[notation].format(value);
}

const FORMATS = Object.fromEntries(
  /** @type {const} */ (["standard", "compact", "scientific"]).map((notation) => [
    notation,
    new Intl.NumberFormat("en", { notation, maximumSignificantDigits: 3 }),
  ]),
);
