// The chosen word's panel. A `use` is a `word` in a `passage`, with the `settings` that tagged it.

import { post, sensesOf } from "./api.js";
import { choices } from "./choices.js";
import { add, correctionAt, onCorrections, replace } from "./corrections.js";
import { address, button, byId, element, fill, folded, note, put } from "./dom.js";
import { labelForm } from "./label-form.js";
import { details, why } from "./why.js";
import { meaning, partOfSpeech, spelled, sureness, whyNoSense } from "./wording.js";

const DWELL = 150; // Milliseconds. Nothing is asked about a word that the arrow keys pass over.
const panel = byId("panel");
const saved = element("div", { role: "status", tabIndex: -1 });
let chosen = null;

export function openPanel(use, node) {
  if (chosen) chosen.node.ariaCurrent = null;
  const mine = (chosen = { use, node });
  node.ariaCurrent = "true";
  const { passage, word, settings } = use;
  const stayed = new Promise((resolve) => setTimeout(() => chosen === mine && resolve(), DWELL));
  const senses = stayed.then(() => candidates(word, settings.inventory));
  const request = { text: passage, offset: word.start, ...settings, explain: true };
  const explained = word.sense && stayed.then(() => post("sense-at", request));
  const later = (load) => fill(element("div", {}), load);
  const title = (text) => element("h3", {}, text);
  const reasons = () => later(async () => why(word, ...(await Promise.all([explained, senses]))));
  const listed = later(async () => choices(word, await senses, (sense) => save(use, sense)));
  const own = labelForm("A label of your own", "Save label", (sense) => save(use, { sense }));

  put(panel,
    heading(word),
    saved,
    answer(word),
    word.sense
      ? [title("Why"), reasons(), title("Not right? Pick another sense"), listed, own]
      : [title("Give it a sense"), own, listed],
    links(spelled(word.lemma)),
    word.sense && folded("Keys and scores", later(async () => details(word, await explained))),
  );
  showSaved();
  panel.hidden = false;
  panel.scrollTop = 0;
  node.scrollIntoView({ block: "nearest" }); // On a phone, the panel may now cover it.
}

export function closePanel() {
  if (chosen) chosen.node.ariaCurrent = null;
  chosen = null;
  panel.hidden = true;
  put(panel);
}

function backToWord() {
  chosen?.node.focus({ preventScroll: true });
  closePanel();
}

// The word as it is written may also be a form of another, as "wound" is of "wind".
async function candidates({ lemma, text }, inventory) {
  const forms = new Set([spelled(lemma), text.toLowerCase()]);
  const found = await Promise.all([...forms].map((form) => sensesOf(form, inventory)));
  return [...new Map(found.flatMap(({ senses }) => senses).map((each) => [each.sense, each])).values()];
}

function heading({ lemma, pos, text, sense }) {
  const close = Object.assign(button("×", backToWord, "close"), { ariaLabel: "Close" });
  const part = element("span", { className: "part" }, partOfSpeech(pos));
  return element("header", {}, element("h2", {}, sense ? spelled(lemma) : text, " ", part), close);
}

function answer(word) {
  if (word.sense) {
    const verdict = sureness(word.confidence);
    return [
      element("p", { className: "definition" }, meaning(word)),
      element("span", { className: verdict === "Unsure" ? "badge unsure" : "badge" }, verdict),
    ];
  }
  return [element("p", { className: "definition senseless" }, "No sense fits"), note(whyNoSense(word))];
}

function links(word) {
  const link = (view, label) => element("a", { href: address(view, word) }, label);
  const inCorpus = !byId("corpus-tab").hidden && link("corpus", "Find in the corpus");
  return element("p", { className: "row links" }, link("lookup", "Look up"), inCorpus);
}

function save({ passage, word, settings }, { sense, definition, lemma = word.lemma, pos = word.pos }) {
  const { start, end, text } = word;
  add([{ passage, inventory: settings.inventory, start, end, text, lemma, pos, sense, definition }]);
  saved.focus({ preventScroll: true });
  panel.scrollTop = 0;
}

function showSaved() {
  const correction = chosen && correctionAt(chosen.use.passage, chosen.use.word.start);
  if (!correction) return put(saved);
  const undo = () => {
    replace([correction], []);
    panel.focus({ preventScroll: true });
  };
  const text = element("p", {}, element("strong", {}, "Your correction: "), meaning(correction));
  put(saved, element("div", { className: "correction saved" }, text, button("Undo", undo)));
}

onCorrections(showSaved);
addEventListener("keydown", ({ key }) => key === "Escape" && backToWord());
