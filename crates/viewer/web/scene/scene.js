// The scene as the page drives it. It owns a canvas, and redraws only after a change.

import { Camera, RADIANS } from "./camera.js";
import { attachControls } from "./controls.js";
import { Legends } from "./legends.js";
import { hasAir } from "./look.js";
import { css } from "./palette.js";
import { Renderer } from "./renderer.js";
import { Showing } from "./showing.js";
import { Site } from "./site.js";
import { pointOf } from "./sketch.js";
import { Memo } from "./tables.js";
import { windAt } from "./wind.js";

/** @import {AgentView, Frame, MapData, Run, Scenery} from "../client.js" */
/** @import {Moment} from "./moment.js" */

/** @typedef {import("./camera.js").CameraState} CameraState */
/** @typedef {import("./legends.js").Legend} Legend */
/** @typedef {import("./look.js").Look} Look */
/** @typedef {import("./picking.js").Picked} Picked */

const MOST_LABELS = 60;
/** Finer screens gain little, and each pixel costs. */
const MOST_PIXEL_RATIO = 2;

/**
 * Its events are `camera` when the user has moved that, `pick` with a `detail` of what was clicked and
 * the point on the ground there, `drawn`, `legend` when `legends()` has changed, and `lost` and
 * `restored` for the WebGL context. Pixels are CSS pixels from the canvas's top left.
 */
