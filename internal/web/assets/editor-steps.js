// The signing order, as steps: the signers of one step are on turn together. No change here regroups anyone but whom it names.

import { blankSigner, changed, draft, isWithPrevious, select } from "./editor-draft.js";

/** @typedef {import("./editor-draft.js").Signer} Signer */

/** @returns {Signer[][]} */
export function steps() {
  /** @type {Signer[][]} */
  const all = [];
  for (const [i, signer] of draft.signers.entries()) {
    if (isWithPrevious(i)) all[all.length - 1].push(signer);
    else all.push([signer]);
  }
  return all;
}

/**
 * Returns the steps, with the index of a signer's step and their place in it.
 * @param {Signer} signer
 */
export function locate(signer) {
  const all = steps();
  const at = all.findIndex((step) => step.includes(signer));
  return { all, at, step: all[at], place: all[at].indexOf(signer) };
}

/** @param {Signer[][]} wanted */
function arrange(wanted) {
  draft.signers = wanted.flat();
  let count = 0;
  for (const step of wanted) {
    const group = step.length > 1 ? ++count : undefined;
    for (const signer of step) signer.group = group;
  }
  changed("edit");
}

/** @type {<T>(list: T[], from: number, by: number) => void} */
function shift(list, from, by) {
  list.splice(from + by, 0, ...list.splice(from, 1));
}

/**
 * Moves a signer's whole step past the next one.
 * @param {Signer} signer
 * @param {-1 | 1} by
 */
export function moveStep(signer, by) {
  const { all, at } = locate(signer);
  shift(all, at, by);
  arrange(all);
}

/**
 * Moves a signer within their step, or from its edge into a step of their own. One who signs alone passes a whole step.
 * @param {Signer} signer
 * @param {-1 | 1} by
 */
export function moveSigner(signer, by) {
  const { all, at, step, place } = locate(signer);
  if (step.length === 1) shift(all, at, by);
  else if (step[place + by]) shift(step, place, by);
  else all.splice(by < 0 ? at : at + 1, 0, step.splice(place, 1));
  arrange(all);
}

/**
 * Joins a signer's step to the one before, or begins a new step with them.
 * @param {Signer} signer
 * @param {boolean} together
 */
export function setWithPrevious(signer, together) {
  const { all, at, step, place } = locate(signer);
  if (together) all.splice(at - 1, 2, [...all[at - 1], ...step]);
  else all.splice(at, 1, step.slice(0, place), step.slice(place));
  arrange(all);
}

/** @param {Signer} signer Their fields go with them. */
export function removeSigner(signer) {
  const { all, step, place } = locate(signer);
  select(undefined);
  step.splice(place, 1);
  if (draft.signers.length === 1) step.push(blankSigner());
  if (draft.signerId === signer.id) draft.signerId = all.flat()[0].id;
  draft.fields = draft.fields.filter((field) => field.signer_id !== signer.id);
  arrange(all);
}
