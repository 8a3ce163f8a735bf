// The experimenter's controls.
import { byId, make } from "./dom.js";

let verbs = {};

function offer(id, options) {
  const select = byId(id), chosen = select.value, listed = JSON.stringify(options);
  if (select.dataset.listed === listed) return; // or an open list would close
  select.dataset.listed = listed;
  select.replaceChildren(...options.map(([value, text]) => make("option", { value, selected: String(value) === chosen }, text)));
}

const showLandmark = () => { byId("intended-landmark").disabled = !verbs[byId("intended-verb").value]; };

export function showStudy(study) {
  const { trial, next, left, order } = study, shown = trial ?? next;
  verbs = study.verbs;
  byId("study").hidden = false;
  byId("sitting").textContent = `${study.title} · ${study.consent ? "sound is kept" : "no sound is kept"}`;
  byId("order").textContent = order.length ? `Order of conditions: ${order.join(", ")}` : "";
  byId("trial").textContent = shown ? `${trial ? "Now" : "Next"}: ${shown.name}. ${shown.note}` : left === 0 ? "All trials are done." : "";
  byId("next").textContent = left === null ? "Start a trial" : `Next trial (${left} left)`;
  byId("next").disabled = left === 0;
  byId("intent").textContent = `Intended: ${study.intent ?? "not noted"}`;
  offer("intended-verb", Object.keys(verbs).map((verb) => [verb, verb]));
  for (const role of ["object", "landmark"]) offer(`intended-${role}`, study.things.map(([id, name]) => [id, name.replace(/^the /, "")]));
  showLandmark();
  for (const button of document.querySelectorAll("[data-mark]")) button.disabled = !trial;
  for (const button of document.querySelectorAll("[data-override]")) button.classList.toggle("armed", button.dataset.override === study.override);
}

export function startStudy(send) {
  const control = (fields) => send("study", fields);
  byId("next").onclick = () => control({ trial: "next" });
  byId("intended-verb").onchange = showLandmark;
  byId("intend").onclick = () => {
    const verb = byId("intended-verb").value, landmark = verbs[verb] ? Number(byId("intended-landmark").value) : null;
    control({ intend: { verb, object: Number(byId("intended-object").value), landmark } });
  };
  for (const button of document.querySelectorAll("[data-mark], [data-override]")) button.onclick = () => control({ ...button.dataset });
}
