// All that the signer has entered. sign-save.js sends it to the service.

import { fieldType } from "./field-types.js";
import { all, data, one } from "./sign-dom.js";
import { readTab, writeTab } from "./sign-storage.js";

/** @typedef {[x: number, y: number, width: number][]} Stroke */
/** @typedef {{text?: string, font?: string, image_png?: string, checked?: boolean, attachment_id?: string}} Mark */
/** @typedef {{way: string, strokes: Stroke[], text: string, font?: string, picture: string}} Sketch */

/**
 * @typedef {object} Entries
 * @property {Mark[]} marks Each is stored once, however many fields show it.
 * @property {Record<string, number>} placed The index of each filled field's mark, by field id.
 * @property {Record<string, number>} latest The index of the last mark made, by kind of field.
 * @property {Record<string, Sketch>} sketches What the dialog holds, by kind of field.
 * @property {Record<string, string>} texts Free text as typed so far, by field id.
 * @property {number[]} unseen The pages that were on the screen and have yet to load.
 * @property {string} consent the words that the signer has ticked
 * @property {string} reason
 */

/**
 * Entries as the link saves them.
 * @typedef {{fields: ({id: string, same_as?: string} & Mark)[], drafts: {id: string, text?: string}[]}} Saved
 */

/** Holds what the page starts with, and says how saving goes. */
export const saveNotice = one("#entries", HTMLElement);
const owner = data(saveNotice, "owner");
// The service keeps an attachment from its upload on, and not as an entry.
const spots = all(".spot[data-id]").filter((spot) => fieldType(data(spot, "kind")).input !== "file");
const kinds = new Map(spots.map((spot) => [data(spot, "id"), data(spot, "kind")]));

export const fieldIDs = [...kinds.keys()];

/**
 * What each field holds until the signer changes it.
 * @type {Saved["fields"]}
 */
const startingValues = spots.map((spot) => ({ id: data(spot, "id"), ...JSON.parse(data(spot, "start") || "{}") }));

/** Tells of each "save". */
export const entryEvents = new EventTarget();

/** @type {Entries} */
export const entries = { marks: [], placed: {}, latest: {}, texts: {}, sketches: {}, unseen: [], consent: "", reason: "", ...readTab(owner) };

/** Must follow every change to the entries. Consent, and what only the dialogs hold, stay in the tab. */
export function save() {
  const { sketches, unseen, consent, reason } = entries;
  writeTab(owner, { sketches, unseen, consent, reason });
  entryEvents.dispatchEvent(new Event("save"));
}

/**
 * Returns text that was typed for a field and is not in it.
 * @param {string} id
 */
export function draftOf(id) {
  const text = entries.texts[id] ?? "";
  return text.trim() === (markOf(id)?.text ?? "") ? "" : text;
}

/**
 * Keeps text that is still being typed.
 * @param {string} text
 * @param {{id: string}[]} fields
 */
export function keepDraft(text, fields) {
  for (const { id } of fields) entries.texts[id] = text;
  save();
}

/**
 * Returns all that the fields hold, given what the signer has saved.
 * @param {Saved} saved
 * @returns {Saved}
 */
export function overStartingValues({ fields, drafts }) {
  return { fields: [...startingValues, ...fields], drafts };
}

/**
 * Takes saved entries into the fields that they name.
 * @param {Saved} saved
 * @param {(id: string) => boolean} [wanted]
 */
export function restore(saved, wanted = () => true) {
  /** @type {Map<string, Mark>} */
  const marks = new Map();
  for (const { id, same_as, ...own } of saved.fields) {
    const mark = marks.get(same_as ?? "") ?? own;
    marks.set(id, mark);
    if (!wanted(id)) continue;
    entries.texts[id] = mark.text ?? "";
    if (Object.keys(mark).length) put(mark, [{ id, kind: kinds.get(id) ?? "" }]);
    else delete entries.placed[id];
  }
  for (const { id, text } of saved.drafts) {
    if (text && wanted(id)) entries.texts[id] = text;
  }
  dropUnused();
}

/**
 * @param {string} id
 * @returns {Mark | undefined}
 */
export function markOf(id) {
  return entries.marks[entries.placed[id]];
}

/**
 * @param {string} kind
 * @returns {Mark | undefined}
 */
export function latestOf(kind) {
  return entries.marks[entries.latest[kind]];
}

/**
 * Puts a mark in fields of one kind.
 * @param {Mark} mark
 * @param {{id: string, kind: string}[]} fields
 */
export function place(mark, fields) {
  put(mark, fields);
  for (const { id } of fields) delete entries.texts[id];
  dropUnused();
  save();
}

/** @type {typeof place} */
function put(mark, fields) {
  const values = new Map(Object.entries(mark));
  const same = (/** @type {Mark} */ other) =>
    Object.keys(other).length === values.size && Object.entries(other).every(([name, value]) => values.get(name) === value);
  let index = entries.marks.findIndex(same);
  if (index < 0) index = entries.marks.push(mark) - 1;
  for (const { id, kind } of fields) {
    entries.placed[id] = index;
    entries.latest[kind] = index;
  }
}

function dropUnused() {
  const used = new Set(Object.values(entries.placed));
  entries.marks = entries.marks.map((kept, i) => (used.has(i) ? kept : {}));
  entries.latest = Object.fromEntries(Object.entries(entries.latest).filter(([, index]) => used.has(index)));
}

/**
 * Empties fields.
 * @param {{id: string}[]} fields
 */
export function clear(fields) {
  for (const { id } of fields) {
    delete entries.placed[id];
    delete entries.texts[id];
  }
  save();
}

/**
 * Takes a field's mark out of every field that shows it.
 * @param {string} id
 */
export function withdraw(id) {
  const index = entries.placed[id];
  for (const uses of [entries.placed, entries.latest]) {
    for (const name of Object.keys(uses)) {
      if (uses[name] === index) delete uses[name];
    }
  }
  save();
}

restore(overStartingValues(JSON.parse(data(saveNotice, "saved"))));
