// py_trees' blackboard: each key with its value, and the nodes that write and read it.
import { byId, make, setText } from "./dom.js";

const MOST_NAMES = 5;
let shown = { tree: null, keys: "", cells: new Map() };

function nodesByKey(tree, field) {
  const names = new Map();
  for (const node of tree) {
    for (const key of node[field] ?? []) names.set(key, [...(names.get(key) ?? []), node.name]);
  }
  return names;
}

function listed(names = []) {
  const more = names.length - MOST_NAMES;
  return names.slice(0, MOST_NAMES).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** Builds the rows, and gives each key's value cell. */
function buildRows(tree, storedKeys) {
  const writers = nodesByKey(tree, "writes");
  const readers = nodesByKey(tree, "reads");
  const keys = [...new Set([...storedKeys, ...writers.keys(), ...readers.keys()])].sort();
  const cells = new Map(keys.map((key) => [key, make("td")]));
  const cell = (text) => make("td", {}, text);
  const row = (key) => make("tr", {}, cell(key), cells.get(key), cell(listed(writers.get(key))), cell(listed(readers.get(key))));
  byId("blackboard").replaceChildren(...keys.map(row));
  return cells;
}

export function showBlackboard({ tree, blackboard, "keys left out": leftOut }) {
  const values = new Map(Object.entries(blackboard));
  const keys = JSON.stringify([...values.keys()]);
  if (tree !== shown.tree || keys !== shown.keys) shown = { tree, keys, cells: buildRows(tree, values.keys()) };
  for (const [key, cell] of shown.cells) setText(cell, values.get(key) ?? (leftOut ? "not shown" : "not set"));
  setText(byId("left-out"), leftOut ? `${leftOut} more values are not shown` : "");
}
