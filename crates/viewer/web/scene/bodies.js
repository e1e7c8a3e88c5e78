// Draws bodies: as figures from near, and as markers from afar or behind walls.

import { BODY_MARKER, BODY_SHADOW, FIGURE, MARK, RANKS } from "./body-shaders.js";
import { clamp } from "./camera.js";
import { FIGURES } from "./figures.js";
import { iconIndex } from "./icons.js";
import { colourValues } from "./moment.js";
import { mix } from "./palette.js";
import { firstNumber } from "./picking.js";
import { bodyStates, figureLimit, roleIndex, rolesOf, STATUS } from "./roles.js";
import { Memo, valueAt, valuesAt } from "./tables.js";

/** @import {Run, Table} from "../client.js" */
/** @import {Drawing, Gpu} from "./gpu.js" */
/** @import {Moment} from "./moment.js" */
/** @import {Role} from "./roles.js" */

/** @typedef {{first: number, end: number}} Span The rows among which some bodies are. */

const SHAPES = Object.keys(FIGURES);
/** A figure is enlarged until it is this long, so that it stays visible. @type {Record<string, number>} */
const LEAST_PIXELS = { furniture: 6, fish: 12, diver: 32, drone: 26 };
/** A marker is at least as large as this is on the ground. */
const DOT_M = 1;
const FULL_HEALTH = 10_000;
const NO_TRACK = new Float32Array(2);

export class Bodies {
  #cast = new Memo();
  #headings = new Memo();
  /** The last velocity of each vehicle that moved. @type {Map<number, number[]>} */
  #lastDriven = new Map();

  /** @param {Run} run */
  constructor(run) {
    this.roles = rolesOf(run);
    const data = this.roles.flatMap((role) => [
      [...role.size, SHAPES.indexOf(role.shape ?? "")],
      [...role.colour, iconIndex(role.icon)],
      [
        RANKS.indexOf(role.rank),
        figureLimit(role, false),
        figureLimit(role, true),
        Number(role.shape !== "furniture"),
      ],
      [LEAST_PIXELS[role.shape ?? ""] ?? 17, 0, 0, 0],
    ]);
    this.roleList = /** @type {const} */ ({ data: new Float32Array(data.flat()), form: "list4" });
  }

  /**
   * Where the bodies of each role are. Nobody's role changes, so this is found once.
   * @param {Table} table
   */
  cast(table) {
    return this.#cast.get([table.ids.length], () => {
      /** @type {Map<Role, Span>} */
      const spans = new Map();
      for (let row = 0; row < table.ids.length; row++) {
        const role =
          this.roles[roleIndex(valueAt(table, "kind", row), valueAt(table, "group", row))];
        const span = spans.get(role);
        if (span) span.end = row + 1;
        else spans.set(role, { first: row, end: row + 1 });
      }
      return spans;
    });
  }

  /**
   * Markers for those whom something hides. It comes before figures, which would hide each other.
   * @param {Gpu} gpu
   * @param {Moment} moment
   */
  drawHidden(gpu, moment) {
    if (moment.site.isBare) return;
    this.#drawMarkers(gpu, moment, MARK.hiddenBody, "hidden", () => true);
  }

  /**
   * @param {Gpu} gpu
   * @param {Moment} moment
   * @param {boolean} withShadows
   */
  drawFigures(gpu, moment, withShadows) {
    for (const [uShape, shape] of SHAPES.entries()) {
      const span = this.#spanOf(moment, (role) => role.shape === shape && isFigure(role, moment));
      if (!span) continue;
      const { corners, indices } = FIGURES[shape];
      const { attributes, uniforms: shared } = this.#inputs(moment, span.first);
      const uSwims = shape === "fish" || shape === "diver";
      const uniforms = { ...shared, uShape, uSwims, uFlies: shape === "drone" };
      const drawing = {
        attributes: { ...attributes, aCorner: corners },
        uniforms,
        instances: span.end - span.first,
      };
      if (withShadows && !uSwims) gpu.draw(BODY_SHADOW, { ...drawing, count: 6, depth: "glass" });
      gpu.draw(FIGURE, { ...drawing, indices });
    }
  }

  /**
   * @param {Gpu} gpu
   * @param {Moment} moment
   * @param {() => void} drawSigns They go over people, and under agents.
   */
  drawMarkers(gpu, moment, drawSigns) {
    const depth = moment.site.isBare ? "over" : "glass";
    this.#drawMarkers(gpu, moment, MARK.body, depth, (role) => !isFigure(role, moment));
    if (bodyStates(moment).length > 0) {
      this.#drawMarkers(gpu, moment, MARK.state, "over", (role) => role.rank === "person");
    }
    drawSigns();
    for (const mark of [MARK.badge, MARK.state]) {
      this.#drawMarkers(gpu, moment, mark, "over", (role) => role.rank === "agent");
    }
  }

  /**
   * @param {Gpu} gpu
   * @param {Moment} moment
   * @param {number} uMark
   * @param {NonNullable<Drawing["depth"]>} depth
   * @param {(role: Role) => boolean} takesPart
   */
  #drawMarkers(gpu, moment, uMark, depth, takesPart) {
    const span = this.#spanOf(moment, takesPart);
    if (!span) return;
    const { attributes, uniforms } = this.#inputs(moment);
    gpu.draw(BODY_MARKER, {
      attributes,
      uniforms: { ...uniforms, uMark, ...markerSizes(moment) },
      mode: "POINTS",
      first: span.first,
      count: span.end - span.first,
      depth,
    });
  }

  /**
   * @param {Moment} moment
   * @param {(role: Role) => boolean} takesPart
   * @returns {Span | null}
   */
  #spanOf({ frame: { tables } }, takesPart) {
    const cast = tables.bodies ? [...this.cast(tables.bodies)] : [];
    const spans = cast.filter(([role]) => takesPart(role)).map(([, span]) => span);
    if (spans.length === 0) return null;
    return {
      first: Math.min(...spans.map((it) => it.first)),
      end: Math.max(...spans.map((it) => it.end)),
    };
  }

  /**
   * @param {Moment} moment
   * @param {number} [firstInstance] Given if each body is an instance, and not a point.
   */
  #inputs(moment, firstInstance) {
    const { frame, next, site, blend, colouring } = moment;
    const [now, then] = [frame.tables.bodies, next.tables.bodies];
    /** @type {(data: import("./gpu.js").Numbers | null | undefined, missing?: number) => import("./gpu.js").Stream | number} */
    const stream = (data, missing = 0) =>
      data ? { data, ...(firstInstance === undefined ? {} : { firstInstance }) } : missing;
    const column = (/** @type {string} */ name, table = now, missing = 0) =>
      stream(table.columns[name]?.values, missing);
    const track = blend > 0 && hasTrack(then) ? then.columns.track : undefined;
    const values = colourValues(moment, "bodies");
    return {
      attributes: {
        aPosition: column("position"),
        aNextPosition: column("position", then),
        aVelocity: stream(this.#velocities(moment)),
        aZ: column("z"),
        aNextZ: column("z", then),
        aKind: column("kind"),
        aGroup: column("group"),
        aStatus: column("status"),
        aHitPoints: column("hit_points", now, FULL_HEALTH),
        aDamage: column("damage"),
        aBuriedness: column("buriedness"),
        aArea: column("area"),
        aKnown: stream(now.known, 1),
        aValue: stream(values),
      },
      uniforms: {
        ...(values && colouring?.scale.uniforms()),
        uIsColoured: values !== null,
        uRoles: this.roleList,
        uTrack: /** @type {const} */ ({ data: track?.values ?? NO_TRACK, form: "list2" }),
        uTrackPoints: (track?.width ?? 0) / 2,
        uAreaIds: /** @type {const} */ ({ data: site.areaIds, form: "ids" }),
        uAreaCount: site.areaIds.length,
        uFirstRow: firstInstance ?? 0,
        uFirstNumber: firstNumber(moment, "bodies"),
        uBlend: blend,
      },
    };
  }

  /** A vehicle that stops keeps a trace of its velocity, and so its heading. @param {Moment} moment */
  #velocities(moment) {
    const values = moment.frame.tables.bodies.columns.velocity?.values;
    const span = this.#spanOf(moment, (role) => role.shape === "vehicle");
    if (!values || !span) return values;
    return this.#headings.get([values], () => {
      const kept = values.slice();
      for (let row = span.first; row < span.end; row++) {
        const [east, north] = [kept[2 * row], kept[2 * row + 1]];
        const speed = Math.hypot(east, north);
        if (speed > 0.3)
          this.#lastDriven.set(
            row,
            [east, north].map((part) => (0.1 * part) / speed),
          );
        else kept.set(this.#lastDriven.get(row) ?? [], 2 * row);
      }
      return kept;
    });
  }
}

