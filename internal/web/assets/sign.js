// The signing page: leads from field to field, and then to the finish.

import { askForFile, attachedFiles } from "./sign-attach.js";
import { isUnderBar, showCaption } from "./sign-caption.js";
import { askForConsent, askForReason } from "./sign-decide.js";
import { data, one } from "./sign-dom.js";
import { clear, latestOf, place, withdraw } from "./sign-entries.js";
import { fields, noteName, showToday, wide } from "./sign-fields.js";
import { offerForwarding } from "./sign-forward.js";
import { isInline, showInline, typeInPage } from "./sign-inline.js";
import { onReturn } from "./sign-link.js";
import { askForOption } from "./sign-list-dialog.js";
import { askForMark } from "./sign-mark-dialog.js";
import { pageEvents, showPages } from "./sign-pages.js";
import { keepSaving } from "./sign-save.js";
import { offerSearch } from "./sign-search.js";
import { askForText } from "./sign-text-dialog.js";
import { reportView } from "./sign-viewed.js";
import { watchLink } from "./sign-watch.js";
import { offerTools } from "./sign-zoom.js";

/** @import { Mark } from "./sign-entries.js" */
/** @import { Field } from "./sign-fields.js" */

const next = one("#next", HTMLElement);
const shortcut = one("#shortcut", HTMLElement);
const prompts = one("#prompts", HTMLTemplateElement).content;
const pauseMilliseconds = 600;
const fingerPixels = 24;

/**
 * The field that the signer was last at.
 * @type {Field | undefined}
 */
let current;
/** Whether the screen is where the bar took it, and so has to follow the field if the pages shift. */
let following = false;

/**
 * Returns the first open field from the current one on, or else from the start.
 * @param {(field: Field) => boolean} [wanted]
 */
function nextOpen(wanted = () => true) {
  const ahead = fields.slice(current ? fields.indexOf(current) : 0);
  return [...ahead, ...fields].find((field) => field.open && wanted(field));
}

/**
 * Whether an open field keeps the signer from finishing.
 * @param {Field} field
 */
function holdsUp(field) {
  return !field.optional || field.group.some((member) => member.refusal || member.unfinished);
}

/**
 * Whether the field is still open once the focus has left it. What is being typed there becomes its entry then.
 * @param {Field} field
 */
function staysOpen(field) {
  return !(field.unfinished && !field.refusal && field.group.some(({ element }) => element.contains(document.activeElement)));
}

/** Says what the bar's button does now. */
function step() {
  const open = nextOpen(staysOpen);
  if (!open) return data(next, "finish");
  if (open !== current) return data(next, current || fields.some((field) => field.filled && !field.start) ? "next" : "start");
  // The button never ticks an optional box: that has to be the signer's own choice.
  return !holdsUp(open) ? data(next, "skip") : one(`[data-kind="${open.kind}"]`, HTMLElement, prompts).textContent;
}

/**
 * Whether the next press fills or skips a field, with no dialog between.
 * @param {Field} field
 */
function actsAtOnce(field) {
  return field.optional || field.control === "checkbox" || repeatable(field) !== undefined;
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
  noteName();
  showInline(current);
  const filled = fields.filter((field) => field.leads && field.answered && !field.optional).length;
  one("#progress", HTMLProgressElement).value = filled;
  document.querySelector("#filled")?.replaceChildren(String(filled));
  next.textContent = step();
  shortcut.hidden = !fields.some((field) => field !== current && field.open && !holdsUp(field));
  shortcut.textContent = data(shortcut, nextOpen((field) => holdsUp(field) && staysOpen(field)) ? "required" : "finish");
  showCaption(current);
}

/** @param {Field} field */
function goTo(field) {
  current = field;
  field.focus();
  refresh();
  field.reveal();
  following = true;
}

/**
 * @param {Mark | undefined} mark none empties the fields
 * @param {Field[]} targets
 */
