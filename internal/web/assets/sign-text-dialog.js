// The dialog for free text.

import { data, formDialog, one } from "./sign-dom.js";
import { entries, save } from "./sign-entries.js";
import { refusalOf } from "./sign-fit.js";
import { TypingCheck } from "./sign-typing.js";

/** @import { Mark } from "./sign-entries.js" */
/** @import { Field } from "./sign-fields.js" */

const dialog = formDialog("#text-dialog", submit);
const input = one("#text", HTMLTextAreaElement);
const error = one("#text-error", HTMLElement);
const check = new TypingCheck(
  () => (dialog.open ? { id: field.id, text: input.value.trim() } : undefined),
  () => say(objection()),
);

/** @type {Field} */
let field;
/** @type {(mark: Mark | undefined) => void} */
let onMark;

/**
 * @param {Field} target
 * @param {typeof onMark} then gets no mark if an optional field is left empty
 */
export function askForText(target, then) {
  field = target;
  onMark = then;
  field.entitle(one("#text-title", HTMLElement));
  input.required = !field.optional;
  input.value = entries.texts[field.id] ?? "";
  dialog.showModal();
  say(field.refusal || objection());
  check.soon();
  input.focus();
}

function objection() {
  return check.refusal || refusalOf(input.value.trim(), [field]);
}

/**
 * Leaves a message that still holds as it is, so that a screen reader does not repeat it at every key.
 * @param {string} message
 */
function say(message) {
  if (error.textContent !== message) error.textContent = message;
  input.setAttribute("aria-invalid", String(message !== ""));
}

function submit() {
  const text = input.value.trim();
  const refusal = !text && input.required ? data(input, "missing") : objection();
  if (refusal) {
    say(refusal);
    input.focus();
    return;
  }
  check.confirm(one("#apply-text", HTMLElement), () => {
    dialog.close();
    onMark(text ? { text } : undefined);
  });
}

input.addEventListener("input", () => {
  say(objection());
  check.soon();
  entries.texts[field.id] = input.value;
  save();
});
document.fonts.addEventListener("loadingdone", () => {
  if (dialog.open && !field.refusal) say(objection());
});
