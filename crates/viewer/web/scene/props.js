// Draws the things of tables that have a shape: blockades, doors, falling objects, cave-ins, tanks,
// and whatever else has an `outline`.

import { anchorOf, otherTables } from "./look.js";
import { shows, showsLevel } from "./moment.js";
import { CATEGORIES, COLOURS } from "./palette.js";
import { Prisms } from "./prisms.js";
import { contentOf, knownRows, Memo, valueAt, valuesAt } from "./tables.js";

/** @import {Gpu} from "./gpu.js" */
/** @import {Moment} from "./moment.js" */
/** @import {Colour} from "./palette.js" */
/** @import {SeenTable} from "./tables.js" */

const GRAVITY = 9.81;
const [RUBBLE_M, DOOR_M, CAVE_IN_M, PATCH_M] = [0.9, 2.1, 1.3, 0.15];
const TANK = { radius: 1.2, height: 3, sides: 14 };

export class Props {
  /** @type {Map<string, Memo>} */
  #memos = new Map();

  /**
   * @param {Gpu} gpu
   * @param {Moment} moment
   */
  draw(gpu, moment) {
    const { obstacles, vessels, fronts } = moment.frame.tables;
    /** @type {(name: string, key: unknown, add: (prisms: Prisms) => void) => void} */
    const drawKept = (name, key, add) => {
      const memo = this.#memos.get(name) ?? new Memo();
      this.#memos.set(name, memo);
      const { look, colouring, frame } = moment;
      const scale = colouring?.table === name ? colouring.scale : null;
      const inputs = [key, look, scale?.low, scale?.high, ...contentOf(frame.tables[name])];
      const make = () => {
        const prisms = new Prisms(moment, name, cornersOf(frame.tables[name]));
        add(prisms);
        return prisms;
      };
      memo.get(inputs, make).draw(gpu);
    };
    if (obstacles) {
      const standing = obstacles.ids.map((_, row) => Number(blocks(obstacles, row, moment.time_s)));
      drawKept("obstacles", standing, (prisms) => addObstacles(prisms, obstacles, standing));
    }
    if (vessels) drawKept("vessels", null, (prisms) => addTanks(prisms, vessels));
    for (const [index, info] of otherTables(moment.run).entries()) {
      const table = moment.frame.tables[info.name];
      if (table && anchorOf(info) === "outline" && shows(moment, `table.${info.name}`)) {
        drawKept(info.name, null, (prisms) => addPatches(prisms, table, otherColour(index)));
      }
    }
    if (fronts) drawFronts(gpu, moment, fronts);
    drawFalling(gpu, moment);
  }
}

/** Of its outlines, or else of a tank for each row. @param {SeenTable} table */
function cornersOf({ ids, columns: { outline } }) {
  return outline ? outline.values.length / 2 : TANK.sides * ids.length;
}

/** Of the things of one of `otherTables`. @param {number} index */
export function otherColour(index) {
  return CATEGORIES[[10, 6, 9, 2, 7][index % 5]];
}

/**
 * The rows that are perceived and on the level that is shown.
 * @param {Moment} moment
 * @param {SeenTable} table
 */
export function shownRows(moment, table) {
  const levelOf = (/** @type {number} */ row) =>
    moment.site.area(valueAt(table, "area", row))?.level;
  return knownRows(table).filter((row) => showsLevel(moment, levelOf(row)));
}

/**
 * The height of a row's foot above the ground.
 * @param {Moment} moment
 * @param {SeenTable} table
 * @param {number} row
 */
export function footOf({ site }, table, row) {
  return table.columns.z ? valueAt(table, "z", row) : site.heightOf(valueAt(table, "area", row));
}

/**
 * @param {SeenTable} obstacles
 * @param {number} row
 * @param {number} time_s
 */
function blocks(obstacles, row, time_s) {
  const until_s = valueAt(obstacles, "until_s", row);
  return valueAt(obstacles, "from_s", row) <= time_s + 1e-3 && (until_s === 0 || time_s < until_s);
}

/** The triangles that fill each row's outline, by its own corners. @param {SeenTable} table */
function lidsOf(table) {
  const { starts = [], triangles = [] } = table.columns.outline ?? {};
  const lids = Array.from(table.ids, () => /** @type {number[]} */ ([]));
  let row = 0;
  for (const corner of triangles) {
    while (2 * corner >= starts[row + 1]) row++;
    lids[row].push(corner - starts[row] / 2);
  }
  return lids;
}

