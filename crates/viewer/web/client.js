// Fetches and decodes all that the server sends. No other module knows its routes.
//
// Lengths are metres from the map's local origin, with x east, y north and z up. Cycle 0 is the start,
// and cycle n ends at n * cycle_s. Every name and note comes from a scenario or an agent: it is text.

/**
 * @typedef {object} Progress
 * @property {"live" | "finished" | "cut_off" | "damaged"} state `live` while more cycles may come.
 * @property {number} last_cycle The newest that can be fetched.
 * @property {string | null} notice A sentence to show if the recording is cut off or damaged, or
 *   the run ended early.
 * @property {boolean} held Whether any viewer holds the live run, or `--hold` does.
 */

/**
 * @typedef {object} Run What never changes, and the progress when it was fetched.
 * @property {string} name The scenario's.
 * @property {string} credit Whose data the map holds, or "".
 * @property {string} seed
 * @property {number} cycle_s
 * @property {number} planned_cycles A run may end sooner.
 * @property {Progress} progress
 * @property {boolean} can_steer Whether `hold` and `step` work.
 * @property {string[]} simulators
 * @property {string[]} teams `bodies.team` counts them from 1.
 * @property {TableInfo[]} tables
 * @property {LayerInfo[]} layers
 * @property {Group[]} groups `bodies.group` counts them from 1.
 * @property {Agent[]} agents
 * @property {[time_s: number, speed: number, from_degrees: number][]} wind Goes evenly from each entry
 *   to the next, and then stays. It blows from that bearing, clockwise from north, in m/s.
 */

/** @typedef {{name: string, owner: string, columns: ColumnInfo[]}} TableInfo */

/**
 * @typedef {object} ColumnInfo
 * @property {string} name
 * @property {string} owner The simulator, or "" for the scenario.
 * @property {"u8" | "u32" | "f32" | "f64"} type
 * @property {number} width Values in each row; 0 if each row is a list.
 * @property {string} unit
 * @property {number} default
 * @property {boolean} internal Passed between simulators, and not worth offering.
 * @property {Record<string, string> | null} labels What its values mean, as in {"1": "civilian"}.
 */

/**
 * @typedef {object} LayerInfo
 * @property {string} name
 * @property {string} owner
 * @property {"gas" | "smoke" | "pheromone" | "landslide" | "other"} role
 * @property {string} unit
 * @property {number} cell_m
 * @property {number[]} heights_m Above the ground, ascending.
 * @property {boolean} internal
 * @property {number} extinction A value times this is the extinction coefficient, 1/m; or 0.
 * @property {number} smell_threshold Or 0.
 * @property {number} harmful_above Or 0.
 * @property {{name: string, meaning: string, value: number}[]} threats Ascending, in the layer's unit:
 *   a gas's AEGL levels for 10 minutes.
 */

/**
 * @typedef {object} Group
 * @property {string | null} name
 * @property {string} kind Such as "adult", "child", "furniture", "vehicle", "fish" or a scenario's own.
 * @property {boolean} person
 * @property {"walks" | "drives" | "swims" | "never"} moves
 * @property {[width: number, depth: number, height: number]} size
 */

/** @typedef {{id: number, kind: number, team: number}} Agent `kind` is a value of `bodies.kind`. */

/**
 * @typedef {object} MapData
 * @property {[number, number]} origin Add it to a position for the map's own coordinates.
 * @property {[number, number, number]} min The corners of the box round the areas, with their heights.
 * @property {[number, number, number]} max
 * @property {number[]} levels The storeys that have areas, ascending; 0 is the street.
 * @property {Area[]} areas In ascending order of id. A building's id is its row's in `buildings`.
 * @property {Relief | null} relief Null on level ground, which is at z = 0.
 * @property {Mesh} terrain The relief's surface, without areas; empty on level ground.
 * @property {Mesh} floors Of every area, draped over the relief. For water, its bed.
 * @property {Mesh} walls Of all but roads and water, at full height. A door leaves a gap under a lintel
 *   in a building, and a whole gap elsewhere.
 * @property {Mesh} roofs Of buildings; flat.
 * @property {Mesh} water Its surface.
 * @property {Mesh} kerbs Pairs of indices, not triples: lines along the closed edges of roads and water.
 * @property {Mesh} exit_floors Here `areas` holds indices into `exits`.
 * @property {{name: string, level: number, centre: [number, number, number]}[]} exits
 * @property {{area: number, centre: [number, number, number]}[]} hydrants `area` is an id.
 * @property {boolean} has_scenery
 */