function set(mark, targets) {
  const together = [...new Set(targets.flatMap((field) => (field.control === "radio" ? [field] : field.group)))];
  if (mark) place(mark, together);
  else clear(together);
  for (const field of targets.flatMap((target) => target.group)) {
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
  // Where people type in the page, Tab has to go on from the field.
  if (current && fields.slice(fields.indexOf(current)).some(isInline)) current.focus();
  else next.focus({ preventScroll: true });
}

/**
 * @param {Field | undefined} chosen
 * @param {Field[]} group
 */
function choose(chosen, group) {
  clear(group);
  set(chosen && { checked: true }, [chosen ?? group[0]]);
}

/** @param {Field} field */
function enterText(field) {
  if (isInline(field)) field.focus();
  else askForText(field, (mark) => fill(mark, [field]));
}

/** @param {Field} field */
async function enterFile(field) {
  const file = await askForFile({ id: field.id, label: field.name });
  if (file !== undefined) fill(file ?? undefined, [field]);
}

async function showFiles() {
  const attachments = fields.filter((field) => field.control === "file");
  if (!attachments.length) return;
  const files = await attachedFiles();
  for (const field of attachments) {
    const file = files.get(field.id);
    if (file) place(file, [field]);
  }
  refresh();
}

/** @param {Field} field */
function enterOption(field) {
  askForOption(field, (chosen) => {
    choose(chosen, field.group);
    if (!wide.matches) next.focus({ preventScroll: true });
  });
}

/**
 * How each input is asked for.
 * @type {Record<Field["control"], (field: Field, byKeyboard: boolean) => void>}
 */
const inputs = {
  handwriting: enterHandwriting,
  text: enterText,
  select: enterText,
  decimal: enterText,
  date: enterText,
  radio: enterOption,
  file: enterFile,
  checkbox: (field) => set(field.filled ? undefined : { checked: true }, [field]),
};

/**
 * @param {Field} field
 * @param {boolean} byKeyboard
 */
function edit(field, byKeyboard) {
  arrive(field);
  inputs[field.control](field, byKeyboard);
}

/** @param {Field} field */
function arrive(field) {
  if (current && !field.group.includes(current) && isInline(current)) current.passed = true;
  current = field.control === "radio" ? field.group[0] : field;
  refresh();
  if (isUnderBar(field)) field.reveal();
}

/**
 * Chooses a radio button, or takes back an optional choice. A finger cannot tell tiny buttons apart, so it gets their list.
 * @param {Field} field
 * @param {MouseEvent} click
 */
function pressOption(field, click) {
  const tiny = Math.min(field.box.offsetWidth, field.box.offsetHeight) < fingerPixels;
  const byFinger = !fromKeyboard(click) && (!wide.matches || matchMedia("(pointer: coarse)").matches);
  if (tiny && byFinger) return edit(field, false);
  arrive(field);
  choose(field.filled && field.optional ? undefined : field, field.group);
  field.focus();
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
  // Typed text stays, to be corrected. A mark or a file can only be replaced.
  if (field.control === "handwriting" || field.control === "file") withdraw(field.id);
  field.refusal = message;
  goTo(field);
  edit(field, false);
}

/** @param {MouseEvent} click */
function fromKeyboard(click) {
  return click.detail === 0;
}

/**
 * @param {boolean} byKeyboard
 * @param {(field: Field) => boolean} [wanted] the open fields to stop at
 */
function advance(byKeyboard, wanted) {
  if (paused()) return;
  if (current) current.passed = true;
  refresh();
  const open = nextOpen(wanted);
  if (!open) {
    showToday();
    askForConsent(correct);
  } else if (open === current) {
    goTo(open);
    edit(open, byKeyboard);
  } else {
    goTo(open);
    if (actsAtOnce(open)) pause();
  }
  if (!byKeyboard && document.querySelector("dialog[open]")) pause();
}

/** Leads on from a field in the page. After the last, the bar has the focus, so that one more Enter is needed to finish. */
function goOn() {
  if (current) current.passed = true;
  const open = nextOpen();
  if (!open) return next.focus({ preventScroll: true });
  goTo(open);
  if (!isInline(open) && actsAtOnce(open)) pause();
}

showPages();
offerTools();
offerSearch();
showToday();
typeInPage({ arrive, refresh, enter: (mark, field) => set(mark, [field]), goOn });
pageEvents.addEventListener("change", () => showCaption(current));
addEventListener("resize", () => following && current?.reveal());
pageEvents.addEventListener("shift", () => following && current?.reveal());
for (const move of ["wheel", "pointerdown", "keydown"]) addEventListener(move, () => (following = false), { passive: true });
next.addEventListener("click", (click) => advance(fromKeyboard(click)));
shortcut.addEventListener("click", (click) => advance(fromKeyboard(click), holdsUp));
for (const field of fields) {
  field.element.addEventListener("click", (click) => {
    if (field.control === "radio") return pressOption(field, click);
    // The bar gives its field the focus, so a second Enter lands here.
    const secondEnter = fromKeyboard(click) && paused() && field === current;
    if (!secondEnter) edit(field, fromKeyboard(click));
  });
  if (field.control !== "radio" || !field.optional) continue;
  // No key unchecks a browser's own radio button.
  field.element.addEventListener("keydown", ({ key }) => ["Delete", "Backspace"].includes(key) && choose(undefined, field.group));
}
one("#decline", HTMLElement).addEventListener("click", askForReason);
offerForwarding();
onReturn(showToday);
keepSaving(refresh);
showFiles();
onReturn(showFiles);
watchLink();
reportView();
