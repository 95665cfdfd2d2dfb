import { byId, element } from "./common.js";

// By text, then by offset. They last as long as the page does.
const corrections = new Map();
let unsaved = false;

export const correctionOf = (text, word) => corrections.get(text)?.get(word.start)?.sense;

export function correct(text, { start, end, text: form, lemma, pos }, sense) {
  if (!corrections.has(text)) corrections.set(text, new Map());
  corrections.get(text).set(start, { start, end, text: form, lemma, pos, sense });
  const count = [...corrections.values()].reduce((sum, words) => sum + words.size, 0);
  Object.assign(byId("download"), { disabled: false, textContent: `Download corrections (${count})` });
  unsaved = true;
}

byId("download").addEventListener("click", () => {
  const lines = [...corrections].map(([text, words]) => `${JSON.stringify({ text, words: [...words.values()] })}\n`);
  const href = URL.createObjectURL(new Blob(lines, { type: "application/jsonl" }));
  element("a", { href, download: "corrections.jsonl" }).click();
  unsaved = false;
});

addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
