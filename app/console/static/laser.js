// The laser's scan from above, with the robot facing up, and what the network made of the last answer.
import { byId, drawn } from "./dom.js";

const GOALS = ["undefined", "yes", "no"];

export function showLaser({ scan, posterior }) {
  byId("laser").toggleAttribute("hidden", !scan && !posterior);
  const dots = (scan ?? []).map(([x, y]) => `M${-y} ${-x}h0.01`).join("");
  const bars = (posterior ?? []).flatMap((share, index) => [
    drawn("rect", { x: -3.3, y: 1.5 + 0.62 * index, width: 6.6 * share, height: 0.55 }),
    drawn("text", { x: -3.2, y: 1.95 + 0.62 * index }, `${GOALS[index]} ${(100 * share).toFixed(0)}%`),
  ]);
  byId("laser").replaceChildren(
    drawn("path", { d: "M0 0L-0.41 -1.55H0.41Z", class: "sector" }),
    drawn("circle", { r: 0.22 }),
    drawn("path", { d: dots, class: "echoes" }),
    ...bars,
  );
}
