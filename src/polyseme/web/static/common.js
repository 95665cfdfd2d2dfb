// Text only ever enters the page as text nodes, never as markup.
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child != null));
  return node;
}

export const byId = (id) => document.getElementById(id);

export function bar(share) {
  const percent = `${Math.round(100 * share)}%`;
  return element("span", { className: "bar" }, element("progress", { value: share, ariaHidden: "true" }), percent);
}

export function table(header, rows) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  return element("table", {}, row("th", header), ...rows.map((cells) => row("td", cells)));
}

export async function call(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, body && post);
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.detail);
  return reply;
}

// Run an action, and say in the status line that it is running, or why it failed.
export async function attempt(action) {
  byId("status").textContent = "Working…";
  try {
    await action();
    byId("status").textContent = "";
  } catch (error) {
    byId("status").textContent = error.message;
  }
}
