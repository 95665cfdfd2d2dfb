import { attempt, bar, byId, call, element, table } from "./common.js";

let latest = 0;

export function lookUp(word, pos) {
  const turn = ++latest;
  byId("word").value = word.replaceAll("_", " ");
  const query = new URLSearchParams(pos ? { word, pos } : { word });
  const routes = ["distributions", "similar", "sketch", "cluster"];
  return attempt(async () => {
    const [{ models, senses }, neighbours, sketch, clusters] = await Promise.all(
      routes.map((route) => call(`${route}?${query}`)),
    );
    if (turn !== latest) return;
    const names = (items) => items.map((item) => item.lemma.replaceAll("_", " ")).join(", ");
    const relations = [...new Set(sketch.map((item) => item.relation))].slice(0, 12);
    const sections = [
      ["Senses", senses, table([...models, "sense"], senses.map((s) => [...s.shares.map(bar), described(s)]))],
      ["Neighbours", neighbours, element("p", {}, names(neighbours))],
      ["Sketch", sketch, table(["relation", "X"], relations.map((r) => [r, names(sketch.filter((c) => c.relation === r))]))],
      ["Clusters", clusters, table(["K", "confidence", "members"], clusters.map((c) => [c.k, bar(c.confidence), c.members.join(", ")]))],
    ].filter(([, items]) => items.length);
    const nodes = sections.flatMap(([title, , content]) => [element("h3", {}, title), content]);
    byId("entry").replaceChildren(...(nodes.length ? nodes : [element("p", {}, `Nothing is known of “${word}”.`)]));
  });
}

function described(sense) {
  const facts = [sense.sense, sense.supersense, sense.synonyms.join(", ")].filter(Boolean);
  return element("span", {}, sense.definition, element("small", {}, facts.join(" · ")));
}

byId("lookup-form").addEventListener("submit", (event) => {
  event.preventDefault();
  lookUp(byId("word").value.trim());
});
