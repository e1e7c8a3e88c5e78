// Keeps the time, the camera, the look and the selection in the URL's fragment.

/** @import { Look } from "../scene/scene.js" */
/** @import { Viewer } from "./viewer.js" */
import { atMostEvery } from "./pacing.js";

/** Safari refuses to change the address much more often. */
const WRITE_MS = 400;
const CAMERA = /** @type {const} */ (["x", "y", "z", "distance", "bearing", "pitch"]);

/**
 * Goes to where the address says, and keeps it up to date from then on.
 * @param {Viewer} viewer
 */
export function setUpAddress(viewer) {
  const { scene, player } = viewer;
  const first = { look: structuredClone(scene.look), speed: player.speed };
  // Until then the link leaves it out, and so suits any screen.
  let isCameraMoved = false;

  function read() {
    const fields = new URLSearchParams(location.hash.slice(1));
    const camera = numbers(fields.get("camera"), CAMERA.length);
    const [table, id] = fields.get("select")?.split(":") ?? [];
    const point = numbers(fields.get("at"), 2);
    const time = numbers(fields.get("t"), 1);

    player.setSpeed(Number(fields.get("speed") ?? first.speed));
    startAt(viewer, fields.get("t") === "newest" ? "newest" : (time?.[0] ?? null));
    viewer.setLook({ ...first.look, ...readLook(fields) });
    viewer.seeAs(wholeNumber(fields.get("agent")));
    const row = wholeNumber(id);
    viewer.select(row === null ? null : { table, id: row }, point && [point[0], point[1]]);
    if (camera && camera[3] > 0) {
      const [x, y, z, distance, bearing, pitch] = camera;
      scene.camera = { x, y, z, distance, bearing, pitch };
      isCameraMoved = true;
    }
  }

  function write() {
    const { picked, point, agent, run } = viewer;
    // Enough to tell cycles apart.
    const decimals = Math.max(1, 1 - Math.floor(Math.log10(run.cycle_s)));
    const usual = writeLook(first.look);
    const look = Object.entries(writeLook(scene.look)).filter(([key, it]) => it !== usual[key]);
    const fields = {
      t: player.isFollowing ? "newest" : text([player.cycle * run.cycle_s], decimals),
      speed: player.speed === first.speed ? null : player.speed,
      camera: isCameraMoved ? text(CAMERA.map((name) => scene.camera[name])) : null,
      ...Object.fromEntries(look),
      select: picked && `${picked.table}:${picked.id}`,
      at: point && text(point),
      agent,
    };
    // Names in a schema have no characters that a URL would have to escape.
    const pairs = Object.entries(fields).filter(([, value]) => value !== null);
    history.replaceState(null, "", `#${pairs.map((pair) => pair.join("=")).join("&")}`);
  }

  read();
  const update = atMostEvery(WRITE_MS, write);
  window.onhashchange = read;
  for (const name of ["look", "selection", "agent"]) viewer.addEventListener(name, update);
  for (const name of ["moment", "change"]) player.addEventListener(name, update);
  scene.addEventListener("camera", () => {
    isCameraMoved = true;
    update();
  });
}

/**
 * A link to a time rests there, without holding a live run that others may be watching.
 * @param {Viewer} viewer
 * @param {number | "newest" | null} time
 */
function startAt({ player, course, run }, time) {
  if (time === "newest") return player.follow();
  player.seek(Math.round((time ?? 0) / run.cycle_s));
  // Whoever opens a run that was started held takes that hold over.
  if (course.progress.held && course.last === 0) player.pause();
  else if (time === null) player.play();
  else player.stop();
}

/**
 * @param {Look} look
 * @returns {Record<string, string>}
 */
function writeLook({ above, level, colour, layers, hidden }) {
  return {
    view: above ? "above" : "3d",
    floor: String(level ?? "all"),
    colour: colour ?? "",
    layers: layers.toSorted().join(),
    hide: hidden.toSorted().join(),
  };
}

/** @param {URLSearchParams} fields */
function readLook(fields) {
  /** @type {Partial<Look>} */
  const look = {};
  for (const [key, value] of fields) {
    if (key === "view") look.above = value === "above";
    if (key === "floor") look.level = numbers(value, 1)?.[0] ?? null;
    if (key === "colour") look.colour = value || null;
    if (key === "layers") look.layers = value.split(",").filter(Boolean);
    if (key === "hide") look.hidden = value.split(",").filter(Boolean);
  }
  return look;
}

/**
 * Null unless it is so many numbers.
 * @param {string | null} field
 * @param {number} count
 */
function numbers(field, count) {
  const values = field ? field.split(",").map(Number) : [];
  return values.length === count && values.every(Number.isFinite) ? values : null;
}

/** @param {string | null | undefined} field */
function wholeNumber(field) {
  return /^\d+$/.test(field ?? "") && Number(field) < 2 ** 32 ? Number(field) : null;
}

/**
 * @param {number[]} values
 * @param {number} [decimals]
 */
function text(values, decimals = 1) {
  return values.map((it) => Number(it.toFixed(decimals))).join();
}
