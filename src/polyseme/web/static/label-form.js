// A field for a sense that the user names.

import { element, put } from "./dom.js";

export function labelForm(prompt, action, save) {
  const refusal = element("p", { className: "error", role: "alert" });
  const input = element("input", {
    ariaLabel: prompt,
    placeholder: prompt,
    maxLength: 200,
    autocapitalize: "none",
    oninput: () => put(refusal),
  });
  const onsubmit = (event) => {
    event.preventDefault();
    const label = input.value.trim().replace(/\s+/g, " ");
    if (!label) return put(refusal, "The label is empty. Type a short name for the sense.");
    input.value = "";
    save(label);
  };
  const row = element("div", { className: "row" }, input, element("button", {}, action));
  return element("form", { className: "label", onsubmit }, row, refusal);
}
