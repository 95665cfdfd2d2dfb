// A word's senses to choose from. Moving through them saves nothing: only the button does.

import { element, firstFew } from "./dom.js";
import { meaning, partOfSpeech, spelled } from "./wording.js";

const SHOWN = 4;

export function choices(word, senses, save) {
  if (!senses.length) return null;
  const confirm = element("button", { className: "primary" });
  let picked;

  function choice(sense) {
    const isAnswer = sense.sense === word.sense;
    const pick = () => {
      picked = sense;
      confirm.textContent = isAnswer ? "Confirm this sense" : "Save as correction";
      row.append(confirm);
      confirm.scrollIntoView({ block: "nearest" });
    };
    const about = [
      isAnswer && "Polyseme’s choice",
      sense.lemma !== word.lemma && `“${spelled(sense.lemma)}”`,
      partOfSpeech(sense.pos),
      sense.synonyms.slice(0, 3).join(", "),
    ];
    const radio = element("input", { type: "radio", name: "sense", value: sense.sense, onchange: pick });
    const text = element("span", {}, meaning(sense), element("small", {}, about.filter(Boolean).join(" · ")));
    const row = element("div", { className: "choice" }, element("label", {}, radio, text));
    return row;
  }

  const onsubmit = (event) => {
    event.preventDefault();
    if (picked) save(picked);
  };
  const rows = firstFew(likeliestFirst(word, senses).map(choice), SHOWN);
  return element("form", { onsubmit }, element("div", { role: "radiogroup", ariaLabel: "Senses" }, rows));
}

// The tagger's own ranking, then the rest of its part of speech, and then the others.
function likeliestFirst(word, senses) {
  const ranked = [word, ...(word.alternatives ?? [])].map(({ sense }) => sense);
  const place = ({ sense, pos }) => {
    if (ranked.includes(sense)) return ranked.indexOf(sense);
    return pos === word.pos ? ranked.length : ranked.length + 1;
  };
  return senses.toSorted((a, b) => place(a) - place(b));
}