/**
 * @typedef {object} Area
 * @property {number} id
 * @property {"road" | "ground" | "building" | "room" | "stair" | "water"} kind
 * @property {number} level A stair has the lower of the two that it joins.
 * @property {[number, number, number]} centre On its floor.
 * @property {number} area_m2
 * @property {number} height Of its walls, or the depth of water.
 * @property {number} floors
 * @property {boolean} refuge
 * @property {number} beds
 * @property {"wood" | "steel" | "concrete"} material
 * @property {"gas_station" | "centre" | null} facility
 */

/**
 * @typedef {object} Mesh Triangles without normals. Those that lie flat wind left from above.
 * @property {Float32Array} positions x, y and z of each vertex. z includes the ground's height.
 * @property {Float32Array} rises How far each vertex is above its area's floor: take a share of it
 *   from z to lower a wall or a roof.
 * @property {Uint32Array} areas For each vertex, an index into `MapData.areas`.
 * @property {Uint32Array} indices
 */

/**
 * @typedef {object} Relief At most 512 heights a side. The z of bodies and layers is above it.
 * @property {[number, number]} first Where the first height holds.
 * @property {number} cell_m
 * @property {number} columns
 * @property {number} rows
 * @property {Float32Array} heights Rows from south to north. Beyond the edge, the edge's hold.
 */

/**
 * @typedef {object} Scenery The imported mesh, in the same frame as the map's meshes.
 * @property {Float32Array} positions
 * @property {Uint8Array | null} colours sRGB and alpha of each vertex.
 * @property {Uint32Array} indices
 */

/**
 * @typedef {object} Wanted Names that the run lacks are passed over.
 * @property {Record<string, string[]>} [tables] The columns of each table, as in {bodies: ["position"]}.
 * @property {string[]} [layers] "smoke" gives every height, and "smoke@1.5" one, interpolated.
 */

/**
 * @typedef {object} Frame The world at the end of a cycle.
 * @property {number} cycle
 * @property {number} time_s
 * @property {Record<string, Table>} tables
 * @property {Record<string, Grid>} layers Under the names that they were asked by.
 */

/** @typedef {{ids: Uint32Array, columns: Record<string, Column>}} Table Ids ascend. */

/**
 * @typedef {object} Column
 * @property {Uint8Array | Uint32Array | Float32Array} values Row after row. f64 comes as f32.
 * @property {number} width
 * @property {number} min Over all rows; of their lengths if the width is above 1. 0 without rows.
 * @property {number} max
 * @property {Uint32Array} [starts] For lists: row r is values[starts[r]] up to values[starts[r + 1]].
 * @property {Uint32Array} [triangles] For a list named `outline`: they fill all rows' shapes. Index i
 *   is the corner (values[2 i], values[2 i + 1]).
 */

/**
 * @typedef {object} Grid The box round all of a layer that is not zero; 0 by 0 cells if nothing is.
 * @property {[number, number]} corner The south-west corner of the first cell. A value holds at its
 *   cell's centre.
 * @property {number} cell_m A multiple of the layer's if the box is large; cells then hold their highest.
 * @property {number} columns At most 1024, as `rows`.
 * @property {number} rows
 * @property {number[]} heights_m
 * @property {Float32Array} values By height, then row from the south, then column: a 3D texture.
 * @property {number} max
 */

/**
 * @typedef {object} Series One entry for each cycle from `first_cycle`.
 * @property {Progress} progress
 * @property {number} first_cycle
 * @property {number} next_cycle Ask from here next. All has come once this is above
 *   `progress.last_cycle` and the run is not live.
 * @property {Record<SeriesName, number[]>} values `total` to `buried` count civilians; `health` and
 *   `buildings` are the shares that are left.
 */

/**
 * @typedef {"time_s" | "score" | "total" | "alive" | "evacuated" | "buried" | "health" | "buildings"
 *   | "blockades"} SeriesName
 */

/** @typedef {Record<string, number | number[] | string>} Row By column. A list of letters is a string. */

/**
 * @typedef {object} AgentView What an agent perceived of a frame, at the start of the next cycle, and
 *   what it answered.
 * @property {number} id
 * @property {number} cycle The frame's.
 * @property {string} team
 * @property {boolean} aware The dead and those who have left perceive only themselves.
 * @property {[number, number, number]} position
 * @property {number} sight_range_m
 * @property {Row} own Its row of `bodies`, with `id`.
 * @property {Record<string, Row[]>} seen By table, `areas` too: `id`, and the values as it was told them.
 * @property {{layer: string, unit: string, level: number, gradient: [number, number]}[]} smells
 * @property {Heard[]} heard
 * @property {Order[]} last_commands Those of the frame's own cycle, whose outcomes it is told now.
 * @property {Order[] | null} commands Its answer; null if the next cycle has not run.
 * @property {Drawing[]} drawings Of its answer or, if there is none, its last ones.
 */

