// The tree panel.
import { byId, make, setText } from "./dom.js";

const SIGNS = { sequence: "→ ", selector: "? ", parallel: "⇉ ", decorator: "◇ " };
const opened = new Map(); // what the user folded or opened, by path, so that it outlasts a change of structure
let rows = [];

function keysOf({ reads, writes }) {
  return [reads && `reads ${reads.join(", ")}`, writes && `writes ${writes.join(", ")}`].filter(Boolean).join(" · ");
}

/** `startsOpen(name)` says whether a branch is open until it is clicked. With undefined, it is open while it runs. */
export function buildTree(nodes, send, { showDecorators, startsOpen }) {
  rows = [];
  const item = (index, parentPath) => {
    const { name, kind, children } = nodes[index];
    if (kind === "decorator" && !showDecorators) return item(children[0], parentPath);
    const path = `${parentPath}/${name}`;
    const branch = children.length > 0;
    const keys = keysOf(nodes[index]);
    const node = make("span", { className: branch ? "node branch" : "node", title: kind }, (SIGNS[kind] ?? "") + name);
    const note = make("span", { className: "note" });
    const dot = make("button", { className: "dot live", title: `Pause when ${name} begins`, onclick: () => send("break", { node: index }) });
    const line = make("div", { className: "row" }, node, note, make("span", { className: "keys" }, keys), dot);
    const row = { index, note, dot, branch, open: opened.get(path) ?? startsOpen(name) };
    row.item = make("li", {}, line, make("ul", {}, ...children.map((child) => item(child, path))));
    row.item.dataset.name = name;
    line.onpointerenter = () => setText(byId("keys"), keys && `${name} ${keys}`);
    node.onclick = () => {
      row.open = !row.item.classList.toggle("folded");
      opened.set(path, row.open);
    };
    rows.push(row);
    return row.item;
  };
  byId("tree").replaceChildren(make("ul", {}, item(0, "")));
}

export function showTree({ status, notes, controls }) {
  for (const row of rows) {
    const letter = status[row.index];
    const folded = row.branch && !(row.open ?? letter === "R");
    const classes = letter + (folded ? " folded" : "") + (controls?.at === row.index ? " at" : "");
    if (row.item.className !== classes) row.item.className = classes;
    const note = letter === "I" ? "" : (notes[row.index] ?? "");
    if (row.note.title !== note) row.note.textContent = row.note.title = note;
    row.dot.classList.toggle("on", controls?.breakpoints.includes(row.index) ?? false);
  }
}
