import { attempt, bar, byId, call, element, table } from "./common.js";
import { correct, correctionOf } from "./corrections.js";
import { lookUp } from "./lookup.js";

const UNCERTAIN = 0.6;
const EVIDENCE_SHOWN = 8;
let latest = 0;

attempt(async () => {
  const names = await call("methods");
  byId("method").replaceChildren(...names.map((name) => element("option", {}, name)));
});

byId("tag-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const turn = ++latest;
  const request = { text: byId("text").value, method: byId("method").value, alternatives: 99, explain: true };
  attempt(async () => {
    const record = await call("tag", request);
    if (turn === latest) showText(record);
  });
});

function showText({ text, words }) {
  const characters = Array.from(text); // Offsets count code points, and JavaScript does not.
  const nodes = document.createDocumentFragment();
  let position = 0;
  for (const word of words) {
    // One stop for the Tab key, which then goes on to the senses.
    const button = element("button", { className: "word", title: word.definition ?? word.sense, tabIndex: position ? -1 : 0 }, word.text);
    button.classList.toggle("uncertain", word.confidence < UNCERTAIN);
    button.classList.toggle("corrected", correctionOf(text, word) !== undefined);
    button.addEventListener("click", () => showWord(text, word, button));
    nodes.append(characters.slice(position, word.start).join(""), button);
    position = word.end;
  }
  byId("tagged").replaceChildren(nodes, characters.slice(position).join(""));
  byId("legend").hidden = false;
  byId("detail").hidden = true;
}

byId("tagged").addEventListener("keydown", ({ key, target }) => {
  const next = { ArrowRight: target.nextElementSibling, ArrowLeft: target.previousElementSibling }[key];
  next?.focus();
  next?.click();
});

function showWord(text, word, button) {
  for (const other of byId("tagged").children) {
    Object.assign(other, { ariaCurrent: String(other === button), tabIndex: other === button ? 0 : -1 });
  }
  const choose = (sense) => {
    correct(text, word, sense);
    button.classList.add("corrected");
  };
  const chosen = correctionOf(text, word) ?? word.sense;
  const ranking = [word, ...(word.alternatives ?? [])];
  const senses = ranking.map(({ sense, definition, confidence }) =>
    element("label", { className: "sense" },
      element("input", { type: "radio", name: "sense", checked: sense === chosen, onclick: () => choose(sense) }),
      bar(confidence),
      element("span", {}, definition, element("small", {}, sense))),
  );
  const isOwn = !ranking.some(({ sense }) => sense === chosen);
  const label = element("input", { ariaLabel: "A label of your own", placeholder: "A label of your own", required: true, value: isOwn ? chosen : "" });
  const own = element("form", { className: "row" }, label, element("button", {}, "Use label"));
  own.addEventListener("submit", (event) => {
    event.preventDefault();
    choose(label.value.trim());
    for (const sense of senses) sense.control.checked = false;
  });
  const signed = (weight) => (weight < 0 ? "" : "+") + weight.toFixed(2);
  const evidence = (word.evidence ?? []).slice(0, EVIDENCE_SHOWN)
    .map((item) => [`${item.kind}: ${item.name}`, signed(item.weight), signed(item.rival_weight)]);
  byId("detail").replaceChildren(
    element("h2", {}, `${word.text} `, element("span", { className: "note" }, `${word.pos ?? ""} · ${word.method}`)),
    element("fieldset", {}, element("legend", { className: "note" }, "Pick a sense to correct or confirm it."), ...senses),
    own,
    ...(evidence.length ? [element("h3", {}, "Why"), table(["evidence", "best", "next"], evidence)] : []),
  );
  byId("detail").hidden = false;
  lookUp(word.lemma, word.pos);
}
