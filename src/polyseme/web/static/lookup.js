// The view that describes a word out of context, one part of speech at a time.

import { get, sensesOf } from "./api.js";
import { bar, colourKey } from "./bars.js";
import { address, byId, chips, element, facts, fill, firstFew, folded, note, put } from "./dom.js";
import { counted, meaning, partOfSpeech, percent, relation, spelled } from "./wording.js";

const SENSES_SHOWN = 5;
const NEIGHBOURS_SHOWN = 12;
const RELATIONS_SHOWN = 6;

export function lookUp(word) {
  if (!word) return put(byId("entries"));
  fill(byId("entries"), async () => {
    const [{ models, senses }, neighbours, clusters] = await Promise.all([
      sensesOf(word, byId("inventory").value),
      get("similar", { word }),
      get("cluster", { word }),
    ]);
    const entries = [...Map.groupBy(senses, ({ lemma, pos }) => `${lemma} ${pos}`).values()];
    return [
      !senses.length && element("p", {}, `The dictionary does not list “${word}”.`),
      !senses.length && neighbours.length && entry({ lemma: word, pos: neighbours[0].pos }, [], models),
      entries.map((its) => entry(its[0], its, models)),
      clusters.length && topics(clusters),
    ];
  });
}

function entry({ lemma, pos }, senses, models) {
  const rows = senses.map(senseRow);
  const keys = senses.map((sense) => [sense.sense, meaning(sense)]);
  return element("article", { className: "card entry" },
    element("h3", {}, spelled(lemma), " ", element("span", { className: "part" }, partOfSpeech(pos))),
    senses.length && element("div", {},
      element("h4", {}, counted(senses.length, "sense"), senses[0].shares && ", and roughly how often each is meant"),
      models.length > 1 && colourKey(models.map((name) => `${name} model`)),
      element("div", { className: "list" }, firstFew(rows, SENSES_SHOWN)),
      folded("Sense keys", facts(keys)),
    ),
    fill(element("div", {}), () => company(lemma, pos)),
  );
}

function senseRow(sense) {
  const { shares, synonyms, examples: [example], uses } = sense;
  const bars = shares?.map((share, colour) => bar([{ share, colour }], percent(share)));
  return element("div", { className: "sense" },
    element("div", {},
      element("p", {}, meaning(sense)),
      example && note(element("em", {}, `“${example}”`)),
      synonyms.length && note(`Also: ${synonyms.join(", ")}`),
    ),
    element("div", {}, bars ?? note(`Your own, from ${counted(uses, "example")}`)),
  );
}

async function company(word, pos) {
  const [neighbours, sketch] = await Promise.all([get("similar", { word, pos }), get("sketch", { word, pos })]);
  const link = ({ lemma }) => element("a", { href: address("lookup", spelled(lemma)) }, spelled(lemma));
  const relations = [...Map.groupBy(sketch, (partner) => partner.relation)]
    .slice(0, RELATIONS_SHOWN)
    .map(([name, partners]) => [relation(name, word), partners.map(({ lemma }) => spelled(lemma)).join(", ")]);
  return [
    neighbours.length && [
      element("h4", {}, "Words that are used like it"),
      chips(neighbours.slice(0, NEIGHBOURS_SHOWN).map(link)),
    ],
    relations.length && [element("h4", {}, "Words that go with it"), facts(relations)],
  ];
}

function topics(clusters) {
  const rows = clusters.map(({ size, members }) => [`Among ${counted(size, "term")}`, members.join(", ")]);
  const list = folded("Terms from the same contexts, from broad to narrow", facts(rows));
  return element("div", { className: "card" }, list);
}
