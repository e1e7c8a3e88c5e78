// Where the scene is seen from, and the way between metres and pixels.

/** @typedef {number[]} Point x east, y north and z up, m. */
/**
 * @typedef {object} CameraState It looks at x, y and z from `distance` away.
 * @property {number} x
 * @property {number} y
 * @property {number} z
 * @property {number} distance
 * @property {number} bearing Degrees; 0 looks north.
 * @property {number} pitch Degrees; 90 looks straight down.
 */
/** @typedef {{top: number, right: number, bottom: number, left: number}} Insets CSS pixels. */

export const RADIANS = Math.PI / 180;
/** The view's shorter side, over the distance at which it is measured. */
const SPREAD = 0.55;
const [LEAST_PITCH, LEAST_DISTANCE_M] = [8, 3];
/** Of the free part of the canvas, when a scene is framed. */
const FILL = 0.94;

/** @type {(a: Point, b: Point) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(from: Point, way: Point, times: number) => Point} */
export const advanced = (from, way, times) => from.map((part, axis) => part + way[axis] * times);
/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/**
 * The directions of right, up and forward.
 * @param {number} bearing Radians.
 * @param {number} pitch Radians.
 */
export function axesOf(bearing, pitch) {
  const [east, north] = [Math.sin(bearing), Math.cos(bearing)];
  const [down, level] = [Math.sin(pitch), Math.cos(pitch)];
  return [
    [north, -east, 0],
    [east * down, north * down, level],
    [east * level, north * level, -down],
  ];
}

/** As GLSL takes it. @param {number[][]} rows */
export function matrixOf(rows) {
  return [0, 1, 2, 3].flatMap((column) => rows.map((row) => row[column]));
}

export class Camera {
  /** @type {Point} */
  target = [0, 0, 0];
  distance = 100;
  bearing = 0;
  pitch = 50;
  /** From above there is no perspective, and north is up. */
  isAbove = false;
  /** Of the canvas, in CSS pixels. */
  width = 1;
  height = 1;
  /** @type {Insets} */
  insets = { top: 0, right: 0, bottom: 0, left: 0 };

  /** @param {import("./site.js").Site} site */
  constructor(site) {
    this.site = site;
  }

  /** @returns {CameraState} */
  get state() {
    const [x, y, z] = this.target;
    return { x, y, z, distance: this.distance, bearing: this.bearing, pitch: this.pitch };
  }

  /** What is no number stays as it is. @param {CameraState} state */
  set state(state) {
    const given = Object.entries(state).filter(([, value]) => Number.isFinite(value));
    const { x, y, z, distance, bearing, pitch } = { ...this.state, ...Object.fromEntries(given) };
    Object.assign(this, { target: [x, y, z], distance, bearing, pitch });
    this.#keepInBounds();
  }

  get axes() {
    if (this.isAbove) return axesOf(0, 90 * RADIANS);
    return axesOf(this.bearing * RADIANS, this.pitch * RADIANS);
  }

  /** At the target. */
  get metresPerPixel() {
    return (SPREAD * this.distance) / Math.min(this.width, this.height);
  }

  /** Where the target is on the canvas: in the middle of what the panels leave. */
  get centre() {
    const { top, right, bottom, left } = this.insets;
    return [(this.width + left - right) / 2, (this.height + top - bottom) / 2];
  }

  uniforms() {
    const { distance, width, height, metresPerPixel } = this;
    const [right, up, forward] = this.axes;
    const [x, y] = this.centre;
    const [near, far] = [distance / 40, 3 * distance + 6 * this.site.radius];
    const depth = [...(this.isAbove ? [0, 0, 0] : forward), distance];
    /** @type {(axis: Point, pixels: number, shift: number) => number[]} */
    const across = (axis, pixels, shift) => {
      const zoom = (2 * distance) / (metresPerPixel * pixels);
      return depth.map((part, index) => part * shift + (axis[index] ?? 0) * zoom);
    };
    const inwards = this.isAbove
      ? [0, 0, -distance / far, 0]
      : advanced([0, 0, 0, (-2 * far * near) / (far - near)], depth, (far + near) / (far - near));
    const rows = [
      across(right, width, (2 * x) / width - 1),
      across(up, height, 1 - (2 * y) / height),
    ];
    return {
      uProjection: matrixOf([...rows, inwards, depth]),
      uTarget: this.target,
      uForward: forward,
      uDistance: distance,
      uMetresPerPixel: metresPerPixel,
      uAbove: this.isAbove,
      uViewport: [width, height],
    };
  }

