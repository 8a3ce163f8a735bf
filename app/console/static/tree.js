// The tree. A subtree is open while it runs, unless the user has folded or opened it.
import { byId, make } from "./dom.js";

const SIGNS = { sequence: "→ ", selector: "? ", parallel: "⇉ ", leaf: "" };
const BUSY = ["Listen", "Speak"]; // these start and end too often to watch
let rows = [];

export function buildTree(nodes, send) {
  rows = [];
  const item = (index) => {
    const { name, kind, children } = nodes[index];
    if (kind === "decorator") return item(children[0]);
    const node = make("span", { className: children.length ? "node branch" : "node", title: kind }, SIGNS[kind] + name);
    const note = make("span", { className: "note" });
    const dot = make("button", { className: "dot live", title: `Pause when ${name} begins`, onclick: () => send("break", { node: index }) });
    const row = { index, name, note, dot, branch: children.length > 0, open: BUSY.includes(name) ? false : undefined };
    row.item = make("li", {}, make("div", { className: "row" }, node, note, dot), make("ul", {}, ...children.map(item)));
    row.item.dataset.name = name;
    node.onclick = () => { row.open = !row.item.classList.toggle("folded"); };
    rows.push(row);
    return row.item;
  };
  byId("tree").replaceChildren(make("ul", {}, item(0)));
}

export function showTree({ status, notes, controls }) {
  for (const row of rows) {
    const state = status[row.index];
    row.item.className = row.branch && !(row.open ?? state === "R") ? `${state} folded` : state;
    row.note.textContent = row.note.title = state === "I" ? "" : notes[row.index];
    row.dot.classList.toggle("on", controls?.breakpoints.includes(row.index) ?? false);
  }
}
