// Draws an imported mesh.

import { shader, vec3 } from "./glsl.js";
import { COLOURS } from "./palette.js";

const SCENERY = shader(
  "vec3 vColour",
  `in vec3 aPosition;
  in vec4 aColour;
  uniform bool uIsColoured;
  void main() {
    vPick = 0u;
    // Without colours of its own, what stands on the ground is lighter than the ground.
    float standing = smoothstep(0.5, 3.0, aPosition.z - groundHeight(aPosition.xy));
    vec3 plain = mix(${vec3(COLOURS.road)}, ${vec3(COLOURS.building)}, standing);
    vColour = uIsColoured ? aColour.rgb / 255.0 : plain;
    gl_Position = project(aPosition, 0.0);
  }`,
  `uniform float uLight;
  void main() {
    vec3 normal = faceNormal();
    // Muted, so that its colours are not taken for the run's.
    vec3 colour = mix(vec3(dot(vColour, vec3(0.3, 0.55, 0.15))), vColour, 0.7);
    paint(lit(colour, normal, sunShare(normal)) * uLight, 1.0);
  }`,
);

/**
 * @param {import("./gpu.js").Gpu} gpu
 * @param {import("./moment.js").Moment} moment
 * @param {import("../client.js").Scenery} scenery
 */
export function drawScenery(gpu, moment, { positions, colours, indices }) {
  gpu.draw(SCENERY, {
    attributes: { aPosition: positions, aColour: colours ?? 0 },
    uniforms: { uIsColoured: colours !== null, uLight: moment.agent ? 0.4 : colours ? 0.78 : 0.95 },
    indices,
  });
}
