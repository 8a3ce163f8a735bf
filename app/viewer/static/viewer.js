// Connects the viewer's page to a user's tree.
import { showBlackboard } from "./blackboard.js";
import { connect, showMode } from "./connection.js";
import { byId } from "./dom.js";
import { startReplay } from "./replay.js";
import { buildTree, showTree } from "./tree.js";

const state = {};
const { send } = connect((message) => {
  if (message.recording) startReplay(message.recording, show);
  else show(message.state);
});

function show(changed) {
  Object.assign(state, changed);
  if (changed.tree) buildTree(changed.tree, send, { showDecorators: true, startsOpen: () => true });
  if (changed.tree || changed.status || changed.notes || changed.controls) showTree(state);
  if (changed.tree || changed.blackboard || "keys left out" in changed) showBlackboard(state);
  if (!state.controls) return showMode("replay");
  const { mode, at } = state.controls;
  showMode(at === null ? mode : `paused before ${state.tree[at].name}`);
  byId("pause").textContent = mode === "running" ? "Pause" : "Resume";
  byId("tick").textContent = `tick ${state.ticks} · ${state.tick.toFixed(1)} ms`;
}

byId("pause").onclick = () => send(state.controls.mode === "running" ? "pause" : "resume");
byId("step").onclick = () => send("step");
