// Moves the camera by mouse, touch and keys.

import { RADIANS } from "./camera.js";

/** @import {Camera} from "./camera.js" */

/** A press that strays further is a drag, and no click. */
const CLICK_PIXELS = 5;
const DEGREES_PER_PIXEL = 0.3;
const [KEY_PIXELS, KEY_DEGREES, KEY_ZOOM] = [60, 6, 1.3];
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
/** @type {Record<string, number>} */
const ZOOM_KEYS = { "+": KEY_ZOOM, "=": KEY_ZOOM, "-": 1 / KEY_ZOOM };

/**
 * @typedef {object} Listener
 * @property {(hasPanned: boolean) => void} moved
 * @property {() => void} rested A gesture has ended.
 * @property {(x: number, y: number) => void} clicked
 * @property {() => void} home
 */

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {Listener} listener
 * @param {AbortSignal} signal Ends it.
 */
export function attachControls(canvas, camera, listener, signal) {
  /** Where each pressed pointer is. @type {Map<number, number[]>} */
  const pointers = new Map();
  /** While the gesture may still be a click. @type {number[] | null} */
  let pressedAt = null;

  /** @param {MouseEvent} event */
  function pixelOf(event) {
    const { left, top } = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** @param {PointerEvent} event */
  function press(event) {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pixelOf(event));
    pressedAt = pointers.size === 1 && event.button === 0 ? pixelOf(event) : null;
  }

  /** @param {PointerEvent} event */
  function drag(event) {
    const [before, now] = [pointers.get(event.pointerId), pixelOf(event)];
    if (!before) return;
    const [right, down] = [now[0] - before[0], now[1] - before[1]];
    if (pressedAt && Math.hypot(right, down) < CLICK_PIXELS) return;
    pressedAt = null;
    pointers.set(event.pointerId, now);
    const other = [...pointers.values()].find((pixel) => pixel !== now);
    const isPan =
      !other && (camera.isAbove || !(event.buttons & 6 || event.shiftKey || event.ctrlKey));
    if (other) pinch(other, before, now);
    else if (isPan) camera.pan(right, down);
    else camera.orbit(right * DEGREES_PER_PIXEL, down * DEGREES_PER_PIXEL);
    listener.moved(isPan);
  }

  /**
   * Two fingers zoom as they part, turn as they twist, and tilt as they go up or down together.
   * @param {number[]} still
   * @param {number[]} before
   * @param {number[]} now
   */
  function pinch(still, before, now) {
    const [from, to] = [before, now].map(([x, y]) => {
      const [right, down] = [x - still[0], y - still[1]];
      return { span: Math.max(Math.hypot(right, down), 1), angle: Math.atan2(down, right) };
    });
    camera.zoom(to.span / from.span, [(still[0] + now[0]) / 2, (still[1] + now[1]) / 2]);
    camera.orbit((from.angle - to.angle) / RADIANS, ((now[1] - before[1]) / 2) * DEGREES_PER_PIXEL);
  }

  /** @param {PointerEvent} event */
  function release(event) {
    if (!pointers.delete(event.pointerId)) return;
    if (pressedAt && event.type === "pointerup") listener.clicked(pressedAt[0], pressedAt[1]);
    else if (pointers.size === 0) listener.rested();
    pressedAt = null;
  }

  /** @param {WheelEvent} event */
  function roll(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A touchpad's pinch comes as small steps with the control key.
    camera.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.008 : 0.0016)), pixelOf(event));
    listener.moved(false);
  }

  /** @param {KeyboardEvent} event */
  function type(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [arrow, zoom] = [ARROWS[event.key], ZOOM_KEYS[event.key]];
    if (arrow && event.shiftKey) camera.orbit(arrow[0] * KEY_DEGREES, arrow[1] * KEY_DEGREES);
    else if (arrow) camera.pan(arrow[0] * KEY_PIXELS, arrow[1] * KEY_PIXELS);
    else if (zoom) camera.zoom(zoom);
    else if (event.key === "Home") listener.home();
    else return;
    event.preventDefault();
    if (!arrow && !zoom) return;
    listener.moved(Boolean(arrow) && !event.shiftKey);
    listener.rested();
  }

  canvas.style.touchAction = "none";
  canvas.addEventListener("pointerdown", press, { signal });
  canvas.addEventListener("pointermove", drag, { signal });
  canvas.addEventListener("pointerup", release, { signal });
  canvas.addEventListener("pointercancel", release, { signal });
  canvas.addEventListener("wheel", roll, { signal, passive: false });
  canvas.addEventListener("keydown", type, { signal });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
}
