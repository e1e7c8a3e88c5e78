// Draws a layer that dims sight as puffs in the air. They lie on a lattice at each of several heights,
// which drifts with the wind, and the thicker the smoke, the more of them show.

import { clamp } from "./camera.js";
import { shader, vec3 } from "./glsl.js";
import { boundsOf, gridUniforms, heightCoordinate, LAYER_GLSL } from "./layers.js";
import { COLOURS } from "./palette.js";

const [SLABS, MOST_EACH_WAY, LEAST_PIXELS] = [9, 48, 14];
/** Thin smoke has the first of these extinctions and thick smoke the second, 1/m. */
export const EXTINCTIONS = [0.003, 0.3];

const PUFF = shader(
  "vec2 vAcross; flat vec4 vColour; flat float vSeed",
  `${LAYER_GLSL}
  // The first puff's column and row, the puffs in a row, and their spacing.
  uniform vec4 uLattice;
  // Each from the slab's foot to its top.
  uniform vec2 uSlab, uHeights;
  uniform vec2 uDrift;
  uniform float uExtinction;
  void main() {
    int puff = gl_VertexID / 6, corner = int[](0, 1, 3, 0, 3, 2)[gl_VertexID % 6];
    vec2 node = uLattice.xy + vec2(puff % int(uLattice.z), puff / int(uLattice.z)), seed = node + 7.3 * uSlab.x;
    vec3 jitter = vec3(hash(seed), hash(seed + 17.0), hash(seed + 43.0));
    vec2 at = (node + jitter.xy) * uLattice.w + uDrift;
    float extinction = max(layerAt(at, mix(uHeights.x, uHeights.y, jitter.z)) * uExtinction, 1e-9);
    float thickness = log(extinction / ${EXTINCTIONS[0]}) / log(${EXTINCTIONS[1]} / ${EXTINCTIONS[0]});
    vSeed = hash(seed + 71.0);
    // Never opaque, or a burning town could not be watched.
    float shown = 1.0 - exp(-0.5 * extinction * (uSlab.y - uSlab.x));
    float opacity = smoothstep(0.0, 0.12, shown - 0.75 * vSeed * vSeed) * (0.1 + 0.32 * shown);
    vColour = vec4(mix(${vec3(COLOURS.thinSmoke)}, ${vec3(COLOURS.thickSmoke)}, clamp(thickness, 0.0, 1.0)), opacity);
    vAcross = 2.0 * vec2(corner & 1, corner >> 1) - 1.0;
    vPick = 0u;
    vec3 middle = vec3(at, groundHeight(at) + mix(uSlab.x, uSlab.y, jitter.z));
    float radius = uLattice.w * (0.65 + 0.45 * jitter.x), pixel = metresPerPixel(middle);
    // Those just before the eye would fill the screen.
    vColour.a *= smoothstep(0.25, 0.6, pixel / uMetresPerPixel);
    gl_Position = vColour.a > 0.01 ? shifted(project(middle, radius), vAcross * radius / pixel) : NOWHERE;
  }`,
  `void main() {
    float lumps = noise(1.8 * vAcross + 50.0 * vSeed);
    float cover = 1.0 - smoothstep(0.2, 1.0, length(vAcross) * (1.0 + 0.4 * lumps));
    paint(vColour.rgb * (1.1 + 0.4 * (vAcross.y - 0.5 * vAcross.x) - 0.2 * lumps), vColour.a * cover);
  }`,
);

/**
 * @param {import("./gpu.js").Gpu} gpu
 * @param {import("./moment.js").Moment} moment
 * @param {import("./layers.js").Shown} layer
 * @param {number[]} wind East and north, m/s.
 */
export function drawSmoke(gpu, { blend, camera, clock_s }, { info, grids }, wind) {
  const { heights_m, extinction } = info;
  const top_m = Math.max(...heights_m);
  // Slabs thicken with height, as the layer's own heights do.
  const boundary = (/** @type {number} */ slab) => 8 * ((1 + top_m / 8) ** (slab / SLABS) - 1);
  const [bounds, uDrift] = [boundsOf(grids), wind.map((speed) => speed * clock_s)];
  const shared = { ...gridUniforms(grids, blend), uExtinction: extinction, uDrift };
  const seen_m = 1.5 * camera.metresPerPixel * Math.max(camera.width, camera.height);
  for (let slab = 0; slab < SLABS; slab++) {
    const uSlab = [boundary(slab), boundary(slab + 1)];
    const least_m = Math.max(0.6 * (uSlab[1] - uSlab[0]), LEAST_PIXELS * camera.metresPerPixel, 3);
    const spacing = Math.SQRT2 ** Math.ceil(2 * Math.log2(least_m));
    const reach = Math.min(seen_m + uSlab[1], MOST_EACH_WAY * spacing);
    const [west, south, east, north] = bounds.map((edge, side) => {
      const middle = camera.target[side % 2];
      return Math.floor((clamp(edge, middle - reach, middle + reach) - uDrift[side % 2]) / spacing);
    });
    const [columns, rows] = [east - west + 1, north - south + 1];
    const uHeights = uSlab.map((height) => heightCoordinate(heights_m, height));
    const uniforms = { ...shared, uLattice: [west, south, columns, spacing], uSlab, uHeights };
    gpu.draw(PUFF, { uniforms, count: 6 * columns * rows, depth: "glass" });
  }
}
