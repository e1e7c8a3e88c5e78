// Draws a moment, part after part.

import { Areas } from "./areas.js";
import { Bodies } from "./bodies.js";
import { Flames } from "./flames.js";
import { PASS } from "./glsl.js";
import { Gpu } from "./gpu.js";
import { Ground } from "./ground.js";
import { drawSprites } from "./icons.js";
import { Layers } from "./layers.js";
import { hasAir } from "./look.js";
import { drawPins, pinDrawing } from "./markers.js";
import { isCutAway, shows } from "./moment.js";
import { COLOURS, RAMPS } from "./palette.js";
import { numberOf, pickAt } from "./picking.js";
import { Props } from "./props.js";
import { Scale } from "./scale.js";
import { drawScenery } from "./scenery.js";
import { Shadows } from "./shadows.js";
import { drawSheet } from "./sheets.js";
import { placeSigns, thingSigns } from "./signs.js";
import { sketchOf } from "./sketch.js";
import { drawSmoke } from "./smoke.js";
import { drawStrokes } from "./strokes.js";
import { Memo } from "./tables.js";
import { Walls } from "./walls.js";
import { windArrows, windAt } from "./wind.js";

/** @import {Run, Scenery} from "../client.js" */
/** @import {Moment} from "./moment.js" */

/** @typedef {ReturnType<Renderer["contents"]>} Contents */

/** For shaders that could colour by a scale, but do not. */
const NO_SCALE = new Scale({ ramp: RAMPS.quantity }).uniforms();
/** Above every level. */
const ALL_LEVELS = 1e6;
/** How far an imported mesh may stand above the map's ground and still show layers on it. */
const SCENERY_SLACK_M = 2;

export class Renderer {
  /** @type {Scenery | null} */
  scenery = null;
  #areas = new Areas();
  #flames = new Flames();
  #props = new Props();
  #placeSigns = new Memo();
  #signs = new Memo();
  #sprites = drawSprites();
  #bodies;
  #layers;
  #ground;
  #walls;
  #shadows;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Run} run
   * @param {import("./site.js").Site} site
   */
  constructor(gl, run, site) {
    this.#bodies = new Bodies(run);
    this.#layers = new Layers(run);
    this.#ground = new Ground(site);
    this.#walls = new Walls(site.map);
    this.#shadows = new Shadows(new Gpu(gl));
  }

