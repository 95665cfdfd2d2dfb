// The view of an index: a word's senses and groups, and the words that seem to lack a sense.

import { get } from "./api.js";
import { chart } from "./chart.js";
import { button, byId, element, fill, note, put } from "./dom.js";
import { groupCard, rankedWord } from "./groups.js";
import { closePanel } from "./panel.js";

let searched = "";
let inventory; // The index's own, whichever the other views use.

export async function startCorpus(itsInventory) {
  inventory = itsInventory;
  offer(byId("ranked"), "Find such words", async () => {
    const groups = await get("discover");
    if (!groups.length) return note("No word lacks a sense often enough.");
    return element("div", { className: "list" }, groups.map(rankedWord));
  });
  const fields = (await get("fields")).filter((name) => name !== "id");
  byId("field").append(...fields.map((value) => element("option", { value }, value)));
}

export function searchCorpus(word) {
  searched = word;
  byId("of-word").hidden = !word;
  if (!word) return;
  showChart();
  offer(byId("groups"), "Group its uses", async () => (await get("discover", { word })).map(groupCard));
}

function showChart() {
  closePanel();
  fill(byId("chart"), () => chart(searched, byId("field").value, inventory));
}

// Discovery takes the server some seconds, so it waits to be asked for.
function offer(node, label, load) {
  const result = element("div", {});
  const start = button(label, () => {
    start.hidden = true;
    fill(result, () => load().catch((error) => {
      start.hidden = false;
      throw error;
    }));
  });
  put(node, start, result);
}

byId("field").addEventListener("change", showChart);
