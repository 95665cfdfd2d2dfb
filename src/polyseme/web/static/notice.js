// A short message over the page, which may offer to undo what it reports.

import { button, byId, element, put } from "./dom.js";

const SECONDS_SHOWN = 15;
let timer;

const dismiss = () => put(byId("notice"));

export function notify(message, undo) {
  const undoAndDismiss = () => {
    dismiss();
    undo();
  };
  put(byId("notice"),
    element("span", {}, message),
    undo && button("Undo", undoAndDismiss, "link"),
    button("Close", dismiss, "link"),
  );
  clearTimeout(timer);
  timer = setTimeout(dismiss, 1000 * SECONDS_SHOWN);
}
