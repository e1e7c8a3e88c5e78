// Draws icons that keep their size on the screen.

import { shader, vec3 } from "./glsl.js";
import { iconIndex, SPRITE_SHARE } from "./icons.js";
import { COLOURS } from "./palette.js";

/**
 * @typedef {object} Pin
 * @property {import("./camera.js").Point} at
 * @property {import("./icons.js").Icon} icon
 * @property {import("./palette.js").Colour} colour
 * @property {number} size CSS pixels.
 * @property {number} [number] For picking.
 */

/**
 * A shader for points, whose vertices call `mark`.
 * @param {string} vertex
 */
export function markerShader(vertex) {
  return shader(
    "flat vec4 vColour; flat vec4 vSprite; flat vec3 vOutline",
    `// Up is the icon's direction on the screen.
    void mark(float icon, vec3 colour, float pixels, vec2 up, float opacity) {
      gl_PointSize = pixels * uPixelRatio * ${SPRITE_SHARE};
      vColour = vec4(colour, opacity);
      vSprite = vec4(up, icon, log2(64.0 / gl_PointSize) - 0.4);
      float lightness = dot(colour, vec3(0.3, 0.59, 0.11));
      // Outlines would swamp the tiny dots of a great crowd.
      vec3 outline = lightness < 0.49 && pixels > 8.5 ? vec3(1) : ${vec3(COLOURS.ink)};
      vOutline = lightness < 0.15 ? vec3(1) : mix(colour * 0.75, outline, smoothstep(3.0, 7.0, pixels));
    }
    ${vertex}`,
    `uniform sampler2DArray uSprites;
    void main() {
      vec2 at = gl_PointCoord - 0.5, up = vSprite.xy;
      at = vec2(at.x * up.y + at.y * up.x, at.y * up.y - at.x * up.x);
      vec2 cover = textureLod(uSprites, vec3(at + 0.5, vSprite.z), vSprite.w).rg;
      if (cover.g < 0.04) discard;
      paint(mix(vOutline, vColour.rgb, cover.r / cover.g), cover.g * vColour.a);
    }`,
  );
}

const PIN = markerShader(`
  in vec3 aPosition, aColour;
  in vec2 aIconAndSize;
  in uint aNumber;
  void main() {
    vPick = aNumber;
    mark(aIconAndSize.x, aColour, aIconAndSize.y, vec2(0, 1), 1.0);
    gl_Position = project(aPosition, 0.0);
  }`);

/** @param {Pin[]} pins */
export function pinDrawing(pins) {
  const attributes = {
    aPosition: new Float32Array(3 * pins.length),
    aColour: new Float32Array(3 * pins.length),
    aIconAndSize: new Float32Array(2 * pins.length),
    aNumber: Uint32Array.from(pins, (pin) => pin.number ?? 0),
  };
  for (const [index, { at, colour, icon, size }] of pins.entries()) {
    attributes.aPosition.set(at, 3 * index);
    attributes.aColour.set(colour, 3 * index);
    attributes.aIconAndSize.set([iconIndex(icon), size], 2 * index);
  }
  return { attributes, count: pins.length };
}

/**
 * @param {import("./gpu.js").Gpu} gpu
 * @param {ReturnType<typeof pinDrawing>} drawing
 */
export function drawPins(gpu, drawing) {
  gpu.draw(PIN, { ...drawing, mode: "POINTS", depth: "over" });
}