export class Scene extends EventTarget {
  #canvas;
  #gl;
  #camera;
  #renderer;
  #showing;
  #resizes;
  #disposal = new AbortController();
  /** @type {Picked | null} */
  #followed = null;
  /** Until the user moves the camera, it keeps the whole site in view. */
  #isFramed = true;
  #request = 0;
  #key = { legends: new Legends(), memo: new Memo(), told: "" };
  #stats = { pictures: 0, scriptMs: 0, bodies: 0, layers: /** @type {string[]} */ ([]) };

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Run} run
   * @param {MapData} map
   */
  constructor(canvas, run, map) {
    super();
    const gl = canvas.getContext("webgl2", { alpha: false, powerPreference: "high-performance" });
    if (!gl)
      throw new Error("This browser has no WebGL2, or has it switched off. The scene needs it.");
    this.#canvas = canvas;
    this.#gl = gl;
    this.#camera = new Camera(new Site(map));
    this.#renderer = new Renderer(gl, run, this.#camera.site);
    this.#showing = new Showing(run, this.#camera);
    this.#resizes = new ResizeObserver(() => this.#resize());
    this.#resizes.observe(canvas);
    this.#resize();
    this.#listen();
  }

  /** @returns {Look} */
  get look() {
    return structuredClone(this.#showing.look);
  }

  /** Drops what this run does not offer. `wanted()` may change. @param {Partial<Look>} changes */
  setLook(changes) {
    this.#showing.setLook(changes);
    this.#camera.isAbove = this.#showing.look.above;
    this.#reframe();
  }

  choices() {
    return this.#showing.choices;
  }

  /** What each frame must hold. */
  wanted() {
    return this.#showing.wanted();
  }

  /**
   * @param {Frame} frame
   * @param {Frame | null} [next]
   * @param {number} [blend] From 0 for `frame` to 1 for `next`.
   */
  show(frame, next = null, blend = 0) {
    if (this.#showing.setFrames(frame, next, blend)) this.#invalidate();
  }

  /** @param {Scenery | null} scenery */
  setScenery(scenery) {
    this.#renderer.scenery = scenery;
    this.#invalidate();
  }

  /** Shows only what an agent perceived, or with null the whole world. @param {AgentView | null} view */
  setAgentView(view) {
    this.#showing.agent = view;
    this.#invalidate();
  }

  /** @param {Picked | null} picked */
  select(picked) {
    this.#showing.selected = picked;
    this.#invalidate();
  }

  /** @returns {CameraState} */
  get camera() {
    return this.#camera.state;
  }

  set camera(state) {
    this.#camera.state = state;
    this.#isFramed = false;
    this.#invalidate();
  }

  /** The pixels at each side that panels cover. @param {import("./camera.js").Insets} insets */
  setInsets(insets) {
    this.#camera.insets = insets;
    this.#reframe();
  }

  frameAll() {
    this.#isFramed = true;
    this.#followed = null;
    this.#reframe();
    this.#tell("camera");
  }

  /** @param {number} factor 2 is twice as near. */
  zoom(factor) {
    this.#camera.zoom(factor);
    this.#moved();
  }

  /** @param {number} degrees */
  turn(degrees) {
    this.#camera.orbit(degrees, 0);
    this.#moved();
  }

  /** Puts a thing in the middle. @param {Picked} picked */
  focus(picked) {
    this.#camera.target = this.#pointOf(picked) ?? this.#camera.target;
    this.#moved();
  }

  /** Keeps a thing in the middle until the user pans. @param {Picked | null} picked */
  follow(picked) {
    this.#followed = picked;
    if (picked) this.focus(picked);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {Picked | null}
   */
  pick(x, y) {
    const moment = this.#showing.moment();
    return moment && !this.#gl.isContextLost() ? this.#renderer.pick(moment, [x, y]) : null;
  }

  /** Its pixel, or null if it is not on the screen. @param {Picked} picked */
  locate(picked) {
    const point = this.#pointOf(picked);
    return point && this.#camera.toVisiblePixel(point);
  }

  /** The texts that belong on the screen, each with the pixel of what it names. */
  labels() {
    const moment = this.#showing.moment();
    if (!moment) return [];
    const { sketch, signs } = this.#renderer.contents(moment);
    const labels = [...sketch.signs, ...signs].flatMap(({ at, text, kind, colour }) => {
      const pixel = text && kind && this.#camera.toVisiblePixel(at);
      return pixel ? [{ text, kind, colour: css(colour), ...pixel }] : [];
    });
    return labels.slice(0, MOST_LABELS);
  }

  /** @returns {Legend[]} */
  legends() {
    const moment = this.#showing.moment();
    if (!moment) return [];
    const { frame, next, look } = moment;
    const make = () => this.#key.legends.of(moment, this.#renderer.contents(moment));
    return this.#key.memo.get([frame, next, look], make);
  }

  /** `north` and `towards` are degrees clockwise from the top of the screen. */
  compass() {
    const { isAbove, bearing, pitch, metresPerPixel } = this.#camera;
    const north = isAbove ? 0 : -bearing;
    const moment = this.#showing.moment();
    if (!moment || !hasAir(this.#showing.run)) return { north, metresPerPixel, wind: null };
    const { speed, from } = windAt(moment);
    const [angle, squash] = [
      (from + 180 + north) * RADIANS,
      isAbove ? 1 : Math.sin(pitch * RADIANS),
    ];
    const towards = Math.atan2(Math.sin(angle), squash * Math.cos(angle)) / RADIANS;
    return { north, metresPerPixel, wind: { speed, from, towards } };
  }

  /** How many pictures were drawn, and what the last one held and cost. */
  stats() {
    return { ...this.#stats };
  }

  /** Draws now, and gives the pixels. */
  snapshot() {
    this.#draw();
    const { width, height } = this.#canvas;
    const pen = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    pen?.drawImage(this.#canvas, 0, 0);
    return pen?.getImageData(0, 0, width, height) ?? new ImageData(width, height);
  }

  dispose() {
    cancelAnimationFrame(this.#request);
    this.#disposal.abort();
    this.#resizes.disconnect();
  }

  #listen() {
    const [canvas, { signal }] = [this.#canvas, this.#disposal];
    const lost = (/** @type {Event} */ event) => {
      // Without this the browser would never restore it.
      event.preventDefault();
      this.#tell("lost");
    };
    const restored = () => {
      this.#renderer.restore();
      this.#invalidate();
      this.#tell("restored");
    };
    canvas.addEventListener("webglcontextlost", lost, { signal });
    canvas.addEventListener("webglcontextrestored", restored, { signal });
    /** @type {import("./controls.js").Listener} */
    const listener = {
      moved: (hasPanned) => {
        if (hasPanned) this.#followed = null;
        this.#moved();
      },
      rested: () => {
        if (this.#followed || this.#showing.look.level) return;
        this.#camera.settle();
        this.#moved();
      },
      clicked: (x, y) => {
        const point = this.#camera.groundAt(x, y)?.slice(0, 2) ?? null;
        this.dispatchEvent(new CustomEvent("pick", { detail: { picked: this.pick(x, y), point } }));
      },
      home: () => this.frameAll(),
    };
    attachControls(canvas, this.#camera, listener, signal);
  }

  /** @param {Picked} picked */
  #pointOf(picked) {
    const moment = this.#showing.moment();
    return moment && pointOf(moment, picked);
  }

  #resize() {
    const { clientWidth, clientHeight } = this.#canvas;
    Object.assign(this.#camera, { width: clientWidth || 1, height: clientHeight || 1 });
    this.#reframe();
  }

  #reframe() {
    if (this.#isFramed) this.#camera.frame();
    this.#invalidate();
  }

  #moved() {
    this.#isFramed = false;
    this.#invalidate();
    this.#tell("camera");
  }

  #invalidate() {
    if (this.#disposal.signal.aborted) return;
    this.#request ||= requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    const [start_ms, moment, camera] = [performance.now(), this.#showing.moment(), this.#camera];
    if (!moment || this.#gl.isContextLost()) return;
    const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
    for (const side of /** @type {const} */ (["width", "height"])) {
      const pixels = Math.round(camera[side] * ratio);
      if (this.#canvas[side] !== pixels) this.#canvas[side] = pixels;
    }
    camera.target = (this.#followed && pointOf(moment, this.#followed)) ?? camera.target;
    const contents = this.#renderer.contents(moment);
    this.#renderer.draw(moment, contents);
    const legends = JSON.stringify(this.legends());
    this.#stats = {
      pictures: this.#stats.pictures + 1,
      scriptMs: performance.now() - start_ms,
      bodies: bodyCount(moment),
      layers: contents.layers.map(({ info }) => info.name),
    };
    if (legends !== this.#key.told) {
      this.#key.told = legends;
      this.#tell("legend");
    }
    this.#tell("drawn");
  }

  /** @param {string} name */
  #tell(name) {
    this.dispatchEvent(new Event(name));
  }
}

/** All, or those that an agent knows of. @param {Moment} moment */
function bodyCount({ frame, agent }) {
  return agent ? 1 + (agent.seen.bodies?.length ?? 0) : (frame.tables.bodies?.ids.length ?? 0);
}
