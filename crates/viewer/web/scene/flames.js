// Draws flames on the buildings that burn.

import { AREA_GLSL } from "./areas.js";
import { shader } from "./glsl.js";
import { Memo } from "./tables.js";

/** @typedef {ReturnType<import("./areas.js").Areas["at"]>["burning"]} Burning */

const [ROOF_PER_FLAME_M2, MOST_ON_A_ROOF, MOST_FLAMES] = [25, 22, 4000];
/** Of a flame's height, by `fieryness`. */
const VIGOUR = [0, 0.8, 1.2, 0.9];

const FLAME = shader(
  "vec2 vAcross; flat float vSeed",
  `${AREA_GLSL}
  in vec4 aFoot;
  in vec2 aHeightAndArea;
  uniform bool uIsCutAway;
  void main() {
    Area area = areaAt(uint(aHeightAndArea.y));
    vec3 foot = aFoot.xyz - vec3(0, 0, aFoot.w * (uIsCutAway ? 1.0 : 1.0 - area.standing));
    int corner = int[](0, 1, 3, 0, 3, 2)[gl_VertexID % 6];
    vAcross = vec2(2 * (corner & 1) - 1, corner >> 1);
    vSeed = hash(aFoot.xy);
    vPick = 0u;
    float height = aHeightAndArea.x * (0.7 + 0.6 * vSeed);
    float pixels = max(height / metresPerPixel(foot), 11.0);
    vec4 clip = shifted(project(foot, 0.5 * height), pixels * (vAcross * vec2(0.42, 1) - vec2(0, 0.12)));
    gl_Position = area.level > uLevel ? NOWHERE : clip;
  }`,
  `void main() {
    float up = vAcross.y;
    float licking = noise(vec2(2.2 * vAcross.x + 40.0 * vSeed, 3.5 * up - 3.0 * uClock)) - 0.5;
    float width = 2.3 * sqrt(up) * pow(1.0 - up, 1.15);
    float heat = width - abs(vAcross.x + 0.8 * licking * up) + 0.35 * licking * up;
    vec3 colour = mix(vec3(0.86, 0.22, 0.03), vec3(1, 0.62, 0.1), smoothstep(0.05, 0.4, heat));
    colour = mix(colour, vec3(1, 0.96, 0.7), smoothstep(0.45, 0.85, heat));
    paint(colour, 0.9 * smoothstep(0.0, 0.3, heat) * smoothstep(0.0, 0.2, up));
  }`,
);

export class Flames {
  #memo = new Memo();

  /**
   * @param {import("./gpu.js").Gpu} gpu
   * @param {import("../client.js").MapData} map
   * @param {Burning} burning
   * @param {boolean} isCutAway
   */
  draw(gpu, map, burning, isCutAway) {
    const attributes = this.#memo.get([burning], () => place(map, burning));
    const count = attributes.aFoot.length / 4;
    gpu.draw(FLAME, { attributes, uniforms: { uIsCutAway: isCutAway }, count, depth: "glass" });
  }
}

/**
 * Spreads flames evenly over the roofs.
 * @param {import("../client.js").MapData} map
 * @param {Burning} burning
 */
function place({ roofs, areas }, burning) {
  const most = Math.max(Math.min(MOST_ON_A_ROOF, MOST_FLAMES / burning.length), 1);
  const fires = new Map(burning.map(({ index, fieryness }) => [index, { fieryness, owed: 0.5 }]));
  /** @type {number[][]} */
  const [feet, heights] = [[], []];
  for (let at = 0; fires.size > 0 && at < roofs.indices.length; at += 3) {
    const index = roofs.areas[roofs.indices[at]];
    const fire = fires.get(index);
    if (!fire) continue;
    const [a, b, c] = [...roofs.indices.subarray(at, at + 3)].map((vertex) => [
      ...roofs.positions.subarray(3 * vertex, 3 * vertex + 3),
      roofs.rises[vertex],
    ]);
    const { area_m2 } = areas[index];
    const each_m2 = area_m2 / Math.min(Math.ceil(area_m2 / ROOF_PER_FLAME_M2), most);
    fire.owed +=
      Math.abs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2 / each_m2;
    for (let nth = 1; fire.owed >= 1; fire.owed--, nth++) {
      // A sequence that leaves no clumps, folded into the triangle.
      const shares = [(0.6 + nth * 0.754878) % 1, (0.8 + nth * 0.56984) % 1];
      const [u, v] = shares[0] + shares[1] > 1 ? shares.map((share) => 1 - share) : shares;
      const foot = a.map((part, axis) => part + u * (b[axis] - part) + v * (c[axis] - part));
      for (let corner = 0; corner < 6; corner++) {
        feet.push(...foot);
        heights.push(1.45 * Math.min(Math.sqrt(each_m2), 12) * VIGOUR[fire.fieryness], index);
      }
    }
  }
  return { aFoot: new Float32Array(feet), aHeightAndArea: new Float32Array(heights) };
}
