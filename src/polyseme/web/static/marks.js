// The mark on a word that can be chosen. It shows whether the word is corrected.

import { allCorrections, onCorrections } from "./corrections.js";
import { byId, element } from "./dom.js";
import { UNSURE_BELOW } from "./wording.js";

const places = new WeakMap();

// It is no <button>, since a button cannot run on from one line to the next.
export function mark(passage, { start, sense, confidence }) {
  const node = element("span", { className: "word", role: "button", tabIndex: 0, onkeydown: press });
  if (!sense) node.classList.add("senseless");
  else if (confidence < UNSURE_BELOW) node.classList.add("unsure");
  places.set(node, { passage, start });
  return node;
}

function press(event) {
  if (event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  event.target.click();
  byId("panel").focus({ preventScroll: true });
}

export function showCorrected(root) {
  const byStart = Map.groupBy(allCorrections(), ({ start }) => start);
  for (const node of root.querySelectorAll(".word[role=button]")) {
    const { passage, start } = places.get(node);
    node.classList.toggle("corrected", (byStart.get(start) ?? []).some((each) => each.passage === passage));
  }
}

onCorrections(() => showCorrected(document));
