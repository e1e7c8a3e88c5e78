// Draws straight from typed arrays. Each is uploaded when first used and dropped when no longer used,
// so nothing else holds GPU state, and a new Gpu is all that a lost context needs.
// An array must therefore never change once it has been drawn.

/** @typedef {Uint8Array | Uint32Array | Float32Array} Numbers */
/** @typedef {{vertex: string, fragment: string}} Shader */

/**
 * @typedef {object} Stream An attribute's values.
 * @property {Numbers} data
 * @property {number} [size] Values in each row, if that is not what the shader declares.
 * @property {number} [firstInstance] If given, a row is an instance, and drawing starts at this one.
 */

/**
 * @typedef {object} Texture
 * @property {Numbers} data
 * @property {"list" | "list2" | "list4" | "ids" | "volume" | "sprites"} form Lists and ids are read
 *   with `cell(i)` in GLSL, and have 1, 2 or 4 values to a texel.
 * @property {number[]} [size] Of a volume or of sprites.
 */

/** @typedef {number | boolean | number[] | Float32Array | Texture | {depth: WebGLTexture}} Uniform */
/** @typedef {Record<string, Uniform>} Uniforms */

/**
 * @typedef {object} Drawing
 * @property {Record<string, Numbers | Stream | number>} [attributes] A number holds for every row.
 * @property {Uniforms} [uniforms]
 * @property {"TRIANGLES" | "LINES" | "POINTS"} [mode]
 * @property {Uint32Array} [indices]
 * @property {number} [first] Without indices: the first vertex, and how many.
 * @property {number} [count]
 * @property {number} [instances]
 * @property {"solid" | "glass" | "hidden" | "over"} [depth] Glass hides nothing that is drawn later;
 *   `hidden` draws only behind what is there; `over` takes no heed of depth.
 */

/** @typedef {{name: string, type: number}} Variable */
/**
 * @typedef {object} Program
 * @property {WebGLProgram} handle
 * @property {(Variable & {location: number})[]} attributes
 * @property {(Variable & {location: WebGLUniformLocation})[]} uniforms
 */

/** The least texture size that WebGL2 promises. */
export const LIST_WIDTH = 2048;
const KEPT_PICTURES = 3;

export class Gpu {
  /** What every shader may use, unless a drawing gives its own. @type {Uniforms} */
  shared = {};
  /** Off while colours are numbers. */
  blends = true;
  /** @type {Map<Shader, Program>} */
  #programs = new Map();
  /** @type {Map<Numbers, {handle: WebGLBuffer, used: number}>} */
  #buffers = new Map();
  /** @type {Map<Numbers, {handle: WebGLTexture, used: number}>} */
  #textures = new Map();
  #picture = 0;
  #volumeFormat;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.#volumeFormat = gl.getExtension("OES_texture_float_linear") ? gl.R32F : gl.R16F;
    gl.enable(gl.DEPTH_TEST);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  /**
   * @param {Shader} shader
   * @param {Drawing} drawing
   */
  draw(shader, drawing) {
    const { gl } = this;
    const { indices, first = 0, count = indices?.length ?? 0, instances = 1 } = drawing;
    if (count === 0 || instances === 0) return;
    const program = this.#programs.get(shader) ?? link(gl, shader);
    this.#programs.set(shader, program);
    gl.useProgram(program.handle);
    this.#setUniforms(program, drawing.uniforms ?? {});
    this.#setAttributes(program, drawing.attributes ?? {});

    const { depth = "solid", mode = "TRIANGLES" } = drawing;
    gl.depthMask(depth === "solid");
    gl.depthFunc(depth === "over" ? gl.ALWAYS : depth === "hidden" ? gl.GREATER : gl.LEQUAL);
    if (depth === "solid" || !this.blends) gl.disable(gl.BLEND);
    else gl.enable(gl.BLEND);
    if (indices) {
      this.#bindBuffer(gl.ELEMENT_ARRAY_BUFFER, indices);
      gl.drawElementsInstanced(gl[mode], count, gl.UNSIGNED_INT, 0, instances);
    } else {
      gl.drawArraysInstanced(gl[mode], first, count, instances);
    }
    for (const { location } of program.attributes) gl.disableVertexAttribArray(location);
  }

