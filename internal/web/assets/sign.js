// The signing page: leads from field to field, and then to the finish.

import { isUnderBar, showCaption } from "./sign-caption.js";
import { askForConsent, askForReason } from "./sign-decide.js";
import { data, one } from "./sign-dom.js";
import { clear, latestOf, place, withdraw } from "./sign-entries.js";
import { fields, showToday } from "./sign-fields.js";
import { onReturn } from "./sign-link.js";
import { askForMark } from "./sign-mark-dialog.js";
import { pageEvents, showPages } from "./sign-pages.js";
import { keepSaving } from "./sign-save.js";
import { askForText } from "./sign-text-dialog.js";
import { reportView } from "./sign-viewed.js";
import { watchLink } from "./sign-watch.js";
import { offerTools } from "./sign-zoom.js";

/** @import { FieldType } from "./field-types.js" */
/** @import { Mark } from "./sign-entries.js" */
/** @import { Field } from "./sign-fields.js" */

const next = one("#next", HTMLElement);
const prompts = one("#prompts", HTMLTemplateElement).content;
const pauseMilliseconds = 600;

/**
 * The field that the signer was last at.
 * @type {Field | undefined}
 */
let current;
/** Whether the screen is where the bar took it, and so has to follow the field if the pages shift. */
let following = false;

/** Returns the first open field from the current one on, or else from the start. */
function nextOpen() {
  const ahead = fields.slice(current ? fields.indexOf(current) : 0);
  return [...ahead, ...fields].find((field) => field.open);
}

/** Says what the bar's button does now. */
function step() {
  const open = nextOpen();
  if (!open) return data(next, "finish");
  if (open !== current) return data(next, fields.some((field) => !field.open) ? "next" : "start");
  // The button never ticks an optional box: that has to be the signer's own choice.
  return open.optional ? data(next, "skip") : one(`[data-kind="${open.kind}"]`, HTMLElement, prompts).textContent;
}

/**
 * Whether the next press fills or skips a field, with no dialog between.
 * @param {Field} field
 */
function actsAtOnce(field) {
  return field.optional || field.type.input === "tick" || repeatable(field) !== undefined;
}

/**
 * Returns the last mark of a field's kind, if the field is empty and can take it.
 * @param {Field} field
 */
function repeatable(field) {
  const latest = field.type.input === "handwriting" ? latestOf(field.kind) : undefined;
  return latest && !field.filled && !field.refusal && field.takes(latest) ? latest : undefined;
}

/**
 * Keeps the next press from acting on what has only just come: a field, or a dialog's buttons, which the style sheet takes out of reach.
 * guard.js knows a double tap, but not a slow one, a third, or Enter twice.
 */
function pause() {
  next.setAttribute("aria-disabled", "true");
  setTimeout(() => next.removeAttribute("aria-disabled"), pauseMilliseconds);
}

function paused() {
  return next.hasAttribute("aria-disabled");
}

function refresh() {
  for (const field of fields) {
    field.refresh();
    field.element.classList.toggle("current", field === current && field.open);
  }
  const filled = fields.filter((field) => field.filled && !field.optional).length;
  one("#progress", HTMLProgressElement).value = filled;
  document.querySelector("#filled")?.replaceChildren(String(filled));
  next.textContent = step();
  showCaption(current);
}

/** @param {Field} field */
function goTo(field) {
  current = field;
  refresh();
  field.element.focus({ preventScroll: true });
  field.reveal();
  following = true;
}

/**
 * @param {Mark | undefined} mark none empties the fields
 * @param {Field[]} targets
 */
function set(mark, targets) {
  if (mark) place(mark, targets);
  for (const field of targets) {
    if (!mark) clear(field.id);
    field.refusal = "";
    field.passed = true;
  }
  refresh();
}

/**
 * @param {Mark | undefined} mark
 * @param {Field[]} targets
 */
function fill(mark, targets) {
  set(mark, targets);
  next.focus({ preventScroll: true });
}

/**
 * How each input is asked for.
 * @type {Record<Exclude<FieldType["input"], "none">, (field: Field, byKeyboard: boolean) => void>}
 */
const inputs = {
  handwriting: enterHandwriting,
  text: (field) => askForText(field, (mark) => fill(mark, [field])),
  tick: (field) => set(field.filled ? undefined : { checked: true }, [field]),
};

/**
 * @param {Field} field
 * @param {boolean} byKeyboard
 */
function edit(field, byKeyboard) {
  current = field;
  refresh();
  if (isUnderBar(field)) field.reveal();
  if (field.type.input !== "none") inputs[field.type.input](field, byKeyboard);
}

/**
 * Fills an empty field with the last mark of its kind, or asks for one.
 * @param {Field} field
 * @param {boolean} byKeyboard
 */
function enterHandwriting(field, byKeyboard) {
  const latest = repeatable(field);
  if (latest) return fill(latest, [field]);
  const siblings = fields.filter((other) => other.kind === field.kind);
  askForMark(field, { byKeyboard, hasSiblings: siblings.length > 1 }, (mark, everywhere) => fill(mark, everywhere ? siblings : [field]));
}

/**
 * @param {Field} field
 * @param {string} message
 */
function correct(field, message) {
  withdraw(field.id);
  field.refusal = message;
  goTo(field);
  edit(field, false);
}

/** @param {MouseEvent} click */
function fromKeyboard(click) {
  return click.detail === 0;
}

/** @param {MouseEvent} click */
function advance(click) {
  if (paused()) return;
  if (current) current.passed = true;
  refresh();
  const open = nextOpen();
  if (!open) {
    showToday();
    askForConsent(correct);
  } else if (open === current) {
    goTo(open);
    edit(open, fromKeyboard(click));
  } else {
    goTo(open);
    if (actsAtOnce(open)) pause();
  }
  if (!fromKeyboard(click) && document.querySelector("dialog[open]")) pause();
}

showPages();
offerTools();
showToday();
refresh();
pageEvents.addEventListener("change", () => showCaption(current));
addEventListener("resize", () => following && current?.reveal());
pageEvents.addEventListener("shift", () => following && current?.reveal());
for (const move of ["wheel", "pointerdown", "keydown"]) addEventListener(move, () => (following = false), { passive: true });
next.addEventListener("click", advance);
for (const field of fields) {
  field.element.addEventListener("click", (click) => {
    // The bar gives its field the focus, so a second Enter lands here.
    const secondEnter = fromKeyboard(click) && paused() && field === current;
    if (!secondEnter) edit(field, fromKeyboard(click));
  });
}
one("#decline", HTMLElement).addEventListener("click", askForReason);
onReturn(showToday);
keepSaving(refresh);
watchLink();
reportView();
