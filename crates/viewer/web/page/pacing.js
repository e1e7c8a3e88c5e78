/**
 * Runs one job at a time. Calls that come meanwhile make one more run, so a slow server gets no
 * queue of stale requests.
 * @param {() => Promise<void>} job
 */
export function oneAtATime(job) {
  let isRunning = false;
  let isAsked = false;
  return async () => {
    isAsked = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isAsked) {
        isAsked = false;
        await job();
      }
    } finally {
      isRunning = false;
    }
  };
}

/**
 * Calls at once, and then no more often than this. The last call is never lost.
 * @param {number} ms
 * @param {() => void | Promise<void>} job
 */
export function atMostEvery(ms, job) {
  return oneAtATime(async () => {
    await job();
    await sleep(ms);
  });
}

/** @param {number} ms */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
