// Everything is built from nodes, never from HTML, so that taught names and heard words stay text.

export const byId = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function drawn(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** Unchanged text is left alone, which spares the browser a layout and keeps the user's selection. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}