  /**
   * Starts on a framebuffer, or on the canvas.
   * @param {WebGLFramebuffer | null} target
   * @param {number} width
   * @param {number} height
   * @param {number[]} colour
   */
  clear(target, width, height, [red, green, blue, alpha]) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, target);
    gl.viewport(0, 0, width, height);
    gl.depthMask(true);
    gl.clearColor(red, green, blue, alpha);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }

  /** Frees what the last few pictures have not used. */
  endPicture() {
    const oldest = ++this.#picture - KEPT_PICTURES;
    for (const [data, { handle, used }] of this.#buffers) {
      if (used < oldest && this.#buffers.delete(data)) this.gl.deleteBuffer(handle);
    }
    for (const [data, { handle, used }] of this.#textures) {
      if (used < oldest && this.#textures.delete(data)) this.gl.deleteTexture(handle);
    }
  }

  /**
   * @param {Program} program
   * @param {Uniforms} own
   */
  #setUniforms(program, own) {
    const { gl } = this;
    let unit = 0;
    for (const { name, type, location } of program.uniforms) {
      const value = own[name] ?? this.shared[name];
      if (value === undefined) throw new Error(`The shader's ${name} has no value.`);
      if (typeof value !== "object") {
        if (type === gl.FLOAT) gl.uniform1f(location, Number(value));
        else if (type === gl.UNSIGNED_INT) gl.uniform1ui(location, Number(value));
        else gl.uniform1i(location, Number(value));
      } else if ("length" in value) {
        if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(location, false, value);
        else gl[`uniform${sizeOf(gl, type)}fv`](location, value);
      } else {
        gl.activeTexture(gl.TEXTURE0 + unit);
        if ("depth" in value) gl.bindTexture(gl.TEXTURE_2D, value.depth);
        else this.#bindTexture(value);
        gl.uniform1i(location, unit++);
      }
    }
  }

  /**
   * @param {Program} program
   * @param {NonNullable<Drawing["attributes"]>} given
   */
  #setAttributes(program, given) {
    const { gl } = this;
    for (const { name, type, location } of program.attributes) {
      const value = given[name];
      const isWhole = type === gl.UNSIGNED_INT;
      if (typeof value === "number") {
        if (isWhole) gl.vertexAttribI4ui(location, value, 0, 0, 0);
        else gl.vertexAttrib4f(location, value, value, value, value);
        continue;
      }
      /** @type {Stream} */
      const stream = "data" in value ? value : { data: value };
      const { data, size = sizeOf(gl, type), firstInstance } = stream;
      const offset = (firstInstance ?? 0) * size * data.BYTES_PER_ELEMENT;
      this.#bindBuffer(gl.ARRAY_BUFFER, data);
      gl.enableVertexAttribArray(location);
      if (isWhole) gl.vertexAttribIPointer(location, size, typeOf(gl, data), 0, offset);
      else gl.vertexAttribPointer(location, size, typeOf(gl, data), false, 0, offset);
      gl.vertexAttribDivisor(location, firstInstance === undefined ? 0 : 1);
    }
  }

  /**
   * @param {number} target
   * @param {Numbers} data
   */
  #bindBuffer(target, data) {
    const { gl } = this;
    const known = this.#buffers.get(data);
    const handle = known?.handle ?? gl.createBuffer();
    gl.bindBuffer(target, handle);
    if (!known) gl.bufferData(target, data, gl.STATIC_DRAW);
    this.#buffers.set(data, { handle, used: this.#picture });
  }

  /** @param {Texture} texture */
  #bindTexture({ data, form, size = [] }) {
    const { gl } = this;
    const known = this.#textures.get(data);
    const handle = known?.handle ?? gl.createTexture();
    const target =
      form === "volume" ? gl.TEXTURE_3D : form === "sprites" ? gl.TEXTURE_2D_ARRAY : gl.TEXTURE_2D;
    gl.bindTexture(target, handle);
    this.#textures.set(data, { handle, used: this.#picture });
    if (known) return;

    const [width, height, depth] = size;
    if (form === "volume") {
      gl.texImage3D(target, 0, this.#volumeFormat, width, height, depth, 0, gl.RED, gl.FLOAT, data);
      gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    } else if (form === "sprites") {
      gl.texImage3D(target, 0, gl.RGBA8, width, height, depth, 0, gl.RGBA, gl.UNSIGNED_BYTE, data);
      gl.generateMipmap(target);
      gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    } else {
      uploadList(gl, data, form);
    }
    for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R]) {
      gl.texParameteri(target, axis, gl.CLAMP_TO_EDGE);
    }
  }
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Numbers} data
 * @param {"list" | "list2" | "list4" | "ids"} form
 */
