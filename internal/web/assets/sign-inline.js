// On a wide screen, a field's control stands in the page. The box beneath it shows the entry once the control is left.

import { controlOf, Editor } from "./sign-controls.js";
import { one, root, setVariables } from "./sign-dom.js";
import { keepDraft } from "./sign-entries.js";
import { fields, wide } from "./sign-fields.js";
import { fit } from "./sign-fit.js";
import { TypingCheck } from "./sign-typing.js";

/** @import { Mark } from "./sign-entries.js" */
/** @import { Field } from "./sign-fields.js" */

/**
 * @typedef {object} Listener
 * @property {(field: Field) => void} arrive
 * @property {(mark: Mark | undefined, field: Field) => void} enter
 * @property {() => void} goOn
 * @property {() => void} refresh
 */

const noteRoomPixels = 70;
const note = one("#field-error", HTMLElement);
/** @type {Map<Field, Editor>} */
const editors = new Map();

/**
 * @param {Editor} editor
 * @param {Listener} page
 */
function wire(editor, page) {
  const { field } = editor;
  /** @type {HTMLElement} */
  const element = editor.element;
  let changed = false;
  const object = (/** @type {string} */ refusal) => {
    for (const member of field.group) member.refusal = refusal;
    page.refresh();
  };
  const check = new TypingCheck(() => ({ id: field.id, text: editor.read().text ?? "" }), () => object(check.refusal));
  const settle = () => {
    const { text, refusal = check.refusal } = editor.read();
    if (refusal) return object(refusal);
    // A half-typed date has no value, so it can come and go without an input event.
    if (changed || field.draft || (field.refusal && !text)) page.enter(text ? { text } : undefined, field);
    changed = false;
  };
  const hasLines = field.rule.form?.multiline || field.height >= 2.5 * field.room.largest;
  element.addEventListener("focus", ({ relatedTarget }) => {
    // As in any box of one line, typing after Tab replaces the text. Focus that returns from another window comes from nowhere.
    if (element instanceof HTMLTextAreaElement && !hasLines && relatedTarget) element.select();
    size(editor);
    page.arrive(field);
  });
  element.addEventListener("input", () => {
    changed = true;
    keepDraft(editor.draft, field.group);
    size(editor);
    object(check.refusal || editor.earlyRefusal);
    check.soon();
    if (element instanceof HTMLSelectElement) settle();
  });
  element.addEventListener("blur", settle);
  element.addEventListener("keydown", (event) => {
    const startsLine = element instanceof HTMLTextAreaElement && (event.shiftKey || hasLines);
    if (event.key !== "Enter" || event.isComposing || startsLine || element instanceof HTMLSelectElement) return;
    event.preventDefault();
    settle();
    if (!field.refusal) page.goOn();
  });
}

/** @param {Editor} editor Gives the control's text the size and place that it will be sealed with. */
function size({ field, element }) {
  const { size, paragraphs } = fit(element.value || "x", field.room);
  setVariables(element, { size: Math.max(size, field.room.smallest), lines: paragraphs.flat().length });
}

/** @param {Listener} page */
function addEditors(page) {
  for (const field of fields) {
    const control = controlOf(field);
    if (!control || editors.has(field)) continue;
    const editor = new Editor(field, control);
    editor.element.className = "inline";
    editor.element.ariaLabel = one(".about", HTMLElement, field.element).textContent.replace(/\s+/g, " ").trim();
    if (!field.leads) editor.element.tabIndex = -1;
    wire(editor, page);
    editor.load();
    field.element.append(editor.element);
    editors.set(field, editor);
  }
}

/**
 * Brings the controls up to date, and says at a field which rule it breaks.
 * @param {Field | undefined} current
 */
export function showInline(current) {
  if (!wide.matches) return;
  const refused = [current, ...fields].find((field) => field?.refusal && editors.has(field));
  for (const [field, editor] of editors) {
    const { element } = editor;
    if (element !== document.activeElement && !element.validity.badInput) editor.load();
    element.ariaInvalid = field.refusal ? "true" : null;
    if (field === refused) element.setAttribute("aria-describedby", note.id);
    else element.removeAttribute("aria-describedby");
  }
  if (refused && note.parentElement !== refused.element) {
    refused.element.append(note);
    const { offsetLeft, offsetTop, parentElement: sheet } = refused.element;
    note.classList.toggle("leftward", offsetLeft > Number(sheet?.clientWidth) / 2);
    note.classList.toggle("downward", offsetTop < noteRoomPixels);
  }
  if (note.textContent !== (refused?.refusal ?? "")) note.textContent = refused?.refusal ?? ""; // or screen readers would say it again
}

/**
 * Whether the field's control is in the page now.
 * @param {Field} field
 */
export function isInline(field) {
  return wide.matches && editors.has(field);
}

/** @param {Listener} page */
export function typeInPage(page) {
  const follow = () => {
    root.classList.toggle("wide", wide.matches);
    if (wide.matches) addEditors(page);
    page.refresh();
  };
  wide.addEventListener("change", follow);
  follow();
}
