// The pins and names that stand for places and for small things: exits, refuges, tanks and the like.

import { anchorOf, capitalised, otherTables } from "./look.js";
import { columnColour, shows, showsLevel } from "./moment.js";
import { COLOURS } from "./palette.js";
import { FIRST_AREA, firstNumber } from "./picking.js";
import { footOf, otherColour, shownRows } from "./props.js";
import { valueAt, valuesAt } from "./tables.js";

/** @import {Moment} from "./moment.js" */

/**
 * @typedef {import("./markers.js").Pin & {meaning: string, text?: string, kind?: LabelKind}} Sign
 *   `meaning` is for the legend, and `text` is written beside it.
 */
/** @typedef {"note" | "exit" | "refuge" | "vessel"} LabelKind */

/** By `vessels.state`. @type {Pick<Sign, "meaning" | "icon" | "colour">[]} */
const VESSEL_STATES = [
  { meaning: "Tank or pipe", icon: "tank", colour: COLOURS.tank },
  { meaning: "Leak", icon: "leak", colour: COLOURS.vermilion },
  { meaning: "Leak shut", icon: "tank", colour: COLOURS.blue },
  { meaning: "Tank spent", icon: "tank", colour: COLOURS.noValue },
];
/** More names of one kind would be clutter. */
const MOST_NAMED = 8;

/**
 * What the map alone gives.
 * @param {Moment} moment
 * @returns {Sign[]}
 */
export function placeSigns(moment) {
  if (!shows(moment, "signs")) return [];
  const { site } = moment;
  const { areas, exits, hydrants } = site.map;
  const onRoofs = (/** @type {(area: import("../client.js").Area) => boolean} */ fits) =>
    [...areas.entries()]
      .filter(([, area]) => fits(area) && showsLevel(moment, area.level))
      .map(
        ([
          index,
          {
            centre: [x, y, z],
            kind,
            height,
          },
        ]) => ({
          at: [x, y, z + (kind === "building" ? height : 0)],
          number: FIRST_AREA + index,
        }),
      );
  /** @type {Sign[][]} */
  const kinds = [
    hydrants
      .filter(({ area }) => showsLevel(moment, site.area(area)?.level))
      .map(({ centre }) => ({
        at: centre,
        meaning: "Hydrant",
        icon: "hydrant",
        colour: COLOURS.wind,
        size: 10,
      })),
    onRoofs((area) => area.facility === "gas_station").map((place) => ({
      ...place,
      meaning: "Gas station",
      icon: "fuel",
      colour: COLOURS.ink,
      size: 13,
    })),
    exits
      .filter(({ level }) => showsLevel(moment, level))
      .map(({ centre, name }) => ({
        at: centre,
        meaning: "Exit",
        icon: "exit",
        colour: COLOURS.safe,
        size: exits.length > MOST_NAMED ? 11 : 16,
        text: name,
        kind: "exit",
      })),
    onRoofs((area) => area.refuge).map((place) => ({
      ...place,
      meaning: "Refuge",
      icon: "refuge",
      colour: COLOURS.safe,
      size: 20,
    })),
  ];
  return kinds.flatMap(fewNamed);
}

/**
 * What a frame's tables give.
 * @param {Moment} moment
 * @returns {Sign[]}
 */
export function thingSigns(moment) {
  const others = otherTables(moment.run).flatMap((info, index) => {
    if (anchorOf(info) !== "position" || !shows(moment, `table.${info.name}`)) return [];
    const look = { meaning: capitalised(info.name), colour: otherColour(index), size: 11 };
    return rowSigns(moment, info.name, () => [{ ...look, icon: "thing" }]);
  });
  const vessels = rowSigns(moment, "vessels", (table, row) => {
    const state = VESSEL_STATES[valueAt(table, "state", row)] ?? VESSEL_STATES[0];
    const name = new TextDecoder().decode(Uint8Array.from(valuesAt(table, "substance", row)));
    const valve = valuesAt(table, "valve", row);
    const at = moment.site.onGround(valve, footOf(moment, table, row));
    const isApart = String(valve) !== String(valuesAt(table, "position", row));
    return [
      { ...state, size: 18, kind: "vessel", ...(shows(moment, "signs") && { text: name }) },
      ...(isApart ? [{ ...VALVE, at }] : []),
    ];
  });
  return [...others, ...fewNamed(vessels)];
}

const VALVE = /** @type {const} */ ({
  meaning: "Valve",
  icon: "valve",
  colour: COLOURS.tank,
  size: 12,
});

/**
 * @param {Moment} moment
 * @param {string} name
 * @param {(table: import("./tables.js").SeenTable, row: number) => (Omit<Sign, "at"> & Partial<Sign>)[]} signsOf
 * @returns {Sign[]}
 */
function rowSigns(moment, name, signsOf) {
  const table = moment.frame.tables[name];
  if (!table) return [];
  const first = firstNumber(moment, name);
  return shownRows(moment, table).flatMap((row) => {
    const place = valuesAt(table, "position", row);
    const at = moment.site.onGround(place, place[2] ?? footOf(moment, table, row));
    const colour = columnColour(moment, name, row);
    return signsOf(table, row).map((sign) => ({
      at,
      ...sign,
      colour: colour ?? sign.colour,
      number: first + row,
    }));
  });
}

/** @param {Sign[]} signs */
function fewNamed(signs) {
  return signs.length > MOST_NAMED ? signs.map(({ text: _, ...sign }) => sign) : signs;
}
