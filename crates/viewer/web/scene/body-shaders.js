// The shaders of bodies. They read a frame's columns as they are, so no script runs for each body.

import { AREA_GLSL } from "./areas.js";
import { PIECE } from "./figures.js";
import { shader, vec3 } from "./glsl.js";
import { iconIndex } from "./icons.js";
import { markerShader } from "./markers.js";
import { COLOURS } from "./palette.js";
import { HURT_BELOW, ROLE_GLSL, STATES, STATUS } from "./roles.js";

/** What a pass of markers shows. */
export const MARK = { hiddenBody: 0, body: 1, state: 2, badge: 3 };
export const RANKS = ["thing", "person", "agent"];

const states = Object.values(STATES);
const BODY_GLSL = `${AREA_GLSL}${ROLE_GLSL}
in vec2 aPosition, aNextPosition, aVelocity;
in float aZ, aNextZ, aKind, aGroup, aStatus, aHitPoints, aDamage, aBuriedness, aKnown, aValue;
in uint aArea;
uniform sampler2D uRoles, uTrack;
uniform usampler2D uAreaIds;
uniform int uAreaCount, uTrackPoints, uFirstRow;
uniform uint uFirstNumber;
uniform float uBlend;
uniform bool uIsColoured;

const int WELL = -1, ${Object.keys(STATES).map((name, index) => `${name.toUpperCase()} = ${index}`)};
const int ${RANKS.map((name, index) => `${name.toUpperCase()} = ${index}`)};
const vec3 STATE_COLOURS[] = vec3[](${states.map((state) => vec3(state.colour))});
const int STATE_ICONS[] = int[](${states.map((state) => iconIndex(state.icon))});

struct Body {
  vec3 at; vec2 heading; bool isMoving; bool isShown; bool isFigure;
  vec3 size; float shape; float leastPixels; vec3 colour; vec3 stateColour; float icon; int rank; int state;
};

uint areaIndex() {
  int low = 0, high = uAreaCount - 1;
  while (low < high) {
    int middle = (low + high) / 2;
    if (texelFetch(uAreaIds, cell(middle), 0).r < aArea) low = middle + 1;
    else high = middle;
  }
  return uint(low);
}

// The cycle's start, the points of its track, and its end.
vec2 waypoint(int row, int index) {
  if (index < 0) return aPosition;
  return index < uTrackPoints ? texelFetch(uTrack, cell(row * uTrackPoints + index), 0).xy : aNextPosition;
}

Body bodyAt(int row) {
  Body body;
  int role = 4 * roleIndex(aKind, aGroup);
  vec4 form = texelFetch(uRoles, cell(role), 0), dress = texelFetch(uRoles, cell(role + 1), 0);
  vec4 more = texelFetch(uRoles, cell(role + 2), 0);
  body.size = form.xyz;
  body.shape = form.w;
  body.leastPixels = texelFetch(uRoles, cell(role + 3), 0).x;
  body.icon = dress.w;
  body.rank = int(more.x);
  body.isFigure = uMetresPerPixel < (uAbove ? more.z : more.y);

  // A track's points are in the middles of equal parts of the cycle.
  float points = float(uTrackPoints), place = uBlend * points - 0.5, leg = floor(place);
  float start = max(leg, -0.5), end = min(leg + 1.0, points - 0.5);
  vec2 from = waypoint(row, int(leg)), to = waypoint(row, int(leg) + 1);
  vec2 at = mix(from, to, uTrackPoints > 0 ? (place - start) / (end - start) : uBlend);
  body.at = vec3(at, groundHeight(at) + mix(aZ, aNextZ, uBlend));
  vec2 way = distance(from, to) > 0.5 ? to - from : aVelocity;
  body.isMoving = length(way) > 0.15;
  // Who stands still faces any way, but always the same.
  float any = body.rank == THING ? 0.0 : 2.4 * float(row % 1000);
  body.heading = length(way) > 0.005 && more.w > 0.0 ? normalize(way) : vec2(sin(any), cos(any));

  bool hasLeft = aStatus == ${STATUS.evacuated}.0, knowsHealth = hasValue(aHitPoints);
  body.state = body.rank == THING ? WELL
    : knowsHealth && aHitPoints <= 0.0 ? DEAD
    : hasLeft ? SHELTERED
    : aStatus == ${STATUS.carried}.0 ? CARRIED
    : aBuriedness > 0.0 ? BURIED
    : (knowsHealth && aHitPoints < ${HURT_BELOW}.0) || aDamage > 0.0 ? HURT : WELL;
  body.colour = dress.rgb;
  body.stateColour = body.state == WELL ? dress.rgb : STATE_COLOURS[max(body.state, 0)];
  if (uIsColoured) {
    body.colour = hasValue(aValue) ? scaleColour(aValue) : ${vec3(COLOURS.noValue)};
    body.stateColour = body.colour;
  }

  body.isShown = aKnown > 0.0 && aStatus != ${STATUS.waiting}.0;
  if (hasLeft || uLevel < 1e3) {
    Area area = areaAt(areaIndex());
    bool isOnLevel = uLevel > 1e3 || area.level == uLevel || (area.isStair && area.level + 1.0 == uLevel);
    body.isShown = body.isShown && isOnLevel && (!hasLeft || area.isRefuge);
  }
  vPick = uFirstNumber + uint(row);
  return body;
}

// How much a figure is enlarged, so that it stays visible.
float growth(Body body) {
  float longest = max(body.size.x, max(body.size.y, body.size.z));
  return max(body.leastPixels * metresPerPixel(body.at) / longest, 1.0);
}

vec2 turned(vec2 point, vec2 heading) { return point.x * vec2(heading.y, -heading.x) + point.y * heading; }
`;

