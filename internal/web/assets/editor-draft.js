// The draft as the editor holds it, and every change that can be made to it. Places are in points from a page's top left.

import { byId, text } from "./editor-dom.js";
import { freeOption, groupOf, isButton, newGroup, nextPlace } from "./editor-groups.js";
import { fieldType } from "./field-types.js";

/** @typedef {{id: string, email: string, name: string, delivery?: string, group?: number, verification?: string, language?: string, action?: string, allow_forwarding?: boolean}} Signer */
/** @typedef {{page: number, x: number, y: number, width: number, height: number}} Box */
/**
 * @typedef {object} Members What only some types take. A field can have others, which the editor leaves as they are.
 * @property {string} [name]
 * @property {string} [value]
 * @property {boolean} [checked]
 * @property {boolean} [read_only]
 * @property {number} [max_length]
 * @property {string[]} [options]
 * @property {string} [option]
 * @property {string} [min]
 * @property {string} [max]
 * @property {object} [form] Set for a field that was made from the file's own form.
 */
/** @typedef {Box & Members & {id: string, signer_id: string, type: string, label: string, optional?: boolean}} Field */
/** @typedef {{revision: string, signers: Signer[], fields: Field[]}} Arrangement */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {{delivery?: string, verification?: string}} Defaults What holds for a signer who has no choice of their own. */

/** @type {{arrangement: Arrangement, pages: Size[], defaults: Defaults, has_form: boolean, is_template: boolean, max_signers: number, max_fields: number}} */
export const start = JSON.parse(byId("editor").dataset.start ?? "");
export const documentURL = byId("editor").dataset.url ?? "";

export const draft = {
  /** @type {Signer[]} */
  signers: [],
  /** @type {Field[]} */
  fields: [],
  /** The id of the signer who gets new fields. */
  signerId: "",
  /** @type {Field | undefined} */
  selected: undefined,
  /** What the next click on a page does: add a field of this type, "move" the selected one, or nothing. */
  aim: "",
  /** @type {Map<string, {member: string, message: string}>} What is wrong with a signer or a field, by id. */
  mistakes: new Map(),
};

/**
 * Tells of "view" for anything to be drawn, "edit" for a change to be saved, and "typing" for one that is not finished.
 * "load" and "restore" tell that the draft was replaced: by one from outside, or by undo or redo.
 */
export const changes = new EventTarget();

/** @param {"view" | "edit" | "typing" | "load" | "restore"} kind */
export function changed(kind) {
  if (kind !== "view") changes.dispatchEvent(new Event(kind));
  changes.dispatchEvent(new Event("view"));
}

/**
 * @param {Arrangement} arrangement
 * @returns {boolean} Whether a field had to be moved onto a page. The API takes any place while the pages are unknown.
 */
export function load(arrangement) {
  const { signers, fields } = structuredClone(arrangement);
  draft.signers = signers.length > 0 ? signers : [blankSigner()];
  draft.fields = fields.map((field) => ({ ...field, ...onPage(field) }));
  Object.assign(draft, { signerId: draft.signers[0].id, selected: undefined, aim: "", mistakes: new Map() });
  changed("load");
  return draft.fields.some((field, i) => field.page !== fields[i].page || Math.hypot(field.x - fields[i].x, field.y - fields[i].y) > 2);
}

/** @returns {Signer} */
export const blankSigner = () => ({ id: crypto.randomUUID(), email: "", name: "" });

/** @param {Signer} signer */
export const fieldsOf = (signer) => draft.fields.filter((field) => field.signer_id === signer.id);

/** @param {Signer} signer */
export const approves = (signer) => signer.action === "approve";

/** @param {Signer} signer A row that nobody has filled in is neither saved nor sent. */
export const isBlank = (signer) => !signer.email.trim() && !signer.name.trim() && fieldsOf(signer).length === 0;

/** Whether any field was made from the file's own form. */
export const usesForm = () => draft.fields.some(({ form }) => form);

