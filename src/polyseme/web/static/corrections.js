// The user's corrections. Each is a word's record, as `polyseme train` reads it, with the `passage`
// that its offsets point into, the `inventory` in use, and `inGroup` if it came from a named group.

import { notify } from "./notice.js";
import { recall, remember } from "./storage.js";
import { counted } from "./wording.js";

const listeners = [];
const announce = () => listeners.forEach((listener) => listener());
addEventListener("storage", announce); // Another tab has made a change.

export const onCorrections = (listener) => listeners.push(listener);

export const allCorrections = () =>
  recall("corrections", []).flatMap(({ text, words }) => words.map((word) => ({ ...word, passage: text })));

export const correctionsIn = (passage) => allCorrections().filter((each) => each.passage === passage);

export const correctionAt = (passage, start) => correctionsIn(passage).find((each) => each.start === start);

// A passage is stored once, however many corrections it has.
function asRecords(corrections, fieldsOf) {
  const passages = [...Map.groupBy(corrections, ({ passage }) => passage)];
  return passages.map(([text, words]) => ({ text, words: words.map(fieldsOf) }));
}

const overlap = (a, b) => a.start < b.end && b.start < a.end && a.passage === b.passage;

export function replace(removed, added) {
  const displacing = [...removed, ...added];
  const kept = allCorrections().filter((old) => !displacing.some((each) => overlap(old, each)));
  remember("corrections", asRecords([...kept, ...added], ({ passage, ...word }) => word));
  announce();
}

export const add = (corrections) => replace([], corrections);

export function remove(corrections, cause = "") {
  replace(corrections, []);
  notify(`Removed ${counted(corrections.length, "correction")}${cause}.`, () => add(corrections));
}

export function asJsonLines() {
  const records = asRecords(allCorrections(), ({ passage, inventory, inGroup, ...word }) => word);
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}
