// Draws a layer that dims sight as a volume. Level slabs are laid over each other from the ground up,
// and each gathers what the line of sight meets within it, so buildings stand out of the smoke.

import { shader, vec3 } from "./glsl.js";
import { boundsOf, gridUniforms, heightCoordinate, LAYER_GLSL } from "./layers.js";
import { COLOURS } from "./palette.js";

const MOST_SLABS = 10;
/** Thinner smoke is not drawn, 1/m. */
const LEAST_EXTINCTION = 1e-4;
const CELLS = 8;

const SLAB = shader(
  "",
  `uniform vec4 uBounds;
  uniform vec2 uSlab;
  void main() {
    int corner = int[](0, 1, 3, 0, 3, 2)[gl_VertexID % 6], square = gl_VertexID / 6;
    ivec2 node = ivec2(square % ${CELLS} + (corner & 1), square / ${CELLS} + (corner >> 1));
    vec2 at = mix(uBounds.xy, uBounds.zw, vec2(node) / ${CELLS}.0);
    vPick = 0u;
    gl_Position = project(vec3(at, groundHeight(at) + uSlab.x), 0.0);
  }`,
  `${LAYER_GLSL}
  // Its middle above the ground, and its thickness.
  uniform vec2 uSlab, uHeights, uDrift;
  uniform float uExtinction;
  void main() {
    vec3 point = vPlace + uTarget, way = normalize(sightLine(point));
    float steepness = max(abs(way.z), 0.35);
    // Each pixel samples another part of the slab, which hides the slabs' edges.
    float share = fract(dot(floor(gl_FragCoord.xy), vec2(0.754878, 0.56984)));
    vec2 at = point.xy - way.xy / steepness * uSlab.y * (share - 0.5);
    float depth = layerAt(at, mix(uHeights.x, uHeights.y, share)) * uExtinction * uSlab.y / steepness;
    if (!(depth > 0.002)) discard;
    vec2 puffs = (point.xy - uDrift * uClock) / (4.0 + 0.12 * uSlab.x) + uSlab.x;
    float billow = 0.65 * noise(0.5 * puffs) + 0.35 * noise(1.2 * puffs);
    float cover = 1.0 - exp(-depth * (0.3 + 1.4 * billow));
    vec3 colour = mix(${vec3(COLOURS.thinSmoke)}, ${vec3(COLOURS.thickSmoke)}, depth / (depth + 0.8));
    // Never opaque, or a burning town could not be watched.
    paint(colour * (0.7 + 0.55 * billow), 0.3 * cover);
  }`,
);

/** @type {WeakMap<import("../client.js").Grid, number[]>} */
const PEAKS = new WeakMap();

/** The highest value at each height. @param {import("../client.js").Grid} grid */
function peaksOf(grid) {
  const cells = grid.columns * grid.rows;
  const peakAt = (/** @type {number} */ level) => {
    let peak = 0;
    for (let at = level * cells; at < (level + 1) * cells; at++)
      peak = Math.max(peak, grid.values[at]);
    return peak;
  };
  const peaks = PEAKS.get(grid) ?? grid.heights_m.map((_, level) => peakAt(level));
  PEAKS.set(grid, peaks);
  return peaks;
}

/**
 * @param {import("./gpu.js").Gpu} gpu
 * @param {import("./moment.js").Moment} moment
 * @param {import("./layers.js").Shown} layer
 * @param {number[]} wind East and north, m/s.
 */
export function drawSmoke(gpu, { blend, camera }, { info, grids }, wind) {
  const { heights_m, extinction } = info;
  const isThick = (/** @type {number} */ peak) => peak * extinction > LEAST_EXTINCTION;
  const highest = Math.max(...grids.map((grid) => peaksOf(grid).findLastIndex(isThick)));
  if (highest < 0) return;
  const top_m = heights_m[Math.min(highest + 1, heights_m.length - 1)];
  // Slabs thicken with height, as the layer's own heights do.
  const boundary = (/** @type {number} */ slab) => 8 * ((1 + top_m / 8) ** (slab / MOST_SLABS) - 1);
  const shared = { ...gridUniforms(grids, blend), uExtinction: extinction, uDrift: wind };
  for (let slab = 0; slab < MOST_SLABS; slab++) {
    const [low, high] = [boundary(slab), boundary(slab + 1)];
    const slant = camera.isAbove ? 0 : 1.5 * (high - low);
    const uniforms = {
      ...shared,
      uBounds: boundsOf(grids).map((edge, side) => edge + (side < 2 ? -slant : slant)),
      uSlab: [(low + high) / 2, high - low],
      uHeights: [low, high].map((height) => heightCoordinate(heights_m, height)),
    };
    gpu.draw(SLAB, { uniforms, count: 6 * CELLS ** 2, depth: "glass" });
  }
}
