// The panel of the selected field. Whatever dragging does can be typed here.

import { announce, byId, find, show, text } from "./editor-dom.js";
import { changed, changeField, changes, draft, removeField } from "./editor-draft.js";
import { revealField } from "./editor-sheets.js";
import { offerSigners, paint } from "./editor-signers.js";
import { fieldType } from "./field-types.js";

/** @typedef {import("./editor-draft.js").Field} Field */

const panel = byId("inspector");
const signer = find("#field-signer", HTMLSelectElement);
const label = find("#field-label", HTMLInputElement);
const optional = find("#field-optional", HTMLInputElement);
const toggle = byId("toggle-details");
const measures = /** @type {const} */ (["page", "x", "y", "width", "height"]);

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
  show(byId("inspector-title"), text(field.type));
  byId("move-field").setAttribute("aria-pressed", String(draft.aim === "move"));
  offerSigners(signer, field.signer_id);
  if (label.value !== field.label) label.value = field.label;
  byId("field-optional-choice").hidden = !fieldType(field.type).canBeOptional;
  optional.checked = field.optional ?? false;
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

export function startInspector() {
  changes.addEventListener("view", draw);
  // Drawing spares the number that is being typed, which undo must not.
  changes.addEventListener("restore", () => measures.forEach((measure) => draft.selected && showMeasure(draft.selected, measure)));
  on(signer, "change", (field) => changeField(field, { signer_id: signer.value }));
  on(label, "input", (field) => changeField(field, { label: label.value }));
  on(optional, "change", (field) => changeField(field, { optional: optional.checked || undefined }));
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
