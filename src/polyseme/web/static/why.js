// What decided a word's sense. `explained` is the word as /api/sense-at gives it.

import { chips, element, facts, note } from "./dom.js";
import { partOfSpeech, percent, spelled } from "./wording.js";

const EVIDENCE_SHOWN = 8;

export const why = (word, explained, senses) => [context(word, explained), commonness(word, senses)];

function context(word, explained) {
  // The explanation reads only the text nearby, and so may come to another answer.
  if (explained?.sense !== word.sense) return note("The words nearby do not settle it on their own.");
  const { cues, evidence } = explained;
  if (cues) return element("div", { className: "row cues" }, note("Decided by"), chips(cues.map(({ text }) => text)));
  return evidence && note(`No single word stands out. What counted most: ${evidence[0].name}.`);
}

function commonness({ sense, lemma, pos }, senses) {
  const listed = senses.filter((each) => each.shares && each.lemma === lemma && each.pos === pos);
  const own = listed.find((each) => each.sense === sense);
  if (!own) return note("This sense was learned from your own examples.");
  const name = `the ${partOfSpeech(pos)} “${spelled(lemma)}”`;
  if (listed.length === 1) return note(`The dictionary has only this sense of ${name}.`);
  const isFirst = listed.every(({ shares }) => shares[0] <= own.shares[0]);
  const rank = isFirst ? "the commonest" : "one";
  const share = percent(own.shares[0]);
  return note(`It is ${rank} of ${listed.length} senses of ${name}, with about ${share} of its uses.`);
}

export function details({ sense, confidence }, explained) {
  const { synset, supersense, method, evidence = [] } = explained?.sense === sense ? explained : {};
  const scores = evidence.slice(0, EVIDENCE_SHOWN).map(({ name, weight, rival_weight }) =>
    [name, `${weight.toFixed(2)} for this sense, ${rival_weight.toFixed(2)} for the next best`]);
  return facts([
    ["sense key", sense],
    ["synset", synset],
    ["category", supersense],
    ["probability", percent(confidence)],
    ["method", method],
    ...scores,
  ]);
}
