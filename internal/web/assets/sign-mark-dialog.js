// The dialog in which a signature or initials are drawn, typed or uploaded.

import { all, data, formDialog, one, root, setVariables } from "./sign-dom.js";
import { entries, markOf, save } from "./sign-entries.js";
import { fields } from "./sign-fields.js";
import { fitScript, refusalOf } from "./sign-fit.js";
import { defaultFont, isHandwritten, scriptFace } from "./sign-handwriting.js";
import { cropToInk } from "./sign-ink.js";
import { Pad } from "./sign-pad.js";
import { TypingCheck } from "./sign-typing.js";
import { Upload } from "./sign-upload.js";

/** @import { Mark, Sketch } from "./sign-entries.js" */
/** @import { Field } from "./sign-fields.js" */

const dialog = formDialog("#mark-dialog", submit);
const pad = new Pad(one("#pad", HTMLCanvasElement), changed);
const typed = one("#typed", HTMLInputElement);
const hands = all(".hands label", dialog).map((label) => ({
  label,
  choice: one("input", HTMLInputElement, label),
  sample: one(".sample span", HTMLElement, label),
}));
const upload = new Upload((problem) => {
  changed();
  if (problem) error.textContent = problem;
});
const leaveEmpty = one("#clear-mark", HTMLElement);
const everywhere = one("#everywhere", HTMLInputElement);
const error = one("#mark-error", HTMLElement);
const check = new TypingCheck(() => (dialog.open && sketch.way === "type" ? { id: target.id, text: typedText() } : undefined), sayObjection);

/** @type {Sketch} */
let sketch = { way: "draw", strokes: [], text: "", picture: "" };
/** @type {(mark: Mark | undefined, everywhere: boolean) => void} */
let onMark;
/** @type {Field} */
let target;

/**
 * @param {Field} field
 * @param {{byKeyboard: boolean, hasSiblings: boolean}} situation
 * @param {typeof onMark} then
 */
export function askForMark(field, { byKeyboard, hasSiblings }, then) {
  target = field;
  onMark = then;
  sketch = entries.sketches[field.kind] ??= { way: "draw", strokes: [], text: suggestion(field), picture: "" };
  if (byKeyboard && sketch.way === "draw" && sketch.strokes.length === 0) sketch.way = "type";
  // Initials start in the signature's hand.
  sketch.font ??= markOf(field.id)?.font ?? entries.marks.find((mark) => mark.font)?.font ?? defaultFont;

  field.entitle(one("#mark-title", HTMLElement));
  for (const part of all("[data-kind]", dialog)) part.hidden = data(part, "kind") !== field.kind;
  one("#everywhere-choice", HTMLElement).hidden = !hasSiblings;
  everywhere.checked = false;
  leaveEmpty.hidden = !(field.optional && field.filled);
  typed.value = sketch.text;
  pad.edit(sketch.strokes);
  const way = one(`input[value="${sketch.way}"]`, HTMLInputElement, dialog);
  way.checked = true;
  show();
  dialog.showModal();
  error.textContent = field.refusal || objection();
  check.soon();
  (sketch.way === "type" ? typed : way).focus();
}

/** @param {Field} field */
function suggestion({ type }) {
  const name = data(root, "name");
  if (type.suggests === "name") return name;
  return name.match(/(?<![\p{L}\p{M}])\p{L}\p{M}*/gu)?.join("") ?? "";
}

function show() {
  for (const panel of all("[data-way]", dialog)) panel.hidden = data(panel, "way") !== sketch.way;
  if (sketch.way === "type") showHands();
  if (sketch.way === "upload") upload.show(sketch);
}

/** Shows the text in each handwriting, or once if none can write it and all would look alike. */
function showHands() {
  const text = typedText();
  const differ = hands.some(({ choice }) => isHandwritten(text, choice.value));
  for (const { label, choice, sample } of hands) {
    const font = choice.value;
    choice.checked = font === sketch.font;
    label.hidden = !differ && !choice.checked;
    sample.textContent = text;
    sample.style.setProperty("--face", scriptFace(text, font));
    setVariables(sample, { across: fitScript(text, 96, Infinity, font), down: fitScript(text, Infinity, 92, font) });
  }
}

function typedText() {
  return sketch.text.trim().replace(/\s+/g, " ");
}

/** Says why the typed text cannot go into its fields, if so. */
function objection() {
  if (sketch.way !== "type") return "";
  return check.refusal || refusalOf(typedText(), everywhere.checked ? fields.filter(({ kind }) => kind === target.kind) : [target], sketch.font);
}

function sayObjection() {
  // A screen reader would repeat the message at each key if it were set again.
  const refusal = objection();
  if (error.textContent !== refusal) error.textContent = refusal;
}

function changed() {
  sayObjection();
  check.soon();
  show();
  save();
}

/** @returns {Mark} */
function currentMark() {
  if (sketch.way === "type") return { text: typedText(), font: sketch.font };
  return { image_png: sketch.way === "draw" ? cropToInk(pad.canvas) : sketch.picture };
}

function submit() {
  const mark = currentMark();
  if (!mark.text && !mark.image_png) {
    error.textContent = data(one(`[data-way="${sketch.way}"]`, HTMLElement), "missing");
    return;
  }
  if (sketch.way === "draw" && !pad.hasWriting()) {
    error.textContent = data(pad.canvas, "tooLittle");
    return;
  }
  if (objection()) {
    changed();
    typed.focus();
    return;
  }
  check.confirm(one("#apply-mark", HTMLElement), () => {
    dialog.close();
    onMark(mark, everywhere.checked);
  });
}

one(".ways", HTMLElement).addEventListener("change", () => {
  sketch.way = one(".ways :checked", HTMLInputElement).value;
  changed();
});
one(".hands", HTMLElement).addEventListener("change", () => {
  sketch.font = one(".hands :checked", HTMLInputElement).value;
  changed();
});
typed.addEventListener("input", () => {
  sketch.text = typed.value;
  changed();
});
everywhere.addEventListener("change", changed);
leaveEmpty.addEventListener("click", () => {
  dialog.close();
  onMark(undefined, false);
});
one("#undo", HTMLElement).addEventListener("click", () => pad.undo());
one("#clear", HTMLElement).addEventListener("click", () => pad.clear());
document.fonts.addEventListener("loadingdone", show);
