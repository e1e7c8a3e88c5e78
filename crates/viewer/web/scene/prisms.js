// Collects and draws upright prisms, each of which stands for a row of a table.

import { shader } from "./glsl.js";
import { columnColour } from "./moment.js";
import { firstNumber } from "./picking.js";

/** @import {Moment, SeenFrame} from "./moment.js" */

/** From further away the sides of a prism are too small to see. */
const MOST_METRES_PER_PIXEL = 0.7;

/** @param {string} cut May discard the fragment at `point`. */
const prismShader = (cut) =>
  shader(
    "flat vec4 vColour",
    `in vec3 aPosition;
    in vec4 aColour;
    in uint aNumber;
    void main() {
      vColour = aColour / 255.0;
      vPick = aNumber;
      gl_Position = project(aPosition, 0.02 + uMetresPerPixel);
    }`,
    `uniform vec4 uFront;
    uniform float uReach;
    void main() {
      vec3 normal = faceNormal(), point = vPlace + uTarget, colour = vColour.rgb;
      ${cut}
      float rough = vColour.a * (1.0 - smoothstep(0.3, 0.9, uMetresPerPixel));
      if (rough > 0.0) {
        vec2 at = 1.1 * (point.xy + point.z);
        colour *= 1.0 + 0.5 * rough * (hash(floor(at + 1.2 * noise(1.3 * at))) - 0.5);
      }
      paint(lit(colour, normal, 0.4 + 0.6 * sunShare(normal)), 1.0);
    }`,
  );

const WHOLE = prismShader("");
const BEHIND_FRONT = prismShader(`
  vec2 offset = point.xy - uFront.xy;
  if ((uFront.zw == vec2(0) ? length(offset) : dot(offset, uFront.zw)) > uReach) discard;`);

export class Prisms {
  #corners = 0;
  #lidIndices = 0;
  #attributes;
  #sides;
  #lids;

  /**
   * @param {Moment} moment
   * @param {string} table
   * @param {number} corners The most that all outlines will have.
   * @param {SeenFrame} [frame] That of the rows.
   */
  constructor(moment, table, corners, frame = moment.frame) {
    this.moment = moment;
    this.table = table;
    this.frame = frame;
    this.#attributes = {
      aPosition: new Float32Array(6 * corners),
      aColour: new Uint8Array(8 * corners),
      aNumber: new Uint32Array(2 * corners),
    };
    this.#sides = new Uint32Array(6 * corners);
    this.#lids = new Uint32Array(3 * corners);
  }

  /**
   * @param {number} row
   * @param {ArrayLike<number>} outline x and y of each corner.
   * @param {number[]} heights Of its foot and its top above the ground.
   * @param {{colour: number[], isRough?: boolean, lid?: number[]}} form Without the triangles of a lid
   *   it must be convex.
   */
  add(row, outline, [foot, top], { colour, isRough = false, lid }) {
    const { moment, table, frame } = this;
    const { aPosition, aColour, aNumber } = this.#attributes;
    const [first, count, sides] = [2 * this.#corners, outline.length / 2, this.#sides];
    const tint = [...(columnColour(moment, table, row, frame) ?? colour), Number(isRough)];
    const [packed] = new Uint32Array(Uint8Array.from(tint, (part) => 255 * part).buffer);
    new Uint32Array(aColour.buffer).fill(packed, first, first + 2 * count);
    // Picking knows only the rows of the frame that is shown.
    if (frame === moment.frame)
      aNumber.fill(firstNumber(moment, table) + row, first, first + 2 * count);
    for (let corner = 0; corner < count; corner++) {
      const x = outline[2 * corner];
      const y = outline[2 * corner + 1];
      const ground = moment.site.groundHeight(x, y);
      const here = first + 2 * corner;
      const next = first + 2 * ((corner + 1) % count);
      const at = 3 * here;
      aPosition[at] = aPosition[at + 3] = x;
      aPosition[at + 1] = aPosition[at + 4] = y;
      aPosition[at + 2] = ground + foot;
      aPosition[at + 5] = ground + top;
      sides[at] = sides[at + 3] = here;
      sides[at + 1] = next;
      sides[at + 2] = sides[at + 4] = next + 1;
      sides[at + 5] = here + 1;
    }
    for (const corner of lid ?? fan(count)) this.#lids[this.#lidIndices++] = first + 2 * corner + 1;
    this.#corners += count;
  }

  /**
   * @param {import("./gpu.js").Gpu} gpu
   * @param {{uFront: number[], uReach: number}} [front] Its origin and direction, and how far it has
   *   got. Only what lies behind it is drawn.
   */
  draw(gpu, front) {
    const [shader, drawing] = [
      front ? BEHIND_FRONT : WHOLE,
      { attributes: this.#attributes, uniforms: front ?? {} },
    ];
    gpu.draw(shader, { ...drawing, indices: this.#lids, count: this.#lidIndices });
    if (this.moment.camera.metresPerPixel < MOST_METRES_PER_PIXEL) {
      gpu.draw(shader, { ...drawing, indices: this.#sides, count: 6 * this.#corners });
    }
  }
}

/** The triangles of a convex shape. @param {number} corners */
function fan(corners) {
  return Array.from({ length: corners - 2 }, (_, nth) => [0, nth + 1, nth + 2]).flat();
}
