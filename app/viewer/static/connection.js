// The socket to the program, and the badge that shows its mode.
import { byId } from "./dom.js";

export function showMode(text, alarm) {
  Object.assign(byId("mode"), { textContent: text, className: alarm ? "badge alarm" : "badge" });
}

export function connect(receive) {
  const socket = new WebSocket(`ws://${location.host}/socket${location.search}`);
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  socket.onclose = () => {
    showMode("not connected: these buttons do nothing", true);
    for (const control of document.querySelectorAll(".live button, button.live")) control.disabled = true;
  };
  const send = (request, fields = {}) => socket.send(JSON.stringify({ do: request, ...fields }));
  return { socket, send };
}
