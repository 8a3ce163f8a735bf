// Scrubbing through a recording. Each part of the state has its own timeline of changes.
import { byId } from "./dom.js";

const FRAME_MILLISECONDS = 40;

/** The last row at or before a tick, or a time. */
function latest(timeline, limit, field = "tick") {
  let [low, high] = [0, timeline.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timeline[middle][field] <= limit) low = middle + 1; else high = middle;
  }
  return timeline[low - 1];
}

/** `show(changed, time)` is called whenever the slider moves. */
export function startReplay(rows, show) {
  const moments = rows.filter((row) => row.state).sort((a, b) => a.tick - b.tick);
  const timelines = {}, shown = {}, scrub = byId("scrub");
  for (const row of moments) for (const key in row.state) (timelines[key] ??= []).push(row);
  let player;

  function go() {
    const tick = Number(scrub.value), { time } = latest(moments, tick), changed = {};
    for (const [key, timeline] of Object.entries(timelines)) {
      const value = latest(timeline, tick)?.state[key] ?? null;
      if (shown[key] !== value) changed[key] = shown[key] = value;
    }
    show(changed, time);
    byId("moment").textContent = `tick ${tick} of ${scrub.max} · ${time.toFixed(2)} s`;
  }

  /** Plays at the speed at which it was recorded. */
  function play() {
    const start = latest(moments, Number(scrub.value)).time - performance.now() / 1000;
    return setInterval(() => {
      const time = start + performance.now() / 1000;
      scrub.value = Math.max(scrub.value, latest(moments, time, "time").tick);
      go();
    }, FRAME_MILLISECONDS);
  }

  document.body.classList.add("replaying");
  Object.assign(scrub, { min: moments[0].tick, max: moments.at(-1).tick, value: moments[0].tick, oninput: go });
  byId("play").onclick = () => {
    player = player ? clearInterval(player) : play();
    byId("play").textContent = player ? "Pause" : "Play";
  };
  go();
}
