// A text whose words can be chosen, by pointer or by keyboard.

import { element, note } from "./dom.js";
import { mark, showCorrected } from "./marks.js";
import { openPanel } from "./panel.js";
import { meaning, needsSense } from "./wording.js";

const KINDS = { "": "has a sense", unsure: "unsure", senseless: "no sense fits", corrected: "your correction" };

export function taggedText(passage, found, settings) {
  const words = found.filter(needsSense);
  if (!words.length) return note("There is nothing to tag: this text has no noun, verb, adjective or adverb.");

  const characters = Array.from(passage);
  const slice = (start, end) => characters.slice(start, end).join("");
  const text = element("p", { id: "tagged", lang: "en" });
  let position = 0;
  let current;

  function choose(node, word) {
    current.tabIndex = -1;
    current = Object.assign(node, { tabIndex: 0 });
    openPanel({ passage, word, settings }, node);
  }

  for (const { start, end, word } of pieces(words)) {
    if (start < position) continue;
    const node = mark(passage, word);
    Object.assign(node, { tabIndex: -1, title: word.sense ? meaning(word) : "No sense fits" });
    node.append(slice(start, end));
    node.addEventListener("click", () => choose(node, word));
    text.append(slice(position, start), node);
    position = end;
  }
  text.append(slice(position));
  current = Object.assign(text.firstElementChild, { tabIndex: 0 }); // The text is one stop for Tab.
  text.addEventListener("keydown", move);
  showCorrected(text);
  return element("div", { className: "card" }, text, legend());
}

// A verb's particle may stand apart, as in "look it up". Both pieces lead to the one word.
function pieces(words) {
  const spans = (word) => [[word.start, word.end], word.particle].filter(Boolean);
  const all = words.flatMap((word) => spans(word).map(([start, end]) => ({ start, end, word })));
  return all.sort((a, b) => a.start - b.start);
}

function move(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const next = {
    ArrowRight: event.target.nextElementSibling,
    ArrowLeft: event.target.previousElementSibling,
    Home: event.currentTarget.firstElementChild,
    End: event.currentTarget.lastElementChild,
  }[event.key];
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.click();
}

function legend() {
  const keys = Object.entries(KINDS).map(([kind, name]) => element("span", { className: `word ${kind}` }, name));
  const keyboard = element("span", { className: "keyboard" }, "← → move between words");
  return element("p", { className: "note legend" }, keys, keyboard);
}
