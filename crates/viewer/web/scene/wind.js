// The wind, and the arrows that drift over the scene to show it.

import { RADIANS } from "./camera.js";
import { COLOURS, mix } from "./palette.js";

/** @import {Moment} from "./moment.js" */

/** Arrows are about so many pixels apart. */
const SPACING = 150;
const [LENGTH, BARB] = [30, 7];

/**
 * Its speed, the bearing that it blows from, and its velocity east and north.
 * @param {Moment} moment
 */
export function windAt({ run, time_s }) {
  const last = Math.max(
    run.wind.findLastIndex(([since_s]) => since_s <= time_s),
    0,
  );
  const [before = [0, 0, 0], after] = run.wind.slice(last);
  const [, speed, from] = after
    ? mix(before, after, (time_s - before[0]) / (after[0] - before[0]))
    : before;
  const velocity = [-speed * Math.sin(from * RADIANS), -speed * Math.cos(from * RADIANS)];
  return { speed, from: ((from % 360) + 360) % 360, velocity };
}

/**
 * @param {Moment} moment
 * @returns {import("./strokes.js").Stroke[]}
 */
export function windArrows(moment) {
  const { camera, site, clock_s } = moment;
  const { speed, velocity } = windAt(moment);
  if (speed === 0) return [];
  const [east, north] = velocity.map((part) => (part / speed) * camera.metresPerPixel);
  const spacing = Math.SQRT2 ** Math.round(2 * Math.log2(SPACING * camera.metresPerPixel));
  const [column, row] = camera.target.map((part) => Math.round(part / spacing));
  const near = [-5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5];
  const { min, max } = site.map;
  const nodes = near.flatMap((i) => near.map((j) => [column + i, row + j]));
  return nodes.flatMap(([i, j]) => {
    const [x, y] = [(i + 0.5 * (j & 1)) * spacing, j * spacing];
    if (x < min[0] || x > max[0] || y < min[1] || y > max[1]) return [];
    // Each fades in, drifts, and fades out.
    const age = (0.12 * Math.sqrt(speed) * clock_s + Math.abs(i * 0.618 + j * 0.271)) % 1;
    /** @type {(ahead: number, left: number) => number[]} */
    const point = (ahead, left) => {
      const along = ahead + SPACING * 0.6 * (age - 0.5);
      return site.onGround([x + east * along - north * left, y + north * along + east * left], 2);
    };
    const style = { colour: COLOURS.wind, width: 1.5, opacity: 0.42 * Math.sin(Math.PI * age) };
    return [
      { ...style, points: [point(-LENGTH, 0), point(0, 0)] },
      { ...style, points: [point(-BARB, 0.6 * BARB), point(0, 0), point(-BARB, -0.6 * BARB)] },
    ];
  });
}
