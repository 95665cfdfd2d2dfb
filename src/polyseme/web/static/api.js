// The server's routes.

async function call(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("The server does not answer. Check that it is running, and try again.");
  });
  if (response.ok) return response.json();
  const { detail } = await response.json().catch(() => ({}));
  if (!detail) throw new Error(`The server failed, with status ${response.status}. Try again.`);
  throw new Error(detail[0].toUpperCase() + detail.slice(1));
}

export function get(route, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  return call(`${route}?${new URLSearchParams(given)}`);
}

export function post(route, body) {
  const headers = { "Content-Type": "application/json" };
  return call(route, { method: "POST", headers, body: JSON.stringify(body) });
}

// A user's own senses of a word, and then the dictionary's, the commonest first.
export async function sensesOf(word, inventory) {
  const query = { word, inventory };
  const [ranked, listed] = await Promise.all([get("senses", query), get("distributions", query)]);
  const own = ranked.filter(({ synset }) => !synset);
  const entries = Map.groupBy(listed.senses, ({ lemma, pos }) => `${lemma} ${pos}`).values();
  const sorted = [...entries].flatMap((senses) => senses.sort((a, b) => b.shares[0] - a.shares[0]));
  return { models: listed.models, senses: [...own, ...sorted] };
}
