// Words within their passages. The API's offsets count code points, and JavaScript's do not.

import { element } from "./dom.js";

const REACH = 90; // Characters that a quotation shows on each side.

export function around(passage, { start, end }) {
  const characters = Array.from(passage);
  return [[0, start], [start, end], [end]].map((range) => characters.slice(...range).join(""));
}

export function quotation(passage, span, marked = element("mark", {})) {
  const [left, word, right] = around(passage, span);
  marked.append(word);
  return element("p", { className: "quotation" },
    left.length > REACH ? left.slice(-REACH).replace(/^\S*/, "…") : left,
    marked,
    right.length > REACH ? right.slice(0, REACH).replace(/\s*\S*$/, "\u00a0…") : right,
  );
}
