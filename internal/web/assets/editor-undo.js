// The buttons and keys for undo and redo, and where one step ends.

import { announce, byId, find, text } from "./editor-dom.js";
import { changes } from "./editor-draft.js";
import { canGo, endStep, go } from "./editor-history.js";
import { fieldAt, focusField, revealField } from "./editor-sheets.js";
import { revealSigner } from "./editor-signers.js";

/** @typedef {import("./editor-history.js").Direction} Direction */

const directions = /** @type {const} */ (["undo", "redo"]);

/** @param {Direction} direction */
const buttonsFor = (direction) => document.querySelectorAll(`.history [name=${direction}]`);

/** What the entry with the focus held when it got the focus, and after the last input. @type {{before: string, typed?: string}} */
let entryText = { before: "" };

/**
 * @param {EventTarget | null} target
 * @returns {target is HTMLInputElement | HTMLTextAreaElement}
 */
const isEntry = (target) => target instanceof HTMLTextAreaElement || (target instanceof HTMLInputElement && target.type !== "checkbox");

/** @param {EventTarget | null} target */
function noteFocus(target) {
  entryText = { before: isEntry(target) ? target.value : "" };
}

/**
 * An entry's own undo comes first, for as long as it has typing to take back. Text that a script has set is beyond it.
 * @param {EventTarget | null} target
 * @param {Direction} direction
 */
function isLeftToEntry(target, direction) {
  return isEntry(target) && target.value === entryText.typed && (direction === "redo" || target.value !== entryText.before);
}

/**
 * @param {KeyboardEvent} event
 * @returns {Direction | undefined}
 */
function directionOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  if (altKey || !(ctrlKey || metaKey)) return undefined;
  // A Greek or Cyrillic keyboard has these shortcuts where an English one has them.
  const letter = (/^\p{ASCII}+$/u.test(key) ? key : code.replace("Key", "")).toLowerCase();
  if (letter === "z") return shiftKey ? "redo" : "undo";
  return letter === "y" && ctrlKey ? "redo" : undefined;
}

/** @param {Direction} direction */
function travel(direction) {
  if (!canGo(direction)) return;
  const focused = document.activeElement;
  const { signer, field } = go(direction);
  if (field) revealField(field);
  // Scrolling would take the buttons below the signers from under the finger.
  if (signer && !focused?.closest(".signers .history")) revealSigner(signer);
  const stays = focused instanceof HTMLElement && focused.getClientRects().length > 0;
  if (field && (!stays || fieldAt(focused))) focusField(field);
  else if (stays) focused.focus({ preventScroll: true });
  else find(`#tools [name=${direction}]`, HTMLElement).focus({ preventScroll: true });
  noteFocus(document.activeElement);
  announce(text(direction));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (!isEntry(event.target) && !event.key.startsWith("Arrow")) endStep();
  const direction = directionOf(event);
  if (!direction || document.querySelector("dialog[open]") || isLeftToEntry(event.target, direction)) return;
  event.preventDefault();
  travel(direction);
}

/** A step is one drag, one run of arrow keys, or what is typed during one stay in an entry. */
function watchSteps() {
  byId("sheets").addEventListener("pointerdown", (event) => event.isPrimary && endStep(), true);
  document.addEventListener("click", endStep, true);
  document.addEventListener("focusin", ({ target }) => {
    endStep();
    noteFocus(target);
  }, true);
  document.addEventListener("input", ({ target }) => {
    if (isEntry(target)) entryText.typed = target.value;
    else endStep();
  }, true);
}

function draw() {
  // A button that is really disabled would lose the focus with the last step.
  for (const direction of directions) {
    for (const button of buttonsFor(direction)) button.setAttribute("aria-disabled", String(!canGo(direction)));
  }
}

export function startUndo() {
  changes.addEventListener("view", draw);
  document.addEventListener("keydown", onKey, true);
  for (const direction of directions) {
    for (const button of buttonsFor(direction)) button.addEventListener("click", () => travel(direction));
  }
  watchSteps();
}
