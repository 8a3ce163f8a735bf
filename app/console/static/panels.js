// The dialogue, the camera picture, the reasons, the blackboard and the memory.
import { byId, drawn, make } from "./dom.js";

const MOST_LINES = 300;

export function addLines(lines) {
  const box = byId("lines");
  box.append(...lines.map(({ who, text }) => make("p", { className: who || "event" }, text)));
  while (box.children.length > MOST_LINES) box.firstChild.remove();
  if (lines.length) box.scrollTop = box.scrollHeight;
}

export function showPicture(picture) {
  const svg = byId("picture");
  svg.toggleAttribute("hidden", !picture);
  if (!picture) return;
  const [width, height] = picture.size;
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.replaceChildren(
    drawn("image", { href: `data:image/jpeg;base64,${picture.jpeg}`, width, height }),
    ...picture.things.flatMap(({ name, box: [x, y, width, height] }) => [
      drawn("rect", { x, y, width, height }),
      drawn("text", { x: x + width / 2, y: y - 8 }, name),
    ]),
  );
}

export function showWhy(why) {
  const percent = (share) => `${(100 * share).toFixed(1)}%`;
  const row = (tag, cells) => make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));
  const fixed = (number) => (Math.abs(number) < 0.05 ? 0 : number).toFixed(1);
  byId("verdict").textContent = why
    ? `margin ${why.margin ?? "none"} · confidence ${percent(why.confidence)} · acts above ${percent(why.threshold)}`
    : "no command has been weighed yet";
  byId("confidence").style.width = percent(why?.confidence ?? 0);
  byId("threshold").style.left = percent(why?.threshold ?? 1);
  byId("why").replaceChildren(
    ...(why ? [row("th", ["candidate", ...why.terms, "score"])] : []),
    ...(why?.rows ?? []).map(({ text, terms, score }) => row("td", [text, ...[...terms, score].map(fixed)])),
  );
}

export function showBoard(board) {
  byId("board").replaceChildren(
    ...Object.entries(board).flatMap(([key, value]) => [make("dt", {}, key), make("dd", {}, String(value ?? "–"))]),
  );
}

export function showMemory(memory, send) {
  const entry = (kind, name, label) => {
    const onclick = () => confirm(`Forget ${label}? This cannot be undone.`) && send("forget", { kind, name });
    return make("div", {}, make("span", { className: "dim" }, kind), make("span", {}, label), make("button", { onclick }, "Forget"));
  };
  const entries = Object.entries(memory).flatMap(([plural, items]) => {
    const kind = plural.slice(0, -1);
    if (kind === "episode") return items.length ? [entry(kind, null, `the experience of ${items.length} commands`)] : [];
    if (kind === "phrase") return [...new Set(items.map((item) => item.meaning))].map((meaning) => entry(kind, meaning, meaning));
    return items.map((item) => entry(kind, item.name, item.text ?? item.name));
  });
  byId("memory").replaceChildren(...(entries.length ? entries : [make("span", { className: "dim" }, "Only the starter vocabulary")]));
}
