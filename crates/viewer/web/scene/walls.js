// Draws buildings, whole or cut away, and the walls of rooms and yards.

import { MESH_GLSL, meshDrawing } from "./areas.js";
import { shader, vec3 } from "./glsl.js";
import { COLOURS } from "./palette.js";

/** @import {MapData, Mesh} from "../client.js" */
/** @import {Gpu} from "./gpu.js" */

/** Walls that are cut away are low enough to see people over. */
const [INDOOR_WALL_M, OUTDOOR_WALL_M, HALF_THICKNESS_M] = [0.9, 0.35, 0.1];
/** From further away a line does for a low wall. */
const MOST_METRES_PER_PIXEL = 0.2;

const SHELL_GLSL = `${MESH_GLSL}
// Among an imported mesh, only buildings with something to tell are drawn.
uniform bool uOnlyNotable;

vec4 projectShell(Area area) {
  vec4 clip = projectArea(area, aPosition - vec3(0, 0, aRise * (1.0 - area.standing)));
  return uOnlyNotable && !area.isNotable ? NOWHERE : clip;
}
`;

const SHELL = shader(
  "float vRise; flat vec4 vColour; flat vec3 vState",
  `${SHELL_GLSL}
  void main() {
    Area area = areaAt(aArea);
    vRise = aRise * area.standing;
    vColour = vec4(area.colour, area.light);
    vState = vec3(area.storey, area.fire, area.damage);
    gl_Position = projectShell(area);
  }`,
  `uniform float uOpacity;

  float windowShare(vec2 place) {
    vec2 blur = fwidth(place), inside = vec2(0.26, 0.2) - abs(fract(place) - vec2(0.5, 0.55));
    vec2 covered = clamp(inside / blur + 0.5, 0.0, 1.0);
    return mix(covered.x * covered.y, 0.2, smoothstep(0.15, 0.4, max(blur.x, blur.y)));
  }

  void main() {
    vec3 normal = faceNormal(), colour = vColour.rgb, point = vPlace + uTarget;
    float storey = vState.x, fire = vState.y, damage = vState.z;
    bool isRoof = normal.z > 0.5;
    float along = abs(normal.x) > abs(normal.y) ? point.y / normal.x : point.x / normal.y;
    float windows = isRoof ? 0.0 : windowShare(vec2(along / 2.8, vRise / storey));
    float blur = length(fwidth(vPlace));
    if (damage > 0.0 && uMetresPerPixel < 0.8) {
      vec2 at = isRoof ? point.xy : vec2(along, vRise);
      float grain = noise(at * 0.9), split = noise(at * 0.17) + 0.2 * grain - 0.6;
      split += 0.1 * abs(fract(0.6 * (at.x + at.y)) - 0.5) + 0.08 * abs(fract(0.9 * at.x - 0.4 * at.y) - 0.5);
      float crack = 1.0 - smoothstep(0.0, 1.3 * uPixelRatio * fwidth(split) + 1e-4, abs(split));
      crack *= smoothstep(0.0, 0.3, grain + damage - 0.65);
      colour *= 1.0 - 0.65 * crack / (1.0 + blur) + 0.5 * damage * damage * (grain - 0.5);
    }
    // Less of the sky reaches the foot of a wall.
    if (!isRoof) colour *= 0.68 + 0.26 * smoothstep(0.0, 7.0, vRise);
    colour = lit(colour, normal, sunShare(normal));
    colour = mix(colour, vColour.rgb, 0.35 * fire);
    colour = mix(colour, fire > 0.0 ? vec3(1.1, 0.95, 0.5) : colour * vec3(0.5, 0.56, 0.66), windows);
    paint(colour * vColour.a, uOpacity);
  }`,
);

const EDGE = shader(
  "flat float vLight",
  `${SHELL_GLSL}
  void main() {
    Area area = areaAt(aArea);
    vLight = area.light;
    gl_Position = projectShell(area);
  }`,
  "uniform vec4 uColour; void main() { paint(uColour.rgb * vLight, uColour.a); }",
);

const LOW_WALL = shader(
  "flat float vLight",
  `${MESH_GLSL}
  void main() {
    Area area = areaAt(aArea);
    vLight = area.light * aRise;
    gl_Position = projectArea(area, aPosition);
  }`,
  `void main() {
    vec3 normal = faceNormal();
    paint(lit(${vec3(COLOURS.wall)} * vLight, normal, sunShare(normal)), 1.0);
  }`,
);

/**
 * @param {Gpu} gpu
 * @param {Mesh} mesh With pairs of indices.
 * @param {number[]} colour
 * @param {number} opacity
 */
export function drawEdges(gpu, mesh, colour, opacity) {
  const uniforms = { uColour: [...colour, opacity], uNearer: 2, uOnlyNotable: false };
  gpu.draw(EDGE, { ...meshDrawing(mesh), uniforms, mode: "LINES", depth: "glass" });
}

export class Walls {
  /** Made when first needed, by the feet that they stand on. @type {Map<Mesh, Mesh>} */
  #lowWalls = new Map();

