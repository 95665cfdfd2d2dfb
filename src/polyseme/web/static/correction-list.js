// The view that lists the corrections, undoes them and downloads them.

import { allCorrections, asJsonLines, onCorrections, remove } from "./corrections.js";
import { button, byId, element, note, put } from "./dom.js";
import { quotation } from "./passages.js";
import { counted, meaning, spelled } from "./wording.js";

const FILE = "corrections.jsonl";

export function showCorrections() {
  const corrections = allCorrections();
  Object.assign(byId("count"), { textContent: corrections.length, hidden: !corrections.length });
  if (byId("corrections-view").hidden) return;
  byId("no-corrections").hidden = corrections.length > 0;
  byId("some-corrections").hidden = !corrections.length;
  const other = corrections.find(({ inventory }) => inventory && inventory !== "3.0")?.inventory;
  const option = other ? ` --inventory ${other === "modern" ? other : "YOUR-WORDNET.xml"}` : "";
  put(byId("command"), `polyseme train ${FILE} --out my-model${option}`);
  const entries = Map.groupBy(corrections, (each) => (each.inGroup ? `${each.lemma} ${each.sense}` : each));
  put(byId("corrections"), [...entries.values()].map(entry));
}

function entry(corrections) {
  const [first] = corrections;
  return element("li", { className: "correction" },
    element("div", {},
      element("p", {}, element("strong", {}, spelled(first.lemma)), " — ", meaning(first)),
      quotation(first.passage, first),
      first.inGroup && note(`A group of ${counted(corrections.length, "line")}`),
    ),
    button("Undo", () => remove(corrections)),
  );
}

onCorrections(showCorrections);

byId("clear-corrections").addEventListener("click", () => remove(allCorrections()));

byId("download").addEventListener("click", () => {
  const href = URL.createObjectURL(new Blob([asJsonLines()], { type: "application/jsonl" }));
  element("a", { href, download: FILE }).click();
});
