// Draws what lies flat: the backdrop, terrain, floors, kerbs, exits and water.

import { MESH_GLSL, meshDrawing } from "./areas.js";
import { shader, vec3 } from "./glsl.js";
import { showsLevel } from "./moment.js";
import { COLOURS, mix } from "./palette.js";
import { roundStep } from "./scale.js";
import { drawEdges } from "./walls.js";

/** @import {Mesh} from "../client.js" */
/** @import {Gpu} from "./gpu.js" */
/** @import {Moment} from "./moment.js" */

const BACKDROP = shader(
  "vec2 vAcross",
  `uniform vec4 uDisc;
  void main() {
    vAcross = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0;
    vPick = 0u;
    gl_Position = project(uDisc.xyz + vec3(vAcross * uDisc.w, 0), 0.0);
    gl_Position.z = 0.99999 * gl_Position.w;
  }`,
  `void main() {
    vec3 colour = ${vec3(COLOURS.backdrop)} * (0.7 + 0.3 * sunShare(vec3(0, 0, 1)));
    paint(mix(colour, ${vec3(COLOURS.background)}, smoothstep(0.3, 1.0, length(vAcross))), 1.0);
  }`,
);
const QUAD = Uint32Array.of(0, 1, 3, 0, 3, 2);

const FLOOR = shader(
  "vec3 vColour; vec3 vNormal; flat float vContours; flat float vTreads",
  `${MESH_GLSL}
  uniform vec2 uHeights;
  // Set for the terrain, which lies under the areas and has none of its own.
  uniform float uTerrainLight;
  void main() {
    Area area = areaAt(aArea);
    bool isTerrain = uTerrainLight > 0.0, isNatural = isTerrain || area.isNatural;
    vNormal = uReliefSize.x > 1.0 ? groundNormal(aPosition.xy) : vec3(0, 0, 1);
    float altitude = (aPosition.z - uHeights.x) / max(uHeights.y - uHeights.x, 30.0);
    vec3 land = mix(${vec3(COLOURS.lowland)}, ${vec3(COLOURS.highland)}, altitude);
    land = mix(land, ${vec3(COLOURS.rock)}, 1.0 - smoothstep(0.6, 0.87, vNormal.z));
    vColour = (isNatural ? land : area.floorColour) * (isTerrain ? uTerrainLight : area.light);
    vContours = float(isNatural);
    vTreads = float(!isTerrain && area.isStair);
    if (isTerrain) area.level = 0.0;
    gl_Position = projectArea(area, aPosition);
    if (isTerrain) vPick = 0u;
  }`,
  `uniform float uContourStep;
  void main() {
    vec3 normal = normalize(vNormal);
    float height = vPlace.z + uTarget.z;
    float quantity = vTreads > 0.0 ? height / 0.2 + 0.5 : height / uContourStep + 0.37;
    float lines = vContours + vTreads > 0.0 ? contour(quantity) : 0.0;
    paint(lit(vColour, normal, sunShare(normal)) * (1.0 - lines * (0.13 * vContours + 0.5 * vTreads)), 1.0);
  }`,
);

const EXIT = shader(
  "",
  `in vec3 aPosition;
  in uint aArea;
  uniform sampler2D uIsShown;
  void main() {
    vPick = 0u;
    bool isShown = texelFetch(uIsShown, cell(int(aArea)), 0).r > 0.0;
    gl_Position = isShown ? project(aPosition, 0.05 + uMetresPerPixel) : NOWHERE;
  }`,
  `void main() { paint(${vec3(COLOURS.safe)}, 0.5 + 0.14 * hatching()); }`,
);

const WATER = shader(
  "flat float vLight",
  `${MESH_GLSL}
  void main() {
    Area area = areaAt(aArea);
    vLight = area.light;
    gl_Position = projectArea(area, aPosition);
  }`,
  `uniform float uOpacity;
  void main() {
    vec2 at = (vPlace + uTarget).xy * vec2(0.25, 0.6);
    float swell = noise(at + 0.25 * uClock) + noise(1.7 * at.yx - 0.2 * uClock);
    float glint = pow(1.0 - abs(swell - 1.0), 6.0) * (1.0 - smoothstep(0.2, 0.8, uMetresPerPixel));
    paint((${vec3(COLOURS.water)} + 0.07 * glint) * vLight, uOpacity);
  }`,
);

