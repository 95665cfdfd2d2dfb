// A horizontal bar with its figure. Each segment has a `share` of the full length and a `colour`.

import { element } from "./dom.js";

export function bar(segments, figure) {
  const parts = segments.map(({ share, colour = 0, title = "" }) =>
    element("span", { className: `colour-${colour}`, style: `width: ${100 * share}%`, title }));
  const track = element("span", { className: "track", ariaHidden: "true" }, parts);
  return element("span", { className: "bar" }, track, element("span", { className: "figure" }, figure));
}

export function colourKey(names) {
  const keys = names.map((name, colour) => element("span", {}, element("i", { className: `colour-${colour}` }), name));
  return element("p", { className: "note legend" }, keys);
}
