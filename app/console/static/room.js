// The living room, from above. In a lesson it shows what the robot points at, or the situation that it asks about.
import { byId, drawn } from "./dom.js";

const FURNITURE = {
  CARPET: [150, 70, 200, 120, "#b9a6d1"], TABLE: [205, 105, 95, 50, "#c9a273"], SOFA: [160, 205, 180, 42, "#7fa6c9"],
  BOOKSHELF: [12, 60, 80, 130, "#a98760"], TELEVISION: [195, 12, 110, 26, "#8b95a5"], RADIO: [415, 60, 64, 32, "#c98f7f"],
  LIGHT: [415, 205, 64, 42, "#f0d878"], BATTERY: [12, 205, 80, 42, "#8fc99a"],
};

let lastState;

export function showRoom({ state, names, showing }) {
  const [order, ...shown] = showing?.match(/\w+/g) ?? [];
  const pointed = new Set([order, ...shown, order === "CHARGE_BATTERY" && "BATTERY"]);
  const loose = names.filter((name) => !(name in FURNITURE));
  const width = 476 / Math.ceil(loose.length / 2);
  const place = (name) => FURNITURE[name] ?? [12 + width * (loose.indexOf(name) >> 1), 260 + 38 * (loose.indexOf(name) % 2), width - 6, 33, "#dfe3e8"];
  const item = (name) => {
    const [x, y, width, height, fill] = place(name);
    const spill = order === "CLEAN" && pointed.has(name) ? [drawn("ellipse", { cx: x + width - 22, cy: y + height - 12, rx: 18, ry: 8, fill: "#2b8fe0" })] : [];
    const label = [name.toLowerCase(), state[name]].filter(Boolean).map((text, row) => drawn("text", { x: x + 5, y: y + 14 + 13 * row }, text));
    return [drawn("rect", { x, y, width, height, fill, rx: 5, class: pointed.has(name) ? "pointed" : "" }), ...spill, ...label];
  };
  const dark = showing === "SWITCH_ON(LIGHT)" || (!showing && state.LIGHT === "off");
  byId("room").replaceChildren(
    drawn("rect", { width: 500, height: 340, fill: "#f4efe6" }),
    ...[...Object.keys(FURNITURE), ...loose].flatMap(item),
    drawn("rect", { width: 500, height: 340, fill: dark ? "#000a" : "none" }),
  );
  const changed = lastState !== undefined && lastState !== JSON.stringify(state);
  lastState = JSON.stringify(state);
  if (showing || changed) byId("room").removeAttribute("hidden");
}
