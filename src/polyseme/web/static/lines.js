// The corpus's lines for one sense of a word. The word in each can be chosen and corrected.

import { get } from "./api.js";
import { button, element, fill, note } from "./dom.js";
import { mark, showCorrected } from "./marks.js";
import { openPanel } from "./panel.js";
import { quotation } from "./passages.js";

const LIMITS = [10, 50, 500]; // The last is the most that the API gives.
const REACH = 120; // Characters that it gives on each side.

export function lines(query, count, inventory, shown = 0) {
  const limit = LIMITS.find((each) => each > shown);
  return fill(element("div", { className: "lines" }), async () => {
    const { hits, counts } = await get("search", { ...query, limit });
    const { definition } = counts[0];
    const list = element("div", {}, hits.slice(shown).map((hit) => line({ ...hit, definition }, inventory)));
    showCorrected(list);
    if (count <= limit) return list;
    if (limit === LIMITS.at(-1)) return [list, note(`These are the first ${limit}. “polyseme search” lists all.`)];
    const more = button("Show more lines", () => more.replaceWith(lines(query, count, inventory, limit)), "link");
    return [list, more];
  });
}

function line(hit, inventory) {
  const length = (text) => Array.from(text).length;
  // A full reach may have cut a word in two.
  const left = hit.start > length(hit.left) ? hit.left.replace(/^\S*\s+/, "") : hit.left;
  const right = length(hit.right) >= REACH ? hit.right.replace(/\s+\S*$/, "") : hit.right;
  const passage = left + hit.text + right;
  const word = { ...hit, start: length(left), end: length(left + hit.text) };
  const node = mark(passage, word);
  node.addEventListener("click", () => openPanel({ passage, word, settings: { inventory } }, node));
  const source = element("small", {}, String(hit.id ?? hit.file ?? `text ${hit.number}`));
  return element("div", { className: "line" }, quotation(passage, word, node), source);
}