/**
 * @param {Role} role
 * @param {Moment} moment
 */
function isFigure(role, { camera }) {
  return camera.metresPerPixel < figureLimit(role, camera.isAbove);
}

/** The crowd leaves the column zero unless a simulator reads it. @param {Table} table */
function hasTrack({ columns }) {
  return columns.track?.max > 0;
}

/** Markers shrink as they grow many, or the canvas small. @param {Moment} moment */
export function markerSizes({ frame, camera, site, run }) {
  const across = Math.max((2 * site.radius) / camera.metresPerPixel, 300);
  const spacing = (/** @type {number} */ count) => across / Math.sqrt(Math.max(count, 1));
  const bigScreen = clamp(Math.min(camera.width, camera.height) / 800, 0.8, 1.6);
  return {
    uDotPixels:
      bigScreen *
      clamp(
        Math.max(
          0.24 * spacing(frame.tables.bodies?.ids.length ?? 0),
          DOT_M / camera.metresPerPixel,
        ),
        3,
        9,
      ),
    uBadgePixels: bigScreen * clamp(0.12 * spacing(run.agents.length), 11, 17),
  };
}

/**
 * Where the shaders draw a body's feet; null if it is not on the map.
 * @param {Moment} moment
 * @param {number} row
 */
export function bodyPoint({ frame, next, blend, site }, row) {
  const [now, then] = [frame.tables.bodies, next.tables.bodies];
  const status = valueAt(now, "status", row);
  const hasGone = status === STATUS.evacuated && !site.area(valueAt(now, "area", row))?.refuge;
  if (status === STATUS.waiting || hasGone) return null;
  const track = hasTrack(then) ? valuesAt(then, "track", row) : [];
  const way = [...valuesAt(now, "position", row), ...track, ...valuesAt(then, "position", row)];
  const points = track.length / 2;
  const leg = Math.floor(blend * points + 0.5);
  const [start, end] = [leg - 0.5, leg + 0.5].map((it) => clamp(it, 0, points));
  const share = points > 0 ? (blend * points - start) / (end - start) : blend;
  const [z] = mix([valueAt(now, "z", row)], [valueAt(then, "z", row)], blend);
  return site.onGround(mix(way.slice(2 * leg, 2 * leg + 2), way.slice(2 * leg + 2), share), z);
}
