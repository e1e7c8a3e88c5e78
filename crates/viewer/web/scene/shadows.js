// The depth of the scene as the sun sees it, for the part that is in view.

import { advanced, axesOf, dot, matrixOf } from "./camera.js";
import { PASS, SUN } from "./glsl.js";
import { Memo } from "./tables.js";

/** @import {Gpu} from "./gpu.js" */

const SIDE = 2048;
const SUN_AXES = axesOf(Math.atan2(-SUN[0], -SUN[1]), Math.asin(SUN[2]));

export class Shadows {
  #drawn = new Memo();

  /** @param {Gpu} gpu */
  constructor(gpu) {
    this.gpu = gpu;
    this.map = depthTarget(gpu, SIDE);
    /** Shades nothing. */
    this.blank = depthTarget(gpu, 1);
  }

  /** For passes without shadows. */
  none() {
    return { uShadows: this.blank, uSunProjection: new Float32Array(16), uShadowTexel: 0 };
  }

  /**
   * Draws the map anew only if the view has moved far or `casters` differ.
   * @param {import("./camera.js").Camera} camera
   * @param {unknown[]} casters All that `draw` hangs on.
   * @param {() => void} draw
   */
  cast(camera, casters, draw) {
    const { site, target, metresPerPixel, width, height } = camera;
    const seen = 2 ** Math.ceil(Math.log2(metresPerPixel * Math.max(width, height)));
    const reach = Math.min(seen, 1.2 * site.radius);
    const snapped = target.map((part) => (Math.round((4 * part) / reach) * reach) / 4);
    const middle = seen < 1.2 * site.radius ? snapped : site.middle;
    const offset = advanced(target, middle, -1);
    const rows = SUN_AXES.map((axis, index) => {
      const span = index < 2 ? reach : 3 * site.radius;
      return [...axis, dot(axis, offset)].map((part) => part / span);
    });
    const uSunProjection = matrixOf([...rows, [0, 0, 0, 1]]);
    this.#drawn.get([reach, ...middle, ...casters], () => {
      const { gpu } = this;
      const { shared } = gpu;
      // With no distance, nothing is drawn nearer than it is.
      const sun = { uProjection: uSunProjection, uPass: PASS.shadows, uAbove: true, uDistance: 0 };
      gpu.shared = { ...shared, ...sun, ...this.none() };
      gpu.clear(this.map.framebuffer, SIDE, SIDE, [0, 0, 0, 0]);
      draw();
      gpu.shared = shared;
    });
    return { uShadows: this.map, uSunProjection, uShadowTexel: (2 * reach) / SIDE };
  }
}

/**
 * @param {Gpu} gpu
 * @param {number} side
 */
function depthTarget(gpu, side) {
  const { gl } = gpu;
  const [depth, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
  gl.bindTexture(gl.TEXTURE_2D, depth);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, side, side);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, depth, 0);
  gpu.clear(framebuffer, side, side, [0, 0, 0, 0]);
  return { depth, framebuffer };
}
