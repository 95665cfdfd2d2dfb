// A word's uses in the corpus, with a bar for each sense. A bar opens to show its lines.

import { get } from "./api.js";
import { bar, colourKey } from "./bars.js";
import { element, facts, firstFew, folded, note } from "./dom.js";
import { lines } from "./lines.js";
import { counted, meaning, partOfSpeech, percent, spelled } from "./wording.js";

const SENSES_SHOWN = 8;
const COLOURS = 8;
const MOST_VALUES = 40; // In the table of one sense.

const total = (counts) => counts.reduce((sum, { uses }) => sum + uses, 0);
const valueOf = ({ value }) => String(value ?? "not given");
const bandOf = (value, bands) => (bands.includes(value) ? value : "others");
const inOrder = new Intl.Collator("en", { numeric: true }).compare;

export async function chart(word, field, inventory) {
  const { counts } = await get("search", { word, by: field, limit: "0" });
  if (!counts.length) return note(`Your texts have no use of “${word}”.`);
  const senses = [...Map.groupBy(counts, ({ sense }) => sense).values()].sort((a, b) => total(b) - total(a));
  const totals = new Map([...Map.groupBy(counts, valueOf)].map(([value, its]) => [value, total(its)]));
  const bands = totals.size > COLOURS ? [...commonest(totals, COLOURS - 1), "others"] : commonest(totals, COLOURS);
  const longest = total(senses[0]);

  function row(its) {
    const segments = stacked(its, bands, longest);
    const figure = `${total(its).toLocaleString("en")} · ${percent(total(its) / total(counts))}`;
    const node = folded([senseName(its[0], word), bar(segments, figure)]);
    const open = () => {
      if (field) node.append(byValue(its, totals, bands));
      node.append(lines(its[0].sense ? { word, sense: its[0].sense } : { word, no_sense: true }, total(its), inventory));
    };
    node.addEventListener("toggle", open, { once: true });
    return node;
  }

  return [
    note(`${counted(total(counts), "use")} of “${word}”. Choose a bar to read its lines.`),
    field && colourKey(bands),
    element("div", { className: "list" }, firstFew(senses.map(row), SENSES_SHOWN)),
  ];
}

function commonest(totals, count) {
  const values = [...totals.keys()].sort((a, b) => totals.get(b) - totals.get(a));
  return values.slice(0, count).sort(inOrder);
}

function stacked(counts, bands, longest) {
  const banded = Map.groupBy(counts, (count) => bandOf(valueOf(count), bands));
  return bands.map((band, colour) => {
    const uses = total(banded.get(band) ?? []);
    return { share: uses / longest, colour, title: bands.length > 1 ? `${band}: ${uses}` : "" };
  });
}

function senseName(count, word) {
  if (!count.sense) return element("span", { className: "senseless" }, "No sense fits");
  const about = [spelled(count.lemma) !== word.toLowerCase() && spelled(count.lemma), partOfSpeech(count.pos)];
  const part = element("span", { className: "part" }, about.filter(Boolean).join(", "));
  return element("span", {}, meaning(count), " ", part);
}

// How much of the word's use in each year, say, has this sense.
function byValue(counts, totals, bands) {
  const its = Map.groupBy(counts, valueOf);
  const rows = commonest(totals, MOST_VALUES).map((value) => {
    const [uses, all] = [total(its.get(value) ?? []), totals.get(value)];
    const colour = bands.indexOf(bandOf(value, bands));
    return [value, bar([{ share: uses / all, colour }], `${uses} of ${all}`)];
  });
  const cut = totals.size > MOST_VALUES && note(`These are the ${MOST_VALUES} commonest of ${totals.size} values.`);
  return element("div", { className: "by-value" }, facts(rows), cut);
}
