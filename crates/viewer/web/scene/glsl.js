// What all shaders share: projection, the ground's height, light, colour scales and picking.

import { LIST_WIDTH } from "./gpu.js";
import { NO_VALUE, STOPS } from "./scale.js";

/** What a pass draws into. */
export const PASS = { picture: 0, picking: 1, shadows: 2 };
/** Towards the sun, which stands in the west-south-west. */
export const SUN = [-0.58, -0.3, 0.757];

/** @param {number[]} values */
export function vec3(values) {
  return `vec3(${values.map((value) => value.toFixed(4))})`;
}

const COMMON = `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2D;
precision highp sampler3D;
precision highp sampler2DShadow;
precision mediump sampler2DArray;

// Takes a position relative to the target, which keeps floats exact far from the origin.
uniform mat4 uProjection;
uniform vec3 uTarget, uForward;
uniform float uDistance, uMetresPerPixel, uPixelRatio, uClock, uLevel;
uniform bool uAbove;
uniform vec2 uViewport;

ivec2 cell(int index) { return ivec2(index % ${LIST_WIDTH}, index / ${LIST_WIDTH}); }

// From the eye to a point, in units of the eye's distance from the target.
vec3 sightLine(vec3 point) { return uAbove ? uForward : uForward + (point - uTarget) / uDistance; }

float hash(vec2 seed) {
  vec3 mixed = fract(seed.xyx * vec3(0.1372, 0.2519, 0.1931));
  mixed += dot(mixed, mixed.zxy + 27.31);
  return fract((mixed.x + mixed.y) * mixed.z);
}

float noise(vec2 at) {
  vec2 corner = floor(at), share = smoothstep(0.0, 1.0, at - corner), one = vec2(1, 0);
  return mix(mix(hash(corner), hash(corner + one), share.x),
             mix(hash(corner + one.yx), hash(corner + 1.0), share.x), share.y);
}

uniform vec3 uStops[${STOPS}];
uniform vec2 uRange;
uniform bool uLogarithmic, uCategorical;

bool hasValue(float value) { return value > ${NO_VALUE / 2}; }

float scaleShare(float value) {
  float placed = uLogarithmic ? log(max(value, 1e-30)) : value;
  return clamp((placed - uRange.x) / (uRange.y - uRange.x), 0.0, 1.0);
}

vec3 scaleColour(float value) {
  if (uCategorical) return uStops[int(mod(value, ${STOPS}.0))];
  float place = scaleShare(value) * ${STOPS - 1}.0;
  int lower = min(int(place), ${STOPS - 2});
  return mix(uStops[lower], uStops[lower + 1], place - float(lower));
}
`;

const VERTEX = `
// Relative to the target.
out vec3 vPlace;
flat out uint vPick;
const vec4 NOWHERE = vec4(2, 2, 2, 1);

// For the depth test alone, the point is nearer by so many metres.
vec4 project(vec3 point, float nearer) {
  vPlace = point - uTarget;
  return uProjection * vec4(vPlace - sightLine(point) * min(nearer, 0.3 * uDistance), 1);
}

float metresPerPixel(vec3 point) { return uMetresPerPixel * dot(sightLine(point), uForward); }

vec4 shifted(vec4 clip, vec2 pixels) { return clip + vec4(2.0 * pixels / uViewport * clip.w, 0, 0); }

uniform sampler2D uRelief;
// The first height's x and y, and the cell's side.
uniform vec3 uReliefGrid;
uniform vec2 uReliefSize;

float reliefAt(vec2 node) {
  vec2 inside = min(node, uReliefSize - 1.0);
  return texelFetch(uRelief, cell(int(inside.y) * int(uReliefSize.x) + int(inside.x)), 0).r;
}

// On the terrain's triangles, whose cells are cut from south-west to north-east.
float groundHeight(vec2 at) {
  if (uReliefSize.x < 2.0) return reliefAt(vec2(0));
  vec2 place = clamp((at - uReliefGrid.xy) / uReliefGrid.z, vec2(0), uReliefSize - 1.0);
  vec2 node = floor(place), share = place - node;
  float first = reliefAt(node), last = reliefAt(node + 1.0);
  float between = reliefAt(node + (share.x > share.y ? vec2(1, 0) : vec2(0, 1)));
  return first + (between - first) * max(share.x, share.y) + (last - between) * min(share.x, share.y);
}

vec3 groundNormal(vec2 at) {
  vec2 reach = vec2(uReliefGrid.z, 0);
  return normalize(vec3(groundHeight(at - reach) - groundHeight(at + reach),
                        groundHeight(at - reach.yx) - groundHeight(at + reach.yx), 2.0 * reach.x));
}
`;

const FRAGMENT = `
in vec3 vPlace;
flat in uint vPick;
out vec4 fragment;
uniform int uPass;
uniform uint uSelected;
uniform sampler2DShadow uShadows;
uniform mat4 uSunProjection;
uniform float uShadowTexel;
const vec3 SUN = ${vec3(SUN)};

// Of a flat face, on the side that is seen.
vec3 faceNormal() { return normalize(cross(dFdx(vPlace), dFdy(vPlace))); }

float sunShare(vec3 normal) {
  vec3 lifted = vPlace + (1.5 * normal + SUN) * uShadowTexel;
  vec3 mapped = (uSunProjection * vec4(lifted, 1)).xyz;
  float beyond = smoothstep(0.9, 1.0, max(abs(mapped.x), abs(mapped.y)));
  return max(textureLod(uShadows, 0.5 + 0.5 * mapped, 0.0), beyond);
}

// What lies level in the sun keeps its colour, and so matches the legend.
vec3 lit(vec3 colour, vec3 normal, float sun) {
  vec3 sky = vec3(0.56, 0.6, 0.68) * (0.9 + 0.1 * normal.z - 0.08 * normal.y);
  return colour * (sky + vec3(0.44, 0.4, 0.32) * sun * max(dot(normal, SUN), 0.0) / SUN.z);
}

// 1 on the whole numbers of a quantity, in lines a pixel wide that fade where they would merge.
float contour(float quantity) {
  float change = max(fwidth(quantity), 1e-6);
  float line = 1.0 - min(abs(fract(quantity + 0.5) - 0.5) / (change * uPixelRatio), 1.0);
  return line * (1.0 - smoothstep(0.08, 0.3, change));
}

// Slanting stripes on the screen, from 0 to 1.
float hatching() {
  return smoothstep(0.2, 0.3, abs(fract((gl_FragCoord.x + gl_FragCoord.y) / (14.0 * uPixelRatio)) - 0.5));
}

void paint(vec3 colour, float opacity) {
  if (uPass == ${PASS.picking}) {
    fragment = vec4((uvec4(vPick) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0;
  } else {
    bool isSelected = vPick != 0u && vPick == uSelected;
    fragment = vec4(isSelected ? 0.2 + colour * 0.95 : colour, 1) * opacity;
  }
}
`;

/**
 * @param {string} varyings Passed from the vertex to the fragment, as in "vec3 vA; flat float vB".
 * @param {string} vertex
 * @param {string} fragment
 * @returns {import("./gpu.js").Shader}
 */
export function shader(varyings, vertex, fragment) {
  const declared = (/** @type {string} */ direction) =>
    varyings.replace(/\s*(flat )?([^;]+);?/g, `$1${direction} $2;\n`);
  return {
    vertex: COMMON + VERTEX + declared("out") + vertex,
    fragment: COMMON + FRAGMENT + declared("in") + fragment,
  };
}
