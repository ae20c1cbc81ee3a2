// The dialog for what is typed or picked, on a screen that is too small to do that in the page.

import { controlOf, Editor } from "./sign-controls.js";
import { data, formDialog, one } from "./sign-dom.js";
import { keepDraft } from "./sign-entries.js";
import { TypingCheck } from "./sign-typing.js";

/** @import { Mark } from "./sign-entries.js" */
/** @import { Field } from "./sign-fields.js" */

const dialog = formDialog("#text-dialog", submit);
const error = one("#text-error", HTMLElement);
const minus = one("#minus", HTMLElement);
const clear = one("#clear-text", HTMLElement);
const check = new TypingCheck(
  () => (dialog.open ? { id: editor.field.id, text: editor.read().text ?? "" } : undefined),
  () => say(objection()),
);

/** @type {Editor} */
let editor;
/** @type {(mark: Mark | undefined) => void} */
let onMark;

/**
 * @param {Field} field
 * @param {typeof onMark} then gets no mark if an optional field is left empty
 */
export function askForText(field, then) {
  const control = controlOf(field);
  if (!control) throw new Error(`"${field.control}" is not typed or picked`);
  editor = new Editor(field, control);
  onMark = then;
  field.entitle(one("#text-title", HTMLElement));
  const { element } = editor;
  element.id = "text";
  element.setAttribute("aria-labelledby", "text-title");
  element.setAttribute("aria-describedby", "text-error");
  element.addEventListener("input", changed);
  one("#text", HTMLElement).replaceWith(element);
  editor.load();
  minus.hidden = !control.needsMinus?.(field);
  clear.hidden = !(field.optional && field.filled);
  dialog.showModal();
  say(field.refusal || objection());
  check.soon();
  element.focus();
}

function objection() {
  return check.refusal || editor.earlyRefusal;
}

/**
 * Leaves a message that still holds as it is, so that a screen reader does not repeat it at every key.
 * @param {string} message
 */
function say(message) {
  if (error.textContent !== message) error.textContent = message;
  editor.element.setAttribute("aria-invalid", String(message !== ""));
}

function changed() {
  say(objection());
  check.soon();
  keepDraft(editor.draft, editor.field.group);
}

function submit() {
  const { text, refusal: broken } = editor.read();
  const refusal = broken ?? (!text && editor.element.required ? data(dialog, "missing") : check.refusal);
  if (refusal) {
    say(refusal);
    editor.element.focus();
    return;
  }
  check.confirm(one("#apply-text", HTMLElement), () => {
    dialog.close();
    onMark(text ? { text } : undefined);
  });
}

minus.addEventListener("click", () => {
  const typed = editor.element.value.trim();
  editor.element.value = typed.startsWith("-") ? typed.slice(1) : `-${typed}`;
  editor.element.focus();
  changed();
});
clear.addEventListener("click", () => {
  dialog.close();
  onMark(undefined);
});
document.fonts.addEventListener("loadingdone", () => {
  if (dialog.open && !editor.field.refusal) say(objection());
});
