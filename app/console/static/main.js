// Connects the page to the robot.
import { connect, showMode } from "./connection.js";
import { byId, make } from "./dom.js";
import { addLines, showBoard, showMemory, showPicture, showWhy } from "./panels.js";
import { startReplay } from "./replay.js";
import { showLaser } from "./laser.js";
import { showRoom } from "./room.js";
import { selected, showScene, startScene } from "./scene.js";
import { showStudy, startStudy } from "./study.js";
import { record } from "./talking.js";
import { buildTree, showTree } from "./tree.js";

const BUSY = ["Listen", "Route", "Speak"]; // these start and end too often to watch, so they stay folded
const TREE_OPTIONS = { showDecorators: false, startsOpen: (name) => (BUSY.includes(name) ? false : undefined) };
const state = {};
const { socket, send } = connect(receive);

function show(changed) {
  Object.assign(state, changed);
  if (changed.tree) buildTree(changed.tree, send, TREE_OPTIONS);
  if (changed.status || changed.notes || changed.controls) showTree(state);
  if (changed.board) showBoard(changed.board);
  if (changed.memory) showMemory(changed.memory, send);
  if ("picture" in changed) showPicture(changed.picture);
  if ("why" in changed) showWhy(changed.why);
  if (changed.study) showStudy(changed.study);
  if (changed.room) showRoom(changed.room);
  if ("scan" in changed || "posterior" in changed) showLaser(state);
  showScene(changed);
  const stopped = state.board["stop latch"], mode = state.controls?.mode ?? "replay";
  showMode(stopped ? `stopped: ${stopped}` : mode, stopped);
  byId("overhearing").hidden = !state.board.overhearing;
  byId("reset").hidden = !stopped;
  byId("enable").hidden = state.board["motors on"] !== false;
  byId("editing").hidden = Boolean(state.real);
  byId("pause").textContent = mode === "running" ? "Pause" : "Resume";
  byId("tick").textContent = `${state.tick.toFixed(1)} ms a tick`;
}

function replay(rows) {
  const lines = rows.flatMap((row) => row.lines ?? []).sort((a, b) => a.time - b.time);
  startReplay(rows, (changed, time) => {
    show(changed);
    byId("lines").replaceChildren();
    addLines(lines.filter((line) => line.time <= time + 0.01));
  });
}

function receive(message) {
  if (message.recording) replay(message.recording);
  else if (message.scene) make("a", { href: URL.createObjectURL(new Blob([message.scene])), download: "scene.yaml" }).click();
  else { show(message.state); addLines(message.lines); }
}

for (const order of ["stop", "reset", "enable", "step", "touch", "save"]) byId(order).onclick = () => send(order);
for (const text of ["yes", "no"]) byId(text).onclick = () => send("say", { text });
document.onkeydown = (event) => { if (event.key === "Escape") send("stop"); };
byId("pause").onclick = () => send(state.controls.mode === "running" ? "pause" : "resume");
byId("rooms").onclick = () => byId("room").toggleAttribute("hidden");
byId("picture").onclick = () => byId("picture").classList.toggle("large");
byId("talk").onsubmit = (event) => {
  event.preventDefault();
  send("say", { text: byId("text").value });
  byId("text").value = "";
};
byId("hold").onpointerdown = async (event) => {
  byId("hold").setPointerCapture(event.pointerId);
  const released = new Promise((resolve) => { byId("hold").onlostpointercapture = resolve; });
  if (state.controls.microphone) {
    send("talk");
    await released;
    send("hush");
  } else {
    record(released).then((samples) => socket.send(samples), (error) => addLines([{ who: "", text: `No sound was recorded: ${error.message}` }]));
  }
};

byId("add").onclick = () => {
  const colour = byId("colour").value.match(/\w\w/g).map((pair) => parseInt(pair, 16));
  send("add", { shape: byId("shape").value, colour });
};
byId("remove").onclick = () => send("place", { object: selected, at: null });
byId("load").onclick = () => byId("file").click();
byId("file").onchange = async ({ target }) => {
  send("load", { name: target.files[0].name, text: await target.files[0].text() });
  target.value = "";
};
startStudy(send);
showPicture(null);
showWhy(null);
startScene((object, path) => {
  const verb = byId("verb").value.trim();
  byId("verb").value = "";
  if (verb) send("demonstrate", { object, path, verb });
  else send("place", { object, at: path.at(-1).slice(0, 2) });
});