/**
 * @param {Prisms} prisms
 * @param {SeenTable} table
 * @param {Uint32Array} standing
 */
function addObstacles(prisms, table, standing) {
  const lids = lidsOf(table);
  for (const row of shownRows(prisms.moment, table).filter((it) => standing[it])) {
    const [isDoor, foot] = [valueAt(table, "rubble", row) === 0, footOf(prisms.moment, table, row)];
    // Uneven, since blockades overlap.
    const height = isDoor ? DOOR_M : RUBBLE_M * (0.75 + 0.5 * ((table.ids[row] * 0.618034) % 1));
    const form = {
      colour: isDoor ? COLOURS.door : COLOURS.rubble,
      isRough: !isDoor,
      lid: lids[row],
    };
    prisms.add(row, valuesAt(table, "outline", row), [foot, foot + height], form);
  }
}

/**
 * @param {Prisms} prisms
 * @param {SeenTable} table
 * @param {Colour} colour
 */
function addPatches(prisms, table, colour) {
  const lids = lidsOf(table);
  for (const row of shownRows(prisms.moment, table)) {
    const foot = footOf(prisms.moment, table, row);
    prisms.add(row, valuesAt(table, "outline", row), [foot, foot + PATCH_M], {
      colour,
      lid: lids[row],
    });
  }
}

/**
 * @param {Prisms} prisms
 * @param {SeenTable} table
 */
function addTanks(prisms, table) {
  const angles = Array.from({ length: TANK.sides }, (_, side) => (2 * Math.PI * side) / TANK.sides);
  for (const row of shownRows(prisms.moment, table)) {
    const [[x, y], foot] = [valuesAt(table, "position", row), footOf(prisms.moment, table, row)];
    const outline = angles.flatMap((it) => [
      x + TANK.radius * Math.cos(it),
      y + TANK.radius * Math.sin(it),
    ]);
    prisms.add(row, outline, [foot, foot + TANK.height], { colour: COLOURS.tank });
  }
}

/**
 * @param {Gpu} gpu
 * @param {Moment} moment
 * @param {SeenTable} table
 */
function drawFronts(gpu, moment, table) {
  const lids = lidsOf(table);
  for (const row of knownRows(table)) {
    const [level, speed, from_s, until_s] = ["level", "speed", "from_s", "until_s"].map((name) =>
      valueAt(table, name, row),
    );
    if (!showsLevel(moment, level)) continue;
    const [prisms, foot] = [
      new Prisms(moment, "fronts", cornersOf(table)),
      moment.site.floorHeight(level),
    ];
    const form = { colour: COLOURS.caveIn, isRough: true, lid: lids[row] };
    prisms.add(row, valuesAt(table, "outline", row), [foot, foot + CAVE_IN_M], form);
    const uFront = ["origin", "direction"].flatMap((name) => valuesAt(table, name, row));
    const uReach = speed * (Math.min(moment.time_s, until_s) - from_s);
    prisms.draw(gpu, { uFront, uReach });
  }
}

/**
 * Each with a dark patch where it will land.
 * @param {Gpu} gpu
 * @param {Moment} moment
 */
function drawFalling(gpu, moment) {
  // What comes loose within a long cycle is only in the frame at that cycle's end.
  const table = moment.next.tables.falling;
  if (!table) return;
  const prisms = new Prisms(moment, "falling", 8 * table.ids.length, moment.next);
  for (const row of shownRows(moment, table)) {
    const fallen_s = moment.time_s - valueAt(table, "from_s", row);
    if (fallen_s < 0) continue;
    const [[x, y], [east, north]] = ["position", "size"].map((name) => valuesAt(table, name, row));
    const outline = [-1, -1, 1, -1, 1, 1, -1, 1].map((side, at) =>
      at % 2 ? y + (side * north) / 2 : x + (side * east) / 2,
    );
    const floor = moment.site.heightOf(valueAt(table, "area", row));
    const foot = Math.max(valueAt(table, "z", row) - (GRAVITY * fallen_s ** 2) / 2, floor);
    prisms.add(row, outline, [floor, floor + 0.01], { colour: COLOURS.ink });
    prisms.add(row, outline, [foot, foot + valueAt(table, "height", row)], {
      colour: COLOURS.falling,
    });
  }
  prisms.draw(gpu);
}
