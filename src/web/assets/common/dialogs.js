// Dialogs that wait for a yes or a no.

import { byId, fill } from "./dom.js";

/**
 * @param {HTMLDialogElement} dialog
 * @returns {Promise<boolean>}
 */
export function isAccepted(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }),
  );
}

/**
 * @param {string} question
 * @param {string} yes
 * @param {import("./dom.js").Child[]} detail
 */
export function confirmed(question, yes, ...detail) {
  byId("question-title", HTMLElement).textContent = question;
  fill(byId("question-detail", HTMLElement), ...detail);
  byId("question-yes", HTMLElement).textContent = yes;
  const dialog = byId("question", HTMLDialogElement);
  byId("question-no", HTMLElement).onclick = () => dialog.close();
  return isAccepted(dialog);
}