export const FIGURE = shader(
  "flat vec3 vColour",
  `${BODY_GLSL}
  in vec4 aCorner;
  uniform float uShape;
  uniform bool uSwims;
  void main() {
    int row = uFirstRow + gl_InstanceID, piece = int(aCorner.w);
    Body body = bodyAt(row);
    vec3 corner = aCorner.xyz;
    float swing = body.isMoving ? sin(9.0 * uClock + float(row % 100)) : 0.0;
    bool isLeg = piece == ${PIECE.leftLeg} || piece == ${PIECE.rightLeg};
    float side = piece == ${PIECE.leftLeg} ? swing : -swing;
    if (isLeg && uSwims) corner.z -= side * corner.y;
    else if (isLeg && body.rank != THING) corner.y += 2.0 * side * (0.46 - corner.z);
    if (piece == ${PIECE.tail}) corner.x += 4.0 * swing * (corner.y + 0.26);
    if (uSwims) corner.z -= 0.5;

    corner *= body.size;
    if (!uSwims && body.size.z > body.size.y) {
      float middle = 0.5 * body.size.z, lying = 0.5 * body.size.y;
      if (body.state == DEAD) corner = vec3(corner.x, middle - corner.z, corner.y + lying);
      if (body.state == CARRIED) corner = vec3(middle - corner.z, corner.x + 0.4, corner.y + 1.0);
      if (body.state == BURIED) corner.z = max(corner.z - middle, 0.0);
      if (body.state == HURT) corner.y += 0.6 * max(corner.z - middle, 0.0);
    }
    corner.xy = turned(corner.xy, body.heading);

    vec3 colour = body.rank == AGENT ? body.colour : body.stateColour;
    vColour = piece == ${PIECE.dark} ? ${vec3(COLOURS.ink)} + 0.08
      : piece == ${PIECE.light} ? mix(colour, vec3(1), 0.55) : isLeg ? 0.62 * colour : colour;
    vec4 clip = project(body.at + corner * growth(body), 0.0);
    gl_Position = body.isShown && body.isFigure && body.shape == uShape ? clip : NOWHERE;
  }`,
  "void main() { paint(lit(vColour, faceNormal(), 1.0) * 0.85 + 0.15 * vColour, 1.0); }",
);

