// Tells the user what has gone wrong.

import { fetchRun } from "../client.js";
import { html, part, setText } from "./dom.js";
import { oneAtATime, sleep } from "./pacing.js";

const RETRY_MS = 2000;

/** @type {Map<string, HTMLElement>} */
const shown = new Map();

/**
 * @param {string} topic Each has one notice at a time.
 * @param {string | null} text Null takes it away.
 */
export function notify(topic, text) {
  const notice = shown.get(topic) ?? html("p", { class: "notice" });
  shown.set(topic, notice);
  if (text === null) return notice.remove();
  setText(notice, text);
  if (!notice.isConnected) part("notices").append(notice);
}

/**
 * Reports a request that failed.
 * @param {unknown} error
 */
export async function reportFailure(error) {
  if (await isServerThere()) notify("request", messageOf(error));
  else await awaitServer();
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

function isServerThere() {
  return fetchRun().then(
    () => true,
    () => false,
  );
}

const awaitServer = oneAtATime(async () => {
  notify(
    "server",
    "The connection to rescuesim is lost: it may have been stopped. " +
      "This page goes on when it is back at the same address.",
  );
  do await sleep(RETRY_MS);
  while (!(await isServerThere()));
  // It may serve another run by now, and the address holds all that the user has chosen.
  location.reload();
});
