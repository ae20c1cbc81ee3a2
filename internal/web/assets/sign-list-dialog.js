// A group of radio buttons as a list, for a finger that is larger than the buttons on the page.

import { data, formDialog, one } from "./sign-dom.js";

/** @import { Field } from "./sign-fields.js" */

const dialog = formDialog("#list-dialog", submit);
const list = one("#list", HTMLElement);
const error = one("#list-error", HTMLElement);
const clear = one("#clear-list", HTMLElement);

/** @type {Field[]} */
let buttons = [];
/** @type {(chosen: Field | undefined) => void} */
let onChoice;

/**
 * @param {Field} field any button of the group
 * @param {typeof onChoice} then gets no button if an optional group is left empty
 */
export function askForOption(field, then) {
  buttons = field.group;
  onChoice = then;
  field.entitle(one("#list-title", HTMLElement));
  list.replaceChildren(...buttons.map(row));
  error.textContent = field.refusal;
  clear.hidden = !(field.optional && field.answered);
  dialog.showModal();
  one(field.answered ? ":checked" : "input", HTMLElement, list).focus();
}

/**
 * @param {Field} button
 * @param {number} index
 */
function row(button, index) {
  const label = Object.assign(document.createElement("label"), { className: "choice" });
  label.append(
    Object.assign(document.createElement("input"), { type: "radio", name: "option", value: String(index), checked: button.filled }),
    Object.assign(document.createElement("bdi"), { textContent: data(button.element, "option") }),
  );
  return label;
}

/** @param {Field | undefined} chosen */
function finish(chosen) {
  dialog.close();
  onChoice(chosen);
}

function submit() {
  const chosen = buttons.find((_, index) => list.querySelector(`:checked[value="${index}"]`));
  if (chosen || buttons[0].optional) finish(chosen);
  else error.textContent = data(dialog, "missing");
}

list.addEventListener("change", () => (error.textContent = ""));
clear.addEventListener("click", () => finish(undefined));
