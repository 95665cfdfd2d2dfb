// Show the view that the address names, as in "#lookup?word=bank".

import { address, byId } from "./dom.js";
import { closePanel } from "./panel.js";

const shown = new Map(); // The word that each view last showed.
const scrolls = new Map();
let current;

// `views` has a function for each view, which shows it. `searches` names those that take a word.
export function startRouting(views, searches) {
  function route() {
    const [name, query] = location.hash.slice(1).split("?");
    const view = Object.hasOwn(views, name) ? name : "read";
    const word = new URLSearchParams(query).get("word") ?? "";
    scrolls.set(current, scrollY);
    current = address(view, word);
    closePanel();
    document.body.dataset.view = view;
    for (const each of Object.keys(views)) {
      byId(`${each}-view`).hidden = each !== view;
      byId(`${each}-tab`).ariaCurrent = each === view ? "page" : null;
    }
    if (!searches.includes(view)) views[view]();
    else if (shown.get(view) !== word) search(view, word);
    scrollTo(0, scrolls.get(current) ?? 0);
  }

  function search(view, word) {
    shown.set(view, word);
    byId(`${view}-word`).value = word;
    byId(`${view}-tab`).href = address(view, word);
    views[view](word);
  }

  for (const view of searches) {
    byId(`${view}-form`).addEventListener("submit", (event) => {
      event.preventDefault();
      const word = byId(`${view}-word`).value.trim();
      search(view, word);
      location.hash = address(view, word);
    });
  }
  history.scrollRestoration = "manual";
  addEventListener("hashchange", route);
  route();
}
