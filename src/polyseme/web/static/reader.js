// The view that takes a text and tags it.

import { post } from "./api.js";
import { byId, fill, note, put } from "./dom.js";
import { follow } from "./following.js";
import { closePanel } from "./panel.js";
import { recall, remember } from "./storage.js";
import { taggedText } from "./tagged-text.js";

const ALTERNATIVES = 3;
const box = byId("text");

// The text that the corrections point into. It lags behind the box while the user types.
let settled = recall("settled", "");
box.value = recall("text", box.value);

function settle() {
  follow(settled, box.value);
  settled = box.value;
  remember("settled", settled);
}

export function tagText() {
  settle();
  closePanel();
  const passage = box.value;
  if (!passage.trim()) return put(byId("reading"), note("Type or paste a text, and tag it."));
  const settings = { method: byId("method").value, inventory: byId("inventory").value || undefined };
  fill(byId("reading"), async () => {
    const { words } = await post("tag", { text: passage, ...settings, alternatives: ALTERNATIVES, every_word: true });
    return taggedText(passage, words, settings);
  });
}

box.addEventListener("change", settle);

box.addEventListener("input", () => {
  remember("text", box.value);
  closePanel();
  put(byId("reading"), note("Tag the text to see its senses."));
});

box.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) tagText();
});

byId("tag-form").addEventListener("submit", (event) => {
  event.preventDefault();
  tagText();
});

byId("method").addEventListener("change", tagText);

byId("clear-text").addEventListener("click", () => {
  box.value = "";
  remember("text", "");
  tagText();
  box.focus();
});