  /**
   * Null behind the eye.
   * @param {Point} point
   */
  toPixel(point) {
    const offset = advanced(point, this.target, -1);
    const [right, up, forward] = this.axes.map((axis) => dot(axis, offset));
    const size = this.metresPerPixel * (this.isAbove ? 1 : 1 + forward / this.distance);
    const [x, y] = this.centre;
    return size > 0 ? { x: x + right / size, y: y - up / size } : null;
  }

  /**
   * Null off the canvas too.
   * @param {Point} point
   */
  toVisiblePixel(point) {
    const at = this.toPixel(point);
    return at && at.x >= 0 && at.y >= 0 && at.x <= this.width && at.y <= this.height ? at : null;
  }

  /**
   * The ground under a pixel, or null for the sky.
   * @param {number} x
   * @param {number} y
   */
  groundAt(x, y) {
    return this.site.meet(...this.#sightLine(x, y));
  }

  /**
   * Drags the ground along.
   * @param {number} right Pixels.
   * @param {number} down
   */
  pan(right, down) {
    const [east, north] = this.axes[0];
    const slant = this.isAbove ? 1 : Math.max(Math.sin(this.pitch * RADIANS), 0.3);
    const way = [-right * east - (down * north) / slant, -right * north + (down * east) / slant, 0];
    this.target = advanced(this.target, way, this.metresPerPixel);
    this.#keepInBounds();
  }

  /**
   * @param {number} bearing Degrees to add.
   * @param {number} pitch
   */
  orbit(bearing, pitch) {
    if (this.isAbove) return;
    this.bearing += bearing;
    this.pitch += pitch;
    this.#keepInBounds();
  }

  /**
   * @param {number} factor 2 is twice as near.
   * @param {number[]} [pixel] What stays in its place.
   */
  zoom(factor, pixel) {
    const fixed = (pixel && this.groundAt(pixel[0], pixel[1])) ?? this.target;
    const before = this.distance;
    this.distance /= factor;
    this.#keepInBounds();
    this.target = advanced(fixed, advanced(this.target, fixed, -1), this.distance / before);
    this.#keepInBounds();
  }

  /** Slides the target along the line of sight onto the ground, which leaves the picture as it is. */
  settle() {
    const [x, y] = this.centre;
    const ground = this.groundAt(x, y);
    if (!ground) return;
    if (!this.isAbove) this.distance += dot(advanced(ground, this.target, -1), this.axes[2]);
    this.target = ground;
    this.#keepInBounds();
  }

  /** Shows the whole site, from a side that suits it. */
  frame() {
    const { top, right, bottom, left } = this.insets;
    const free = [this.width - left - right, this.height - top - bottom];
    const [width, height] = free.map((pixels) => FILL * Math.max(pixels, 100));
    this.bearing = this.site.bearing;
    // Steeper, it fills an upright screen and sees into streets.
    this.pitch = width < height || this.site.isBuiltUp ? 58 : 46;
    this.target = this.site.middle;
    this.distance = 5 * this.site.radius;
    // Perspective ties the middle to the distance, so both are found by trial.
    for (let trial = 0; trial < 14; trial++) {
      const pixels = this.site.landmarks.flatMap((point) => this.toPixel(point) ?? []);
      const [xs, ys] = [pixels.map(({ x }) => x), pixels.map(({ y }) => y)];
      const [x0, y0, x1, y1] = [Math.min, Math.max].flatMap((end) => [end(...xs), end(...ys)]);
      const [x, y] = this.centre;
      this.pan(x - (x0 + x1) / 2, y - (y0 + y1) / 2);
      this.distance *= Math.max((x1 - x0) / width, (y1 - y0) / height, 0.1) ** 0.6;
      this.#keepInBounds();
    }
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {[from: Point, way: Point]}
   */
  #sightLine(x, y) {
    const [right, up, forward] = this.axes;
    const [across, down] = advanced([x, y], this.centre, -1).map((it) => it * this.metresPerPixel);
    const through = advanced(advanced(this.target, right, across), up, -down);
    if (this.isAbove) return [advanced(through, forward, -4 * this.site.radius), forward];
    const eye = advanced(this.target, forward, -this.distance);
    return [eye, advanced(through, eye, -1)];
  }

  #keepInBounds() {
    const { middle, radius } = this.site;
    this.distance = clamp(this.distance, LEAST_DISTANCE_M, 30 * radius);
    this.pitch = clamp(this.pitch, LEAST_PITCH, 90);
    this.bearing = ((this.bearing % 360) + 360) % 360;
    this.target = this.target.map((part, axis) =>
      clamp(part, middle[axis] - 2 * radius, middle[axis] + 2 * radius),
    );
  }
}
