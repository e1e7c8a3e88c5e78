// The key to a picture, as data for the page.

import { ICONS } from "./icons.js";
import { traceLevel } from "./layers.js";
import { anchorOf, capitalised, hasAir, otherTables } from "./look.js";
import { isCutAway, shows } from "./moment.js";
import { COLOURS, css, DAMAGE_STATES, FIRE_STATES, mix, THREATS } from "./palette.js";
import { otherColour } from "./props.js";
import { bodyStates, STATES } from "./roles.js";
import { figure } from "./scale.js";
import { HEAD_HEIGHT_M, shownFloor, threatLevels } from "./sheets.js";
import { RANGE_COLOUR, SMELL_COLOUR } from "./sketch.js";
import { EXTINCTIONS } from "./smoke.js";

/** @import {Moment} from "./moment.js" */
/** @import {Colour} from "./palette.js" */

/**
 * @typedef {object} Legend Colours are CSS.
 * @property {string} title
 * @property {string} [unit]
 * @property {{label: string, colour: string, icon?: string}[]} [entries] An icon is a path of icons.js.
 * @property {{colours: string[], ticks: {at: number, label: string}[]}} [ramp] `at` is from 0 to 1.
 */

/** @typedef {{label: string, colour: Colour, icon?: import("./icons.js").Icon}} Entry */

/** An entry comes when its thing first shows and then stays, so that the key does not flicker. */
export class Legends {
  /** @type {Set<unknown>} */
  #met = new Set();

  /**
   * @param {Moment} moment
   * @param {import("./renderer.js").Contents} contents
   * @returns {Legend[]}
   */
  of(moment, { roles, buildingStates, signs, layers }) {
    const { colouring, agent } = moment;
    const met = this.#met;
    for (const thing of [...buildingStates, ...bodyStates(moment), ...obstacleKinds(moment)])
      met.add(thing);
    /** @type {(entries: (Entry | null)[]) => Entry[]} */
    const occurring = (entries) =>
      entries.filter((entry) => entry !== null).filter((it) => met.has(it));

    const hasHidden = moment.site.map.roofs.indices.length > 0 && !isCutAway(moment);
    const person = roles.find(({ rank }) => rank === "person");
    /** @type {Entry[]} */
    const hidden =
      person && hasHidden
        ? [
            {
              label: "Indoors or hidden",
              colour: mix(person.colour, COLOURS.ground, 0.45),
              icon: "dot",
            },
          ]
        : [];
    const bodies = [...roles, ...hidden, ...occurring(Object.values(STATES))];
    const isPlain = colouring?.table !== "bodies";
    const buildings =
      colouring?.table === "buildings"
        ? []
        : occurring([...DAMAGE_STATES.toReversed(), ...FIRE_STATES]);
    const title =
      colouring &&
      capitalised(
        colouring.table === "bodies" ? colouring.column : `${colouring.table}: ${colouring.column}`,
      );
    /** @type {Entry[]} */
    const senses = [{ label: "Range of sight", colour: RANGE_COLOUR, icon: "ring" }];
    if (agent?.smells.length)
      senses.push({ label: "A smell grows", colour: SMELL_COLOUR, icon: "arrow" });
    senses.push({ label: "Not seen", colour: COLOURS.backdrop });
    return [
      ...(colouring && title ? [colouring.scale.legend(title, colouring.unit)] : []),
      ...(agent ? [listing("The agent's view", senses)] : []),
      ...layers.map((layer) => layerLegend(moment, layer)),
      listing(
        "Who is who",
        isPlain ? bodies : bodies.map((it) => ({ ...it, colour: COLOURS.wall })),
      ),
      listing("Buildings", buildings),
      listing("Places and things", [
        ...signs.map(({ meaning, colour, icon }) => ({ label: meaning, colour, icon })),
        ...occurring(Object.values(OBSTACLES)),
        ...otherEntries(moment),
      ]),
    ].filter((legend) => legend.entries?.length !== 0);
  }
}

const OBSTACLES = {
  rubble: { label: "Blockade", colour: COLOURS.rubble },
  door: { label: "Shut door", colour: COLOURS.door },
  falling: { label: "Falling object", colour: COLOURS.falling },
  fronts: { label: "Caved in", colour: COLOURS.caveIn },
};

/** @param {Moment} moment */
function obstacleKinds({ frame: { tables } }) {
  const rubble = tables.obstacles?.ids.length ? tables.obstacles.columns.rubble : undefined;
  return [
    rubble && rubble.max > 0 && OBSTACLES.rubble,
    rubble?.min === 0 && OBSTACLES.door,
    tables.falling?.ids.length && OBSTACLES.falling,
    tables.fronts?.ids.length && OBSTACLES.fronts,
  ];
}

/**
 * @param {Moment} moment
 * @returns {Entry[]}
 */
function otherEntries(moment) {
  const patches = otherTables(moment.run).flatMap((info, index) =>
    anchorOf(info) === "outline" && shows(moment, `table.${info.name}`)
      ? [{ label: capitalised(info.name), colour: otherColour(index) }]
      : [],
  );
  const hasWind = hasAir(moment.run) && shows(moment, "wind");
  return hasWind ? [...patches, { label: "Wind", colour: COLOURS.wind, icon: "arrow" }] : patches;
}

/**
 * @param {Moment} moment
 * @param {import("./layers.js").Shown} layer
 * @returns {Legend}
 */
function layerLegend(moment, { info, form, scale }) {
  const { unit, extinction, heights_m, role } = info;
  const name = capitalised(info.name).replace(/\.peak$/, ", highest so far");
  if (form === "smoke") {
    const ticks = EXTINCTIONS.map((it, at) => ({
      at,
      label: figure(Number((it / extinction).toPrecision(2))),
    }));
    return {
      title: name,
      unit,
      ramp: { colours: [COLOURS.thinSmoke, COLOURS.thickSmoke].map(css), ticks },
    };
  }
  const height_m = heights_m.length > 1 ? shownFloor(moment) + HEAD_HEIGHT_M : heights_m[0];
  const title =
    role === "gas" || (role === "other" && heights_m.length > 1)
      ? `${name} at ${figure(height_m)} m`
      : name;
  if (form !== "zones") return scale.legend(title, unit);
  const entries = threatLevels(info).flatMap((threat, zone) =>
    threat
      ? [
          {
            label: `${threat.name} ${threat.meaning} > ${figure(threat.value)}`,
            colour: css(THREATS[zone]),
          },
        ]
      : [],
  );
  const traces = { label: `Traces > ${figure(traceLevel(info))}`, colour: css(COLOURS.traces) };
  return { title, unit, entries: [traces, ...entries] };
}

/**
 * @param {string} title
 * @param {Entry[]} all
 * @returns {Legend}
 */
function listing(title, all) {
  const distinct = new Map(all.map((entry) => [entry.label, entry]));
  const entries = [...distinct.values()].map(({ label, colour, icon }) => ({
    label,
    colour: css(colour),
    ...(icon && { icon: ICONS[icon] }),
  }));
  return { title, entries };
}