export const BODY_SHADOW = shader(
  "vec2 vAcross",
  `${BODY_GLSL}
  uniform float uShape;
  uniform bool uFlies;
  void main() {
    Body body = bodyAt(uFirstRow + gl_InstanceID);
    int corner = int[](0, 1, 3, 0, 3, 2)[gl_VertexID];
    vAcross = 2.0 * vec2(corner & 1, corner >> 1) - 1.0;
    vec2 reach = turned(vAcross * (0.6 * body.size.xy + 0.2), body.heading) + vec2(0.12, 0.06) * body.size.z;
    vec3 point = body.at + vec3(reach * growth(body), 0);
    point.z += groundHeight(point.xy) - groundHeight(body.at.xy) - (uFlies ? aZ : 0.0);
    bool isDrawn = body.isShown && body.isFigure && body.shape == uShape;
    gl_Position = isDrawn ? project(point, 0.05 + uMetresPerPixel) : NOWHERE;
  }`,
  "void main() { paint(vec3(0.02, 0.03, 0.06), 0.42 * (1.0 - smoothstep(0.35, 1.0, length(vAcross)))); }",
);

export const BODY_MARKER = markerShader(`${BODY_GLSL}
  uniform int uMark;
  uniform float uDotPixels, uBadgePixels;

  void main() {
    Body body = bodyAt(gl_VertexID);
    bool isAgent = body.rank == AGENT, isDrawn = body.isShown;
    float height = body.size.z * (body.isFigure ? growth(body) : 1.0);
    float pixel = metresPerPixel(body.at);
    vec4 ahead = project(body.at + vec3(body.heading * pixel, 0), 0.0), here = project(body.at, 0.0);
    vec2 heading = normalize((ahead.xy / ahead.w - here.xy / here.w) * uViewport), upright = vec2(0, 1);
    // Beside a figure, a marker floats over its head.
    bool floats = body.isFigure && uMark >= ${MARK.state};
    vec3 at = body.at + vec3(0, 0, floats ? height * (body.state == DEAD ? 0.3 : 1.0) : 0.5 * height);
    vec2 shift = vec2(0, floats ? 0.8 * (isAgent ? uBadgePixels : uDotPixels + 3.0) : 0.0);
    float nearer = height + 4.0 * pixel;

    if (uMark == ${MARK.badge}) {
      isDrawn = isDrawn && isAgent;
      mark(body.icon, body.colour, uBadgePixels, upright, body.state == DEAD ? 0.55 : 1.0);
    } else if (uMark == ${MARK.state}) {
      isDrawn = isDrawn && body.state != WELL;
      if (isAgent || body.state == CARRIED) shift += uBadgePixels * vec2(0.55, -0.45);
      float pixels = body.state == SHELTERED ? uDotPixels : max(1.4 * uDotPixels, 6.0);
      mark(float(STATE_ICONS[max(body.state, 0)]), body.stateColour, pixels, upright, 1.0);
    } else if (isAgent) {
      isDrawn = isDrawn && body.isMoving && !body.isFigure;
      mark(${iconIndex("pointer")}.0, body.colour, 2.0 * uBadgePixels, heading, 1.0);
    } else {
      bool isHidden = uMark == ${MARK.hiddenBody}, isDot = body.rank == PERSON && !body.isMoving;
      isDrawn = isDrawn && body.state == WELL && (isHidden || !body.isFigure);
      float pixels = uDotPixels * (body.size.y > 2.0 ? 1.6 : 1.0);
      mark(isDot ? ${iconIndex("dot")}.0 : body.icon, body.colour, pixels, heading, isHidden ? 0.65 : 1.0);
    }
    gl_Position = isDrawn ? shifted(project(at, min(nearer, 2.0 + pixel)), shift) : NOWHERE;
  }`);
