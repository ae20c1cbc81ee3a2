// Hands the signer's turn to someone else, where the sender allows it.

import { lookForOutcome } from "./sign-answer.js";
import { data, formDialog, once, one } from "./sign-dom.js";
import { call, showOutcome } from "./sign-link.js";
import { forget } from "./sign-storage.js";

/**
 * Forwards, and moves on to the link's own page, which says what has happened. It returns a refusal if the signer has to try again.
 * @param {{email: string, name: string}} to
 */
async function post(to) {
  const { answer, refusal } = await call("/forward", to);
  if (answer) {
    forget();
    showOutcome();
  }
  // Without an answer, the request may have counted all the same.
  return refusal && !refusal.code && (await lookForOutcome()) === "over" ? undefined : refusal;
}

export function offerForwarding() {
  const opener = document.querySelector("#forward");
  if (!opener) return;
  const [email, name] = [one("#forward-email", HTMLInputElement), one("#forward-name", HTMLInputElement)];
  const error = one("#forward-error", HTMLElement);
  const dialog = formDialog("#forward-dialog", async () => {
    error.textContent = email.value.trim() ? "" : data(email, "missing");
    if (error.textContent) return email.focus();
    const refusal = await once("#confirm-forward", () => post({ email: email.value, name: name.value }));
    if (!refusal) return;
    if (!dialog.open) dialog.showModal();
    error.textContent = refusal.message;
    (refusal.place[0] === "name" ? name : email).focus();
  });
  dialog.addEventListener("input", () => (error.textContent = ""));
  opener.addEventListener("click", () => {
    error.textContent = "";
    dialog.showModal();
    email.focus();
  });
}
