// Ask the server what it offers, and start the views.

import { get } from "./api.js";
import { searchCorpus, startCorpus } from "./corpus.js";
import { showCorrections } from "./correction-list.js";
import { byId, element, put } from "./dom.js";
import { lookUp } from "./lookup.js";
import { notify } from "./notice.js";
import { tagText } from "./reader.js";
import { startRouting } from "./routing.js";
import { recall, remember } from "./storage.js";
import { inventoryName } from "./wording.js";

const views = { read: () => {}, lookup: lookUp, corrections: showCorrections };

async function readOffer() {
  const [{ inventories, has_index }, methods] = await Promise.all([get("about"), get("methods")]);
  const option = (value) => element("option", { value, selected: value === recall("inventory") }, inventoryName(value));
  put(byId("inventory"), inventories.map(option));
  put(byId("method"), methods.map((name) => element("option", {}, name)));
  byId("dictionary").hidden = inventories.length < 2;
  if (!has_index) return;
  views.corpus = searchCorpus;
  byId("corpus-tab").hidden = false;
  await startCorpus(inventories[0]);
}

byId("inventory").addEventListener("change", ({ target }) => {
  remember("inventory", target.value);
  tagText();
  lookUp(byId("lookup-word").value.trim());
});

await readOffer().catch((error) => notify(error.message));
startRouting(views, ["lookup", "corpus"]);
showCorrections();
tagText();
