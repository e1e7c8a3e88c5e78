// The buttons that move through time, the timeline and the clock.

/** @import { Viewer } from "./viewer.js" */
import { html, part, setText } from "./dom.js";
import { clock, number } from "./format.js";

const PLAY = "M4 2v12l10-6z";
const PAUSE = "M3 2h4v12H3zM9 2h4v12H9z";

/** @param {Viewer} viewer */
export function setUpTransport({ player, course, run }) {
  const play = part("play");
  const back = part("back");
  const forward = part("forward");
  const newest = part("newest");
  const speed = part("speed", HTMLSelectElement);
  const timeline = part("timeline", HTMLInputElement);
  const decimals = run.cycle_s < 0.1 ? 2 : Number(!Number.isInteger(run.cycle_s));

  speed.append(...player.speeds.map((it) => html("option", { value: it }, `${it}×`)));
  play.onclick = () => player.toggle();
  back.onclick = () => player.step(-1);
  forward.onclick = () => player.step(1);
  newest.onclick = () => player.follow();
  speed.onchange = () => player.setSpeed(Number(speed.value));
  timeline.oninput = () => player.seek(Number(timeline.value));

  function showTime() {
    const time = clock(player.cycle * run.cycle_s, decimals);
    timeline.value = String(player.cycle);
    timeline.ariaValueText = time;
    timeline.style.setProperty("--played", `${(100 * player.cycle) / (course.span || 1)}%`);
    setText(part("time"), time);
    setText(part("span"), ` of ${clock(course.span * run.cycle_s)}`);
    setText(part("cycle"), `cycle ${number(player.cycle)} of ${number(course.span)}`);
  }

  function showSettings() {
    play.ariaLabel = player.isPlaying ? "Pause" : "Play";
    part("play-icon", SVGElement).setAttribute("d", player.isPlaying ? PAUSE : PLAY);
    newest.hidden = !course.isLive;
    newest.ariaPressed = String(player.isFollowing);
    // Setting it anew would disturb the list while it is open.
    if (speed.value !== String(player.speed)) speed.value = String(player.speed);
    timeline.max = String(course.span);
    timeline.style.setProperty("--simulated", `${(100 * course.last) / (course.span || 1)}%`);
    showTime();
  }

  player.addEventListener("moment", showTime);
  player.addEventListener("change", showSettings);
}