/**
 * @typedef {object} Heard
 * @property {number} sender
 * @property {number} channel
 * @property {boolean} voice
 * @property {number} bytes None if noise has drowned it.
 * @property {string} hex
 * @property {string | null} text If the bytes are legible.
 */

/**
 * @typedef {object} Order
 * @property {string} name "" if the whole team lost its turn, and "draw" for refused drawings.
 * @property {Record<string, number[] | string>} arguments Data comes as hex.
 * @property {"done" | "partial" | "refused"} status
 * @property {string} reason Why it was not done in full.
 */

/**
 * @typedef {object} Drawing It lies on the agent's own floor.
 * @property {"dot" | "line" | "note"} shape
 * @property {[number, number][]} points One for a dot or a note.
 * @property {string} text Of a note.
 * @property {string | null} colour As "#rrggbb".
 */

const ARRAYS = { u8: Uint8Array, u32: Uint32Array, f32: Float32Array };

/** @returns {Promise<Run>} */
export function fetchRun() {
  return fetchDecoded("run");
}

/** @returns {Promise<MapData>} */
export function fetchMap() {
  return fetchDecoded("map");
}

/** @returns {Promise<Scenery | null>} */
export function fetchScenery() {
  return fetchDecoded("scenery");
}

/**
 * The next cycle is the cheapest to ask for.
 * @param {number} cycle One beyond the last gives the last: see the frame's own `cycle`.
 * @param {Wanted} wanted
 * @param {AbortSignal} [signal]
 * @returns {Promise<Frame>}
 */
export function fetchFrame(cycle, { tables = {}, layers = [] }, signal) {
  const parts = Object.entries(tables).map(([table, columns]) => [table, ...columns].join(":"));
  return fetchDecoded("frame", { cycle, tables: parts.join(), layers: layers.join() }, signal);
}

/**
 * A long run comes in several parts. If a live one has nothing new, this waits up to a second for it.
 * @param {number} from
 * @param {AbortSignal} [signal]
 * @returns {Promise<Series>}
 */
export function fetchSeries(from, signal) {
  return fetchDecoded("series", { from }, signal);
}

/**
 * @param {number} cycle
 * @param {string} table
 * @param {number} id
 * @param {AbortSignal} [signal]
 * @returns {Promise<Row | null>} Null if there is no such row in that cycle.
 */
export function fetchRow(cycle, table, id, signal) {
  return fetchDecoded("row", { cycle, table, id }, signal);
}

/**
 * @param {number} cycle
 * @param {number} x
 * @param {number} y
 * @param {AbortSignal} [signal]
 * @returns {Promise<Record<string, number>>} Each layer that is not internal, at head height there.
 */
export function fetchPoint(cycle, x, y, signal) {
  return fetchDecoded("point", { cycle, x, y }, signal);
}

/**
 * @param {number} cycle
 * @param {number} id
 * @param {AbortSignal} [signal]
 * @returns {Promise<AgentView>}
 */
export function fetchAgent(cycle, id, signal) {
  return fetchDecoded("agent", { cycle, id }, signal);
}

/**
 * Holds a live run until it is released or the tab is closed.
 * @returns {Promise<{step: () => Promise<void>, release: () => void}>} `step` lets one cycle run.
 */
export async function hold() {
  const holding = await request("hold", {}, { method: "POST" });
  // The hold lasts as long as this response's body is open.
  const body = holding.body?.getReader();
  return {
    step: async () => void (await request("step", {}, { method: "POST" })),
    release: () => void body?.cancel(),
  };
}

/**
 * Throws an Error whose message is a sentence for the user.
 * @param {string} route
 * @param {Record<string, string | number>} query
 * @param {RequestInit} options
 */
async function request(route, query, options) {
  const pairs = Object.entries(query).map(([key, value]) => [key, String(value)]);
  const response = await fetch(`api/${route}?${new URLSearchParams(pairs)}`, options);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * An answer is a little-endian uint32 length, that much JSON, and then arrays. In the JSON,
 * {"$array": [type, offset, count]} stands for one of those.
 * @param {string} route
 * @param {Record<string, string | number>} [query]
 * @param {AbortSignal} [signal]
 */
async function fetchDecoded(route, query = {}, signal) {
  const buffer = await (await request(route, query, { signal: signal ?? null })).arrayBuffer();
  const length = new DataView(buffer).getUint32(0, true);
  const text = new TextDecoder().decode(new Uint8Array(buffer, 4, length));
  return JSON.parse(text, (_, value) => {
    if (!value?.$array) return value;
    /** @type {[keyof typeof ARRAYS, number, number]} */
    const [type, offset, count] = value.$array;
    return new ARRAYS[type](buffer, 4 + length + offset, count);
  });
}