  get #gpu() {
    return this.#shadows.gpu;
  }

  /** After the context was lost. */
  restore() {
    this.#shadows = new Shadows(new Gpu(this.#gpu.gl));
  }

  /** What a moment's picture holds. @param {Moment} moment */
  contents(moment) {
    const { frame, look, colouring } = moment;
    const { bodies } = frame.tables;
    const standing = this.#signs.get(
      [frame, look, colouring?.scale.low, colouring?.scale.high],
      () => {
        const places = this.#placeSigns.get([look], () => placeSigns(moment));
        const signs = [...places, ...thingSigns(moment)];
        return { signs, pins: pinDrawing(signs) };
      },
    );
    return {
      ...standing,
      roles: bodies ? this.#bodies.roles.filter((role) => this.#bodies.cast(bodies).has(role)) : [],
      buildingStates: this.#areas.at(moment).states,
      layers: this.#layers.at(moment),
      sketch: sketchOf(moment),
    };
  }

  /**
   * @param {Moment} moment
   * @param {Contents} contents
   */
  draw(moment, { layers, pins, sketch }) {
    const gpu = this.#gpu;
    const { drawingBufferWidth: width, drawingBufferHeight: height } = gpu.gl;
    const { burning, shapes } = this.#areas.at(moment);
    const [scenery, isCut] = [this.#sceneryOf(moment), isCutAway(moment)];
    this.#begin(moment, PASS.picture, width / moment.camera.width);
    if (shows(moment, "shadows")) {
      const casters = [shapes, scenery, isCut, moment.look.level];
      Object.assign(
        gpu.shared,
        this.#shadows.cast(moment.camera, casters, () => this.#drawCasters(moment)),
      );
    }

    gpu.clear(null, width, height, [...COLOURS.background, 1]);
    if (scenery) {
      drawScenery(gpu, moment, scenery);
      // It fills the mesh's holes.
      this.#ground.drawTerrain(gpu, moment, 2 * SCENERY_SLACK_M);
      this.#ground.drawBackdrop(gpu);
      this.#walls.drawStates(gpu);
    } else {
      this.#drawMap(moment);
    }
    this.#ground.drawExits(gpu, moment);
    this.#ground.drawWater(gpu);
    for (const layer of layers) drawSheet(gpu, moment, layer, scenery ? SCENERY_SLACK_M : 0);
    this.#props.draw(gpu, moment);
    for (const layer of layers) {
      if (layer.form === "smoke") drawSmoke(gpu, moment, layer, windAt(moment).velocity);
    }
    this.#flames.draw(gpu, moment.site.map, burning, isCut);
    this.#bodies.drawHidden(gpu, moment);
    this.#bodies.drawFigures(gpu, moment, shows(moment, "shadows"));
    if (hasAir(moment.run) && shows(moment, "wind")) drawStrokes(gpu, windArrows(moment));
    drawStrokes(gpu, sketch.strokes);
    this.#bodies.drawMarkers(gpu, moment, () => drawPins(gpu, pins));
    drawPins(gpu, pinDrawing(sketch.signs));
    gpu.endPicture();
  }

  /**
   * @param {Moment} moment
   * @param {number[]} pixel
   */
  pick(moment, pixel) {
    const gpu = this.#gpu;
    this.#begin(moment, PASS.picking, 1);
    return pickAt(gpu, moment, pixel, () => {
      this.#drawSolids(moment);
      this.#ground.drawWater(gpu);
      this.#props.draw(gpu, moment);
      this.#bodies.drawHidden(gpu, moment);
      this.#bodies.drawFigures(gpu, moment, false);
      this.#bodies.drawMarkers(gpu, moment, () => drawPins(gpu, this.contents(moment).pins));
    });
  }

  /**
   * @param {Moment} moment
   * @param {number} uPass
   * @param {number} uPixelRatio
   */
  #begin(moment, uPass, uPixelRatio) {
    const { camera, site, look, selected } = moment;
    // A whole field is too large to light up.
    const isLit = selected?.table !== "areas" || site.area(selected.id)?.kind !== "ground";
    this.#gpu.blends = uPass === PASS.picture;
    this.#gpu.shared = {
      ...camera.uniforms(),
      ...site.uniforms(),
      ...this.#shadows.none(),
      ...NO_SCALE,
      uPass,
      uPixelRatio,
      uClock: moment.clock_s,
      uLevel: look.level ?? ALL_LEVELS,
      uNearer: 0,
      uSelected: isLit ? numberOf(moment, selected) : 0,
      uAreas: this.#areas.at(moment).list,
      uSprites: this.#sprites,
    };
  }

  /** @param {Moment} moment */
  #sceneryOf(moment) {
    return shows(moment, "scenery") && !isCutAway(moment) ? this.scenery : null;
  }

  /** @param {Moment} moment */
  #drawCasters(moment) {
    const scenery = this.#sceneryOf(moment);
    if (scenery) drawScenery(this.#gpu, moment, scenery);
    else if (!isCutAway(moment)) this.#walls.drawBuildings(this.#gpu);
  }

  /** From the top down, since what is hidden then costs nothing. @param {Moment} moment */
  #drawSolids(moment) {
    if (!isCutAway(moment)) this.#walls.drawBuildings(this.#gpu);
    this.#ground.drawFloors(this.#gpu);
    this.#ground.drawTerrain(this.#gpu, moment);
  }

  /** @param {Moment} moment */
  #drawMap(moment) {
    this.#drawSolids(moment);
    this.#ground.drawBackdrop(this.#gpu);
    this.#walls.drawLowWalls(this.#gpu, isCutAway(moment));
    this.#ground.drawBanks(this.#gpu);
    if (!isCutAway(moment)) this.#walls.drawEaves(this.#gpu);
  }
}
