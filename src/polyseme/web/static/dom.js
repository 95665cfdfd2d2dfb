// The page's small building blocks.

export const byId = (id) => document.getElementById(id);

const present = (children) => [children].flat(Infinity).filter(Boolean);

// Text only ever enters the page as text nodes, never as markup.
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  put(node, children);
  return node;
}

export function put(node, ...children) {
  node.replaceChildren();
  for (const child of present(children)) node.append(child);
}

export const note = (...children) => element("p", { className: "note" }, children);

export const button = (label, onclick, className = "") =>
  element("button", { type: "button", className, onclick }, label);

export const folded = (summary, ...children) =>
  element("details", {}, element("summary", {}, summary), children);

export const chips = (items) =>
  element("ul", { className: "chips" }, items.map((item) => element("li", {}, item)));

// The pairs are terms with their values. A term with no value is left out.
export function facts(pairs) {
  const rows = pairs
    .filter(([, value]) => value)
    .map(([term, value]) => [element("dt", {}, term), element("dd", {}, value)]);
  return element("dl", {}, rows);
}

export const address = (view, word) => `#${view}?${new URLSearchParams({ word })}`;

// Show the first few nodes, and a button for the rest.
export function firstFew(nodes, count) {
  if (nodes.length <= count + 1) return nodes;
  const rest = nodes.slice(count);
  const more = button(`Show ${rest.length} more`, () => {
    more.replaceWith(...rest);
    rest[0].tabIndex = -1;
    rest[0].focus({ preventScroll: true });
  }, "link");
  return [...nodes.slice(0, count), more];
}

// Fill a node with what `load` returns, or with its error. A later call overtakes an earlier one.
export function fill(node, load) {
  const waiting = element("p", { className: "note waiting", role: "status" }, "Working…");
  put(node, waiting);
  const failed = (error) => element("p", { className: "error", role: "alert" }, error.message);
  load().catch(failed).then((content) => node.contains(waiting) && put(node, content));
  return node;
}
