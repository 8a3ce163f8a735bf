// Scrubbing through a recording. Each part of the state has its own timeline of changes.
import { byId } from "./dom.js";
import { addLines } from "./panels.js";

function latest(timeline, tick) {
  let [low, high] = [0, timeline.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timeline[middle].tick <= tick) low = middle + 1; else high = middle;
  }
  return timeline[low - 1];
}

export function startReplay(rows, show) {
  const moments = rows.filter((row) => row.state).sort((a, b) => a.tick - b.tick);
  const lines = rows.flatMap((row) => row.lines ?? []).sort((a, b) => a.time - b.time);
  const timelines = {}, shown = {}, scrub = byId("scrub");
  for (const row of moments) for (const key in row.state) (timelines[key] ??= []).push(row);
  let player;

  function go() {
    const tick = Number(scrub.value), { time } = latest(moments, tick), changed = {};
    for (const [key, timeline] of Object.entries(timelines)) {
      const value = latest(timeline, tick)?.state[key] ?? null;
      if (shown[key] !== value) changed[key] = shown[key] = value;
    }
    show(changed);
    byId("lines").replaceChildren();
    addLines(lines.filter((line) => line.time <= time + 0.01));
    byId("moment").textContent = `tick ${tick} of ${scrub.max} · ${time.toFixed(2)} s`;
  }

  document.body.classList.add("replaying");
  Object.assign(scrub, { min: moments[0].tick, max: moments.at(-1).tick, oninput: go });
  byId("play").onclick = () => {
    player = player ? clearInterval(player) : setInterval(() => { scrub.stepUp(2); go(); }, 40);
    byId("play").textContent = player ? "Pause" : "Play";
  };
  go();
}
