// Carry corrections from a text over to its edited version.

import { correctionsIn, remove, replace } from "./corrections.js";
import { around } from "./passages.js";

const NEIGHBOURS = 5; // On each side of a word, within its sentence.
const REACH = 200; // Characters in which they are sought.
const SENTENCE_END = /[.!?]\s|\n\s*\n/;
const LETTER = /[\p{L}\p{N}]/u;

// A correction whose word was edited away goes too. Those of a wholly different text stay with it.
export function follow(before, after) {
  if (before === after) return;
  const moved = new Map();
  const lost = [];
  for (const old of correctionsIn(before)) {
    const start = newStart(old, after);
    if (start === undefined || moved.has(start)) lost.push(old);
    else moved.set(start, old);
  }
  const atNewPlace = ([start, old]) => ({ ...old, passage: after, start, end: start + old.end - old.start });
  if (moved.size) replace([...moved.values()], [...moved].map(atNewPlace));
  if (lost.length && isEdit(before, after)) remove(lost, " of words that you edited away");
}

// Find the occurrence that keeps most of the word's neighbours, and of several such the nearest.
function newStart(correction, after) {
  const [left, word, right] = around(correction.passage, correction);
  const old = neighbours(left, right);
  const shift = after.startsWith(left + word) ? 0 : after.length - correction.passage.length;
  const candidates = [...occurrences(word, after)].map((index) => ({
    index,
    kept: shareKept(old, neighbours(after.slice(0, index), after.slice(index + word.length))),
    distance: Math.abs(index - left.length - shift),
  }));
  const [best] = candidates.sort((a, b) => b.kept - a.kept || a.distance - b.distance);
  return best?.kept > 0.5 ? Array.from(after.slice(0, best.index)).length : undefined;
}

function* occurrences(word, text) {
  for (let index = text.indexOf(word); index >= 0; index = text.indexOf(word, index + 1)) {
    if (!LETTER.test(text.charAt(index - 1) + text.charAt(index + word.length))) yield index;
  }
}

const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

function neighbours(left, right) {
  const before = wordsOf(left.slice(-REACH).split(SENTENCE_END).at(-1)).slice(-NEIGHBOURS);
  const after = wordsOf(right.slice(0, REACH).split(SENTENCE_END)[0]).slice(0, NEIGHBOURS);
  return new Set([...before.map((word) => `${word} _`), ...after.map((word) => `_ ${word}`)]);
}

function shareKept(old, now) {
  if (!old.size) return now.size ? 0 : 1;
  return [...old].filter((word) => now.has(word)).length / old.size;
}

function isEdit(before, after) {
  const [old, now] = [before, after].map((text) => new Set(wordsOf(text)));
  return Math.min(shareKept(old, now), shareKept(now, old)) > 0.5;
}