const SHORE = shader(
  "vec3 vColour",
  `${MESH_GLSL}
  void main() {
    Area area = areaAt(aArea);
    vColour = area.light * (aRise > 0.0 ? ${vec3(COLOURS.water)} : ${vec3(COLOURS.bed)});
    gl_Position = projectArea(area, aPosition);
  }`,
  "void main() { paint(lit(vColour, faceNormal(), 1.0), 0.55); }",
);

export class Ground {
  /** @param {import("./site.js").Site} site */
  constructor(site) {
    this.site = site;
    this.shores = shoresOf(site.map);
    const [low, high] = site.heights;
    this.uniforms = {
      uHeights: [low, high],
      uContourStep: roundStep(Math.max((high - low) / 25, 2)),
    };
  }

  /** It is behind all else, so that cellars and water reach below it. @param {Gpu} gpu */
  drawBackdrop(gpu) {
    const { middle, radius, map } = this.site;
    if (map.relief) return;
    const uDisc = [middle[0], middle[1], 0, 2.6 * radius];
    gpu.draw(BACKDROP, { uniforms: { uDisc }, indices: QUAD, depth: "glass" });
  }

  /**
   * @param {Gpu} gpu
   * @param {Moment} moment
   * @param {number} [sunk] How far it gives way to other things, m.
   */
  drawTerrain(gpu, moment, sunk = 0) {
    const uTerrainLight = moment.agent ? 0.35 : 0.68;
    const uniforms = {
      ...this.uniforms,
      uTerrainLight,
      uNearer: -0.5 - sunk / moment.camera.metresPerPixel,
    };
    gpu.draw(FLOOR, { ...meshDrawing(this.site.map.terrain), uniforms });
  }

  /** @param {Gpu} gpu */
  drawFloors(gpu) {
    const uniforms = { ...this.uniforms, uTerrainLight: 0 };
    gpu.draw(FLOOR, { ...meshDrawing(this.site.map.floors), uniforms });
  }

  /** @param {Gpu} gpu */
  drawBanks(gpu) {
    gpu.draw(SHORE, { ...meshDrawing(this.shores), depth: "glass" });
    drawEdges(gpu, this.site.map.kerbs, mix(COLOURS.road, COLOURS.white, 0.5), 0.35);
  }

  /**
   * @param {Gpu} gpu
   * @param {Moment} moment
   */
  drawExits(gpu, moment) {
    const { exits, exit_floors } = this.site.map;
    const data = Float32Array.from(exits, ({ level }) => Number(showsLevel(moment, level)));
    gpu.draw(EXIT, {
      ...meshDrawing(exit_floors),
      uniforms: { uIsShown: { data, form: "list" } },
      depth: "glass",
    });
  }

  /** @param {Gpu} gpu */
  drawWater(gpu) {
    const { water, relief } = this.site.map;
    // Terrain is not cut out under water, so that has to cover it.
    const uniforms = { uOpacity: relief ? 0.9 : 0.45, uNearer: 1 };
    gpu.draw(WATER, { ...meshDrawing(water), uniforms, depth: "glass" });
  }
}

/**
 * The sides of all water, from its bed up to its edge.
 * @param {import("../client.js").MapData} map
 * @returns {Mesh}
 */
function shoresOf({ kerbs, areas }) {
  /** @type {Record<keyof Mesh, number[]>} */
  const sides = { positions: [], rises: [], areas: [], indices: [] };
  for (let at = 0; at < kerbs.indices.length; at += 2) {
    const index = kerbs.areas[kerbs.indices[at]];
    const { kind, height } = areas[index];
    if (kind !== "water") continue;
    sides.indices.push(...QUAD.map((corner) => corner + sides.rises.length));
    for (const vertex of kerbs.indices.subarray(at, at + 2)) {
      const [x, y, z] = kerbs.positions.subarray(3 * vertex);
      sides.positions.push(x, y, z - height, x, y, z);
      sides.rises.push(0, height);
      sides.areas.push(index, index);
    }
  }
  return {
    positions: new Float32Array(sides.positions),
    rises: new Float32Array(sides.rises),
    areas: new Uint32Array(sides.areas),
    indices: new Uint32Array(sides.indices),
  };
}
