// Draws lines that keep their width on the screen.

import { shader } from "./glsl.js";

/**
 * @typedef {object} Stroke
 * @property {import("./camera.js").Point[]} points
 * @property {import("./palette.js").Colour} colour
 * @property {number} width CSS pixels.
 * @property {number} opacity
 */

const STROKE = shader(
  "flat vec4 vColour",
  `in vec3 aFrom, aTo;
  in vec4 aColour;
  in float aWidth;

  // The end, or where the line passes just before the eye.
  vec4 inFront(vec4 end, vec4 other) {
    float least = 0.05 * uDistance;
    return end.w < least ? mix(end, other, (least - end.w) / (other.w - end.w)) : end;
  }

  void main() {
    vec4 from = project(aFrom, 0.0), to = project(aTo, 0.0);
    bool isBehind = max(from.w, to.w) <= 0.05 * uDistance;
    from = inFront(from, to);
    to = inFront(to, from);
    vec2 way = normalize((to.xy / to.w - from.xy / from.w) * uViewport + 1e-6);
    int corner = int[](0, 1, 3, 0, 3, 2)[gl_VertexID];
    vec2 aside = vec2(-way.y, way.x) * aWidth * (float(corner >> 1) - 0.5);
    vColour = aColour;
    vPick = 0u;
    gl_Position = isBehind ? NOWHERE : shifted((corner & 1) == 0 ? from : to, aside);
  }`,
  "void main() { paint(vColour.rgb, vColour.a); }",
);

/**
 * @param {import("./gpu.js").Gpu} gpu
 * @param {Stroke[]} strokes
 */
export function drawStrokes(gpu, strokes) {
  /** @type {number[][]} */
  const [from, to, colours, widths] = [[], [], [], []];
  for (const { points, colour, width, opacity } of strokes) {
    for (let end = 1; end < points.length; end++) {
      from.push(...points[end - 1]);
      to.push(...points[end]);
      colours.push(...colour, opacity);
      widths.push(width);
    }
  }
  const each = (/** @type {number[]} */ all) => ({ data: new Float32Array(all), firstInstance: 0 });
  const attributes = {
    aFrom: each(from),
    aTo: each(to),
    aColour: each(colours),
    aWidth: each(widths),
  };
  gpu.draw(STROKE, { attributes, count: 6, instances: widths.length, depth: "over" });
}