function uploadList(gl, data, form) {
  const [channels, stored, format] = {
    list: [1, gl.R32F, gl.RED],
    list2: [2, gl.RG32F, gl.RG],
    list4: [4, gl.RGBA32F, gl.RGBA],
    ids: [1, gl.R32UI, gl.RED_INTEGER],
  }[form];
  const [target, type, texels] = [gl.TEXTURE_2D, typeOf(gl, data), data.length / channels];
  const [rows, rest] = [Math.floor(texels / LIST_WIDTH), texels % LIST_WIDTH];
  gl.texStorage2D(target, 1, stored, rows > 0 ? LIST_WIDTH : rest + 1, rows + 1);
  if (rows > 0) gl.texSubImage2D(target, 0, 0, 0, LIST_WIDTH, rows, format, type, data, 0);
  gl.texSubImage2D(target, 0, 0, rows, rest, 1, format, type, data, rows * LIST_WIDTH * channels);
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Numbers} data
 */
function typeOf(gl, data) {
  if (data instanceof Float32Array) return gl.FLOAT;
  return data instanceof Uint8Array ? gl.UNSIGNED_BYTE : gl.UNSIGNED_INT;
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {number} type
 * @returns {1 | 2 | 3 | 4}
 */
function sizeOf(gl, type) {
  return type === gl.FLOAT_VEC4 ? 4 : type === gl.FLOAT_VEC3 ? 3 : type === gl.FLOAT_VEC2 ? 2 : 1;
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Shader} shader
 * @returns {Program}
 */
function link(gl, { vertex, fragment }) {
  const handle = gl.createProgram();
  const stages = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].flatMap((stage, index) => {
    const compiled = gl.createShader(stage);
    if (!compiled) return [];
    gl.shaderSource(compiled, [vertex, fragment][index]);
    gl.compileShader(compiled);
    gl.attachShader(handle, compiled);
    return [compiled];
  });
  gl.linkProgram(handle);
  if (!gl.getProgramParameter(handle, gl.LINK_STATUS) && !gl.isContextLost()) {
    const logs = [...stages.map((it) => gl.getShaderInfoLog(it)), gl.getProgramInfoLog(handle)];
    throw new Error(`A shader does not compile: ${logs.join(" ")}`);
  }
  /** @type {Program} */
  const program = { handle, attributes: [], uniforms: [] };
  for (let index = gl.getProgramParameter(handle, gl.ACTIVE_ATTRIBUTES); index-- > 0; ) {
    const { name = "", type = 0 } = gl.getActiveAttrib(handle, index) ?? {};
    const location = gl.getAttribLocation(handle, name);
    if (location >= 0) program.attributes.push({ name, type, location });
  }
  for (let index = gl.getProgramParameter(handle, gl.ACTIVE_UNIFORMS); index-- > 0; ) {
    const { name = "", type = 0 } = gl.getActiveUniform(handle, index) ?? {};
    const location = gl.getUniformLocation(handle, name);
    if (location) program.uniforms.push({ name: name.replace("[0]", ""), type, location });
  }
  return program;
}
