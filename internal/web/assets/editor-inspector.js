// The panel of the selected field. Whatever dragging does can be typed here.

import { announce, byId, find, show, text } from "./editor-dom.js";
import { addButton, changed, changeField, changeFields, changes, draft, measures, removeField, select, start } from "./editor-draft.js";
import { groupOf, isButton } from "./editor-groups.js";
import { drawMembers, entryFor, forgetTyping, startMembers } from "./editor-members.js";
import { revealField } from "./editor-sheets.js";
import { offerSigners, paint } from "./editor-signers.js";
import { fieldType } from "./field-types.js";

/** @typedef {import("./editor-draft.js").Field} Field */

const panel = byId("inspector");
const signer = find("#field-signer", HTMLSelectElement);
const label = find("#field-label", HTMLInputElement);
const optional = find("#field-optional", HTMLInputElement);
const toggle = byId("toggle-details");

/** @param {string} measure */
const entryOf = (measure) => find(`#field-${measure}`, HTMLInputElement);

/** @param {boolean} open On a wide screen the details are always shown. */
function openDetails(open) {
  toggle.setAttribute("aria-expanded", String(open));
  panel.classList.toggle("open", open);
}

export function focusDetails() {
  openDetails(true);
  signer.focus({ preventScroll: true });
}

/** @param {Field} field Goes to the entry at which it is wrong. */
export function showMistake(field) {
  select(field);
  openDetails(true);
  (entryFor(field, draft.mistakes.get(field.id)?.member ?? "") ?? signer).focus();
  revealField(field);
}

/** @param {Field} field The server names a missing member as the API does, which a sender has never seen. */
function mistakeOf(field) {
  const mistake = draft.mistakes.get(field.id);
  if (!mistake) return "";
  const entry = entryFor(field, mistake.member);
  const caption = entry?.closest("label")?.firstChild?.textContent?.trim();
  const isMissing = entry?.value.trim() === "" && fieldType(field.type).needs?.some((member) => member === mistake.member);
  return (caption ? `${caption}: ` : "") + (isMissing ? text("needed") : mistake.message);
}

/** @param {Field} field */
function titleOf(field) {
  if (!isButton(field)) return text(field.type);
  const group = groupOf(field, draft.fields);
  return text("group-place", { name: field.name ?? text(field.type), number: group.indexOf(field) + 1, count: group.length });
}

/** @param {Field} field */
function extendGroup(field) {
  const button = addButton(field);
  select(button);
  revealField(button);
}

/** @param {Field} field */
export function deleteField(field) {
  byId(`add-${field.type}`).focus({ preventScroll: true });
  removeField(field);
  announce(text("field-removed"));
}

function draw() {
  const field = draft.selected;
  panel.hidden = !field;
  if (!field) return;
  paint(panel, field.signer_id);
  show(byId("inspector-title"), titleOf(field));
  byId("move-field").setAttribute("aria-pressed", String(draft.aim === "move"));
  offerSigners(signer, field.signer_id);
  if (label.value !== field.label) label.value = field.label;
  // A form can leave any of its boxes to the signer, even one for a signature.
  byId("field-optional-choice").hidden = !fieldType(field.type).canBeOptional && !field.form;
  optional.checked = groupOf(field, draft.fields).every((button) => button.optional);
  byId("add-button").hidden = !isButton(field) || draft.fields.length >= start.max_fields;
  drawMembers(field);
  show(byId("field-mistake"), mistakeOf(field));
  for (const measure of measures) {
    if (entryOf(measure) !== document.activeElement) showMeasure(field, measure);
  }
}

/** @type {(field: Field, measure: typeof measures[number]) => void} */
function showMeasure(field, measure) {
  entryOf(measure).value = String(Math.round(field[measure] * 10) / 10);
}

/**
 * @param {HTMLElement} control
 * @param {string} event
 * @param {(field: Field) => void} act
 */
function on(control, event, act) {
  control.addEventListener(event, () => draft.selected && act(draft.selected));
}

/** @type {(field: Field, change: Partial<Field>) => void} */
const changeGroup = (field, change) => changeFields(groupOf(field, draft.fields), change);

export function startInspector() {
  changes.addEventListener("view", draw);
  // Drawing spares the number that is being typed, which undo must not.
  changes.addEventListener("restore", () => {
    for (const measure of measures) if (draft.selected) showMeasure(draft.selected, measure);
  });
  changes.addEventListener("restore", forgetTyping);
  startMembers();
  on(byId("add-button"), "click", extendGroup);
  on(signer, "change", (field) => changeGroup(field, { signer_id: signer.value }));
  on(label, "input", (field) => changeGroup(field, { label: label.value }));
  on(optional, "change", (field) => changeGroup(field, { optional: optional.checked || undefined }));
  for (const measure of measures) {
    const entry = entryOf(measure);
    on(entry, "input", (field) => Number.isFinite(entry.valueAsNumber) && changeField(field, { [measure]: entry.valueAsNumber }));
    on(entry, "change", (field) => {
      showMeasure(field, measure);
      revealField(field);
    });
  }
  on(toggle, "click", (field) => {
    openDetails(!panel.classList.contains("open"));
    revealField(field);
  });
  on(byId("remove-field"), "click", deleteField);
  on(byId("move-field"), "click", () => {
    draft.aim = draft.aim === "move" ? "" : "move";
    changed("view");
  });
}
