// A discovered group of uses. Naming it makes a correction of each of its examples.

import { add, allCorrections, onCorrections, remove } from "./corrections.js";
import { address, button, element, facts, firstFew, folded, note, put } from "./dom.js";
import { labelForm } from "./label-form.js";
import { around, quotation } from "./passages.js";
import { counted, meaning, spelled } from "./wording.js";

const EXAMPLES_SHOWN = 3;
const groupOf = new WeakMap();

export function groupCard(group) {
  const title = group.new ? element("span", { className: "senseless" }, "New: no sense fits") : meaning(group.nearest);
  return element("article", { className: group.new ? "group new" : "group" },
    element("h4", {}, title, " ", element("span", { className: "part" }, counted(group.size, "use"))),
    description(group),
  );
}

export function rankedWord(group) {
  const word = spelled(group.word);
  const summary = [
    element("strong", {}, word), " ",
    element("span", { className: "part" }, `${counted(group.size, "use")} with no sense`),
    element("small", {}, group.typical_words.join(", ")),
  ];
  const all = element("a", { href: address("corpus", word) }, `All uses of “${word}”`);
  return folded(summary, description(group), element("p", { className: "links" }, all));
}

function description(group) {
  const naming = element("div", { className: "naming" });
  groupOf.set(naming, group);
  showName(naming, allCorrections());
  return [
    facts([
      ["Typical words", group.typical_words.join(", ")],
      ["Close in meaning", group.neighbours.join(", ")],
      ["Nearest sense", group.new && group.nearest && meaning(group.nearest)],
    ]),
    element("div", {}, firstFew(group.examples.map((each) => quotation(each.text, each)), EXAMPLES_SHOWN)),
    naming,
  ];
}

function showName(node, corrections) {
  const { word, examples, inventory } = groupOf.get(node);
  if (!examples.length) return put(node, note("None of its lines can serve as an example."));
  const isExample = ({ passage, start }) => examples.some((each) => each.start === start && each.text === passage);
  const named = corrections.filter((each) => each.inGroup && isExample(each));
  if (named.length) {
    const text = element("p", {}, `${counted(named.length, "line")} saved as `, element("strong", {}, named[0].sense));
    return put(node, element("div", { className: "correction saved" }, text, button("Undo", () => remove(named))));
  }
  if (node.querySelector("form")) return; // It may hold a half-typed name.
  const labelled = (sense) => examples.map(({ text: passage, start, end }) =>
    ({ passage, start, end, text: around(passage, { start, end })[1], lemma: word, sense, inventory, inGroup: true }));
  put(node, labelForm("A name for this sense", "Name the group", (sense) => {
    add(labelled(sense));
    node.querySelector("button").focus();
  }));
}

onCorrections(() => {
  const corrections = allCorrections();
  for (const node of document.querySelectorAll(".naming")) showName(node, corrections);
});
