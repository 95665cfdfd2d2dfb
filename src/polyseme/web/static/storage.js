// What survives a reload. If the browser will not store a value, it lasts as long as the page.

import { notify } from "./notice.js";

const unstored = new Map();

export function recall(name, otherwise) {
  try {
    return unstored.get(name) ?? JSON.parse(localStorage.getItem(`polyseme.${name}`)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(`polyseme.${name}`, JSON.stringify(value));
    unstored.delete(name);
  } catch {
    if (!unstored.has(name)) notify("This browser cannot store your work. Download it before you leave.");
    unstored.set(name, value);
  }
}

addEventListener("beforeunload", (event) => {
  if (unstored.get("corrections")?.length) event.preventDefault();
});
