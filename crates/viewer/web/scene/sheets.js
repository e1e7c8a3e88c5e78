// Draws a layer as a sheet on the ground or on the picked floor: trails, gas, threat zones and earth.

import { clamp } from "./camera.js";
import { shader, vec3 } from "./glsl.js";
import { boundsOf, gridUniforms, heightCoordinate, LAYER_GLSL, traceLevel } from "./layers.js";
import { COLOURS, THREATS } from "./palette.js";
import { Memo } from "./tables.js";

/** @import {Moment} from "./moment.js" */

export const HEAD_HEIGHT_M = 1.5;
/** A sheet is drawn in square patches, each an instance of one mesh. */
const PATCH_CELLS = 32;
const PATCH = (() => {
  const cells = [...Array(PATCH_CELLS ** 2).keys()];
  const side = PATCH_CELLS + 1;
  const firsts = cells.map((cell) => cell + Math.floor(cell / PATCH_CELLS));
  return Uint32Array.from(
    firsts.flatMap((it) => [0, 1, side + 1, 0, side + 1, side].map((step) => it + step)),
  );
})();

const SHEET_VERTEX = `${LAYER_GLSL}
// The first patch's corner, the side of a cell, and the patches in a row.
uniform vec4 uPatches, uBounds;
uniform float uFloor, uHeight, uNearer;
uniform bool uIsEarth;
void main() {
  ivec2 tile = ivec2(gl_InstanceID % int(uPatches.w), gl_InstanceID / int(uPatches.w));
  ivec2 node = ${PATCH_CELLS} * tile + ivec2(gl_VertexID % ${PATCH_CELLS + 1}, gl_VertexID / ${PATCH_CELLS + 1});
  vec2 at = min(uPatches.xy + vec2(node) * uPatches.z, uBounds.zw);
  float rise = uFloor;
  vNormal = vec3(0, 0, 1);
  if (uIsEarth) {
    vNormal = groundNormal(at);
    rise += layerAt(at, uHeight) / vNormal.z;
  }
  vPick = 0u;
  gl_Position = project(vec3(at, groundHeight(at) + rise), uNearer);
}`;

/** @param {string} body Has `at` and `value`. */
const sheetShader = (body) =>
  shader(
    "vec3 vNormal",
    SHEET_VERTEX,
    `${LAYER_GLSL}
    uniform float uHeight;
    uniform vec3 uThreats;
    uniform float uTrace;
    void main() {
      vec2 at = (vPlace + uTarget).xy;
      float value = layerAt(at, uHeight);
      ${body}
    }`,
  );

const SHADERS = {
  sheet: sheetShader(`
    float share = scaleShare(value), span = uRange.y - uRange.x;
    float presence = abs(value) / span;
    paint(scaleColour(value), uLogarithmic ? 0.85 * share * sqrt(share) + 0.12 * min(8.0 * share, 1.0) : 0.75 * smoothstep(0.0, 0.03, presence));`),
  zones: sheetShader(`
    float level = log(max(value, 1e-20)), change = max(fwidth(level), 1e-4);
    vec4 shown = vec4(${vec3(COLOURS.traces)}, 1) * 0.3 * smoothstep(0.7, 1.4, value / uTrace);
    for (int zone = 0; zone < 3; zone++) {
      vec3 colour = vec3[](${THREATS.map(vec3)})[zone];
      // In pixels from the zone's edge, which is a bright line.
      float inside = (level - log(uThreats[zone])) / change;
      float edge = 1.0 - smoothstep(1.0, 2.0, inside / uPixelRatio);
      // The worst zone is hatched, so that it does not hang on its colour.
      if (zone == 2) colour *= 1.0 - 0.4 * hatching() * (1.0 - edge);
      vec4 own = vec4(mix(colour, vec3(1), 0.25 * edge), 1) * mix(0.3 + 0.19 * float(zone), 0.95, edge);
      shown = mix(shown, own, clamp(inside + 0.5, 0.0, 1.0) * step(0.2 * uThreats[zone], value));
    }
    paint(shown.rgb / max(shown.a, 1e-4), shown.a);`),
  earth: sheetShader(`
    vec2 reach = vec2(uBox.z / float(textureSize(uGrid, 0).x), 0);
    vec2 slope = (vec2(layerAt(at + reach, uHeight), layerAt(at + reach.yx, uHeight)) - value) / reach.x;
    vec3 normal = normalize(vNormal - vec3(slope, 0));
    float grain = 0.86 + 0.28 * noise(at / max(0.25 * reach.x, 0.5));
    paint(lit(scaleColour(value) * grain, normal, 1.0), smoothstep(0.02, 0.12, value));`),
};

const floors = new Memo();

/** The height above the ground of the floor that layers are shown for. @param {Moment} moment */
export function shownFloor({ site, look }) {
  return floors.get([site, look.level], () => site.floorHeight(look.level ?? 0));
}

/**
 * @param {import("./gpu.js").Gpu} gpu
 * @param {Moment} moment
 * @param {import("./layers.js").Shown} layer
 * @param {number} nearer How far under other things it still shows, m.
 */
export function drawSheet(gpu, moment, { info, form, scale, grids }, nearer) {
  if (form === "smoke") return;
  const { site, camera, blend } = moment;
  const [west, south, east, north] = boundsOf(grids);
  // On terrain its cells are the terrain's, or whole numbers of those if they would be too many.
  const { first, cell_m } = site.relief;
  const longest = Math.max(east - west, north - south);
  const needsCells = site.map.relief || form === "earth";
  const step = needsCells ? cell_m * Math.ceil(longest / cell_m / 600) : longest;
  const corner = [west, south].map((it, axis) =>
    needsCells ? first[axis] + step * Math.floor((it - first[axis]) / step) : it,
  );
  const cells = [east, north].map((it, axis) => Math.ceil((it - corner[axis]) / step));
  const [across, along] = cells.map((count) => Math.ceil(count / PATCH_CELLS));
  // What lies in the street says nothing of an upper floor, so there it stays in the street.
  const reaches = shownFloor(moment) <= Math.max(...info.heights_m);
  const uFloor = form === "earth" || !reaches ? 0 : shownFloor(moment);
  const [low, middle, high] = threatLevels(info).map((threat) => threat?.value ?? 1e30);
  gpu.draw(SHADERS[form], {
    uniforms: {
      ...scale.uniforms(),
      ...gridUniforms(grids, blend),
      uPatches: [...corner, step, across],
      uBounds: [...corner, ...cells.map((count, axis) => corner[axis] + count * step)],
      uFloor,
      uHeight: heightCoordinate(info.heights_m, uFloor + HEAD_HEIGHT_M),
      uNearer: nearer + clamp(2 * camera.metresPerPixel, 0.05, 3),
      uIsEarth: form === "earth",
      uTrace: form === "zones" ? traceLevel(info) : 0,
      uThreats: [low, middle, high],
    },
    indices: PATCH,
    instances: across * along,
    depth: "glass",
  });
}

/**
 * One for each of THREATS. A gas may lack its mildest levels.
 * @param {import("../client.js").LayerInfo} info
 */
export function threatLevels({ threats }) {
  return THREATS.map((_, zone) => threats.find(({ name }) => name.endsWith(String(zone + 1))));
}