/** @param {string} id */
export const numberOf = (id) => draft.signers.findIndex((signer) => signer.id === id) + 1;

/** @param {string} id */
export function nameOf(id) {
  const signer = draft.signers[numberOf(id) - 1];
  return signer?.name.trim() || signer?.email.trim() || text("signer", { number: numberOf(id) });
}

export function addSigner() {
  const signer = blankSigner();
  draft.signers.push(signer);
  draft.signerId = signer.id;
  changed("view");
  return signer;
}

/** @param {number} index Whether the signer there is on turn together with the one before. */
export const isWithPrevious = (index) => Boolean(draft.signers[index].group) && draft.signers[index].group === draft.signers[index - 1]?.group;

/** @param {Field | undefined} field */
export function select(field) {
  draft.selected = field;
  draft.aim = "";
  changed("view");
}

/**
 * @param {string} type
 * @param {{page: number, x: number, y: number}} centre
 */
export function addField(type, centre) {
  const field = { id: crypto.randomUUID(), signer_id: draft.signerId, type, label: "", ...around(centre, fieldType(type).size) };
  return add(isButton(field) ? { ...field, ...newGroup(draft.fields) } : field);
}

/** @param {Field} button One of the group that gets another. */
export function addButton(button) {
  const group = groupOf(button, draft.fields);
  const { signer_id, type, name, label, optional, read_only, width, height } = button;
  return add({ id: crypto.randomUUID(), signer_id, type, name, label, optional, read_only, option: freeOption(group), width, height, ...nextPlace(group) });
}

/** @param {Field} field */
function add(field) {
  // A field exactly on top of another could not be seen.
  for (const other of draft.fields) {
    if (other.page === field.page && Math.hypot(other.x - field.x, other.y - field.y) < 1) field.y += other.height + 8;
  }
  draft.fields.push(field);
  changeField(field, {});
  return field;
}

/**
 * @param {Field} field
 * @param {Partial<Field>} change
 */
export function changeField(field, change) {
  changeFields([field], change);
}

/**
 * @param {Field[]} fields
 * @param {Partial<Field>} change
 */
export function changeFields(fields, change) {
  for (const field of fields) {
    Object.assign(field, change, onPage({ ...field, ...change }));
    if (draft.mistakes.get(field.signer_id)?.member === "fields") draft.mistakes.delete(field.signer_id);
    if (Object.keys(change).some((member) => !measures.some((measure) => measure === member))) draft.mistakes.delete(field.id);
  }
  changed("edit");
}

export const measures = /** @type {const} */ (["page", "x", "y", "width", "height"]);

const leastSide = 10;

/**
 * Resizes a field, and leaves its top left corner where it is.
 * @param {Field} field
 * @param {number} width
 * @param {number} height
 */
export function resizeField(field, width, height) {
  const page = start.pages[field.page - 1];
  changeField(field, { width: clamp(width, leastSide, page.width - field.x), height: clamp(height, leastSide, page.height - field.y) });
}

/** @param {Field} field */
export function removeField(field) {
  // A group cannot start with the option of a button that is gone.
  for (const button of groupOf(field, draft.fields)) if (button.value === field.option) button.value = undefined;
  draft.fields = draft.fields.filter((other) => other !== field);
  select(undefined);
  changed("edit");
}

/**
 * @param {{page: number, x: number, y: number}} centre
 * @param {Size} size
 * @returns {Box}
 */
export function around({ page, x, y }, { width, height }) {
  return { page, x: Math.round(x - width / 2), y: Math.round(y - height / 2), width, height };
}

/**
 * @param {Box} box
 * @returns {Box}
 */
function onPage(box) {
  const page = clamp(Math.round(box.page), 1, start.pages.length);
  const size = start.pages[page - 1];
  const width = clamp(box.width, 1, size.width);
  const height = clamp(box.height, 1, size.height);
  return { page, width, height, x: clamp(box.x, 0, size.width - width), y: clamp(box.y, 0, size.height - height) };
}

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
