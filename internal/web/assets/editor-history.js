// Remembers the signers and fields as they were. It compares them after every change, so no kind of change has to report itself.

import { changed, changes, draft } from "./editor-draft.js";

/** @typedef {import("./editor-draft.js").Signer} Signer */
/** @typedef {import("./editor-draft.js").Field} Field */
/** @typedef {"undo" | "redo"} Direction */

const mostSteps = 200;

/** @type {Record<Direction, string[]>} */
const stacks = { undo: [], redo: [] };
let present = "";
/** Whether the next change belongs to the last step, as the moves of one drag do. */
let goesOn = false;

const snapshot = () => JSON.stringify({ signers: draft.signers, fields: draft.fields });

/** @param {Direction} direction */
export const canGo = (direction) => stacks[direction].length > 0;

/** Makes the next change a step of its own. */
export function endStep() {
  goesOn = false;
}

function record() {
  const now = snapshot();
  if (now === present) return;
  if (!goesOn) stacks.undo = [...stacks.undo, present].slice(-mostSteps);
  stacks.redo = [];
  present = now;
  // A step that ends where it began would be undone to no effect.
  goesOn = stacks.undo.at(-1) !== now;
  if (!goesOn) stacks.undo.pop();
}

/**
 * Keeps the objects that are still wanted, since their rows and boxes, and so the focus, hang on them.
 * @template {Signer | Field} T
 * @param {T[]} current
 * @param {T[]} wanted
 * @returns {{all: T[], altered: T[]}}
 */
function restore(current, wanted) {
  const known = new Map(current.map((item) => [item.id, item]));
  const altered = wanted.map((item) => JSON.stringify(item) !== JSON.stringify(known.get(item.id)));
  const all = wanted.map((item) => {
    const kept = known.get(item.id);
    if (!kept) return item;
    for (const member of Object.keys(kept)) Reflect.deleteProperty(kept, member);
    return Object.assign(kept, item);
  });
  return { all, altered: all.filter((_, i) => altered[i]) };
}

/**
 * Goes one step back or forth.
 * @param {Direction} direction
 * @returns {{signer?: Signer, field?: Field}} What has come back or changed, if anything has that can be shown.
 */
export function go(direction) {
  const state = stacks[direction].pop();
  if (state === undefined) return {};
  stacks[direction === "undo" ? "redo" : "undo"].push(present);
  /** @type {{signers: Signer[], fields: Field[]}} */
  const wanted = JSON.parse(state);
  const [signers, fields] = [restore(draft.signers, wanted.signers), restore(draft.fields, wanted.fields)];
  const signer = signers.altered[0] ?? signers.all.find((other, i) => other !== draft.signers[i]);
  const field = signer ? undefined : (fields.altered.find((other) => other === draft.selected) ?? fields.altered[0]);
  Object.assign(draft, { signers: signers.all, fields: fields.all, selected: field, aim: "" });
  if (!draft.signers.some(({ id }) => id === draft.signerId)) draft.signerId = draft.signers[0].id;
  for (const { id } of [...signers.altered, ...fields.altered]) draft.mistakes.delete(id);
  for (const { signer_id } of fields.altered) {
    if (draft.mistakes.get(signer_id)?.member === "fields") draft.mistakes.delete(signer_id);
  }
  present = state;
  endStep();
  changed("restore");
  changed("edit");
  return { signer, field };
}

export function startHistory() {
  changes.addEventListener("view", record);
  // Going back past a version from elsewhere would overwrite it unasked.
  changes.addEventListener("load", () => {
    Object.assign(stacks, { undo: [], redo: [] });
    present = snapshot();
    endStep();
  });
}
