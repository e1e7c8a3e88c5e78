// The run's name, its state and its tally.

/** @import { Course } from "./course.js" */
/** @import { Viewer } from "./viewer.js" */
import { html, part, setText } from "./dom.js";
import { number, quantity } from "./format.js";
import { notify } from "./notices.js";

/** @type {Record<string, (course: Course, cycle: number) => number | undefined>} */
const FIGURES = {
  Score: (course, cycle) => course.at("score", cycle),
  Alive: (course, cycle) => course.at("alive", cycle),
  Evacuated: (course, cycle) => course.at("evacuated", cycle),
  Buried: (course, cycle) => course.at("buried", cycle),
  Dead: (course, cycle) => {
    const total = course.at("total", cycle);
    return total && total - (course.at("alive", cycle) ?? 0);
  },
};

const STATES = {
  live: ["Live", "good"],
  held: ["Live, held", "warning"],
  finished: ["Replay", ""],
  cut_off: ["Cut off", "bad"],
  damaged: ["Damaged", "bad"],
};

/** @param {Viewer} viewer */
export function setUpHeader({ run, course, player }) {
  document.title = `${run.name} · rescuesim`;
  setText(part("name"), run.name);
  setText(part("credit"), run.credit);
  setText(
    part("about"),
    `Seed ${run.seed}. A cycle lasts ${quantity(run.cycle_s, "s")}. ` +
      `Simulators: ${run.simulators.join(", ") || "none"}.`,
  );

  const scoreboard = part("scoreboard");
  const figures = Object.entries(FIGURES).map(([name, read]) => {
    const cell = html("dd");
    scoreboard.append(html("div", {}, html("dt", {}, name), cell));
    return { cell, read };
  });

  function showTally() {
    scoreboard.hidden = course.isUnpeopled;
    for (const { cell, read } of figures) {
      const value = read(course, player.moment?.frame.cycle ?? 0);
      setText(cell, value === undefined ? "–" : number(value));
    }
  }

  function showState() {
    const { state, held, notice } = course.progress;
    const [text, tone] = STATES[course.isLive && (held || player.isHolding) ? "held" : state];
    setText(part("state"), text);
    part("state").dataset.tone = tone;
    notify("recording", notice);
  }

  course.addEventListener("change", showTally);
  player.addEventListener("moment", showTally);
  player.addEventListener("change", showState);
}