  /** @param {MapData} map */
  constructor(map) {
    this.map = map;
    const { indices, rises, areas } = map.walls;
    /** @type {number[][]} */
    const [shells, eaves, buildingFeet, otherFeet] = [[], [], [], []];
    // A piece of wall is two triangles, of which the first starts with its foot and the second ends with its top.
    for (let at = 0; at < indices.length; at += 6) {
      const isBuilding = map.areas[areas[indices[at]]].kind === "building";
      if (isBuilding) {
        for (let corner = 0; corner < 6; corner++) shells.push(indices[at + corner]);
        eaves.push(indices[at + 4], indices[at + 5]);
      }
      const isLintel = rises[indices[at]] > 0;
      if (!isLintel) (isBuilding ? buildingFeet : otherFeet).push(indices[at], indices[at + 1]);
    }
    const part = (/** @type {number[]} */ some) => ({
      ...map.walls,
      indices: new Uint32Array(some),
    });
    this.shells = part(shells);
    this.eaves = part(eaves);
    this.buildingFeet = part(buildingFeet);
    this.otherFeet = part(otherFeet);
  }

  /** @param {Gpu} gpu */
  drawBuildings(gpu) {
    for (const mesh of [this.map.roofs, this.shells]) {
      gpu.draw(SHELL, { ...meshDrawing(mesh), uniforms: { uOnlyNotable: false, uOpacity: 1 } });
    }
  }

  /** Over an imported mesh, whose buildings are not quite the map's. @param {Gpu} gpu */
  drawStates(gpu) {
    const uNearer = 3 / Number(gpu.shared.uMetresPerPixel);
    for (const mesh of [this.shells, this.map.roofs]) {
      const uniforms = { uOnlyNotable: true, uOpacity: 0.6, uNearer };
      gpu.draw(SHELL, { ...meshDrawing(mesh), uniforms, depth: "glass" });
    }
  }

  /** @param {Gpu} gpu */
  drawEaves(gpu) {
    drawEdges(gpu, this.eaves, COLOURS.ink, 0.45);
  }

  /**
   * @param {Gpu} gpu
   * @param {boolean} isCutAway Whether buildings have low walls too.
   */
  drawLowWalls(gpu, isCutAway) {
    for (const feet of isCutAway ? [this.otherFeet, this.buildingFeet] : [this.otherFeet]) {
      if (Number(gpu.shared.uMetresPerPixel) > MOST_METRES_PER_PIXEL) {
        drawEdges(gpu, feet, COLOURS.wall, feet === this.otherFeet ? 0.4 : 0.9);
      } else {
        const walls = this.#lowWalls.get(feet) ?? lowWallsOn(feet, this.map);
        this.#lowWalls.set(feet, walls);
        gpu.draw(LOW_WALL, meshDrawing(walls));
      }
    }
  }
}

/** Corner i is at the far end if i & 1, on the left if i & 2, and on top if i & 4. */
const BOX_FACES = [
  [4, 5, 7, 6],
  [0, 1, 5, 4],
  [2, 3, 7, 6],
  [0, 2, 6, 4],
  [1, 3, 7, 5],
].flatMap(([a, b, c, d]) => [a, b, c, a, c, d]);

/**
 * A box on each edge. `rises` holds its lightness.
 * @param {Mesh} feet
 * @param {MapData} map
 * @returns {Mesh}
 */
function lowWallsOn(feet, map) {
  const count = feet.indices.length / 2;
  const [positions, rises] = [new Float32Array(24 * count), new Float32Array(8 * count)];
  const [areas, indices] = [new Uint32Array(8 * count), new Uint32Array(BOX_FACES.length * count)];
  for (let box = 0; box < count; box++) {
    const [first, last] = feet.indices.subarray(2 * box);
    const ends = [first, last].map((vertex) => feet.positions.subarray(3 * vertex));
    const [east, north] = [ends[1][0] - ends[0][0], ends[1][1] - ends[0][1]];
    const isOutdoors = map.areas[feet.areas[first]].kind === "ground";
    // Thinner outdoors, so that it lies within a building's low wall.
    const half = (HALF_THICKNESS_M * (isOutdoors ? 0.9 : 1)) / (Math.hypot(east, north) || 1);
    for (let corner = 0; corner < 8; corner++) {
      const [x, y, z] = ends[corner & 1];
      const [along, left] = [corner & 1 ? half : -half, corner & 2 ? half : -half];
      const rise = corner & 4 ? (isOutdoors ? OUTDOOR_WALL_M : INDOOR_WALL_M) : 0;
      const at = 3 * (8 * box + corner);
      positions[at] = x + east * along - north * left;
      positions[at + 1] = y + north * along + east * left;
      positions[at + 2] = z + rise;
    }
    rises.fill(isOutdoors ? 0.7 : 1, 8 * box, 8 * box + 8);
    areas.fill(feet.areas[first], 8 * box, 8 * box + 8);
    for (const [at, corner] of BOX_FACES.entries())
      indices[BOX_FACES.length * box + at] = 8 * box + corner;
  }
  return { positions, rises, areas, indices };
}
