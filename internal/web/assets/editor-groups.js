// Buttons of which a signer chooses one. They are one signer's fields of a type that takes an option, with the same name.

import { text } from "./editor-dom.js";
import { fieldType } from "./field-types.js";

/** @typedef {import("./editor-draft.js").Field} Field */

/** @type {(type: string, member: import("./field-types.js").Member) => boolean} */
export const takes = (type, member) => member === "name" || fieldType(type).members.includes(member);

/** @param {Field} field */
export const isButton = (field) => takes(field.type, "option");

/** @type {(field: Field, all: Field[]) => Field[]} Any other field is a group by itself. */
export function groupOf(field, all) {
  if (!isButton(field)) return [field];
  return all.filter((other) => other.type === field.type && other.signer_id === field.signer_id && other.name === field.name);
}

/** @param {Field[]} all */
export function groupsIn(all) {
  const buttons = all.filter(isButton);
  return buttons.map((button) => groupOf(button, buttons)).filter(([first], i) => first === buttons[i]);
}

/** @type {(field: Field, all: Field[]) => boolean} The API can name a group's chosen option on any of its buttons. */
export function startsTicked(field, all) {
  return Boolean(field.checked || (field.option && groupOf(field, all).some(({ value }) => value === field.option)));
}

/**
 * @param {string} pattern The name of a text with a number in it.
 * @param {(string | undefined)[]} taken
 */
function firstFree(pattern, taken) {
  let number = 1;
  while (taken.includes(text(pattern, { number }))) number++;
  return text(pattern, { number });
}

/** @param {Field[]} group */
export const freeOption = (group) => firstFree("group-option", group.map(({ option }) => option));

/** @param {Field[]} all Returns what the first button of a new group starts with. */
export const newGroup = (all) => ({ name: firstFree("group-name", all.map(({ name }) => name)), option: freeOption([]) });

/**
 * Where one more button goes: as far from the last as that is from the one before, or else below it.
 * @param {Field[]} group
 */
export function nextPlace(group) {
  const [last, before] = [...group].reverse();
  if (before?.page !== last.page) return { page: last.page, x: last.x, y: last.y + last.height + 8 };
  return { page: last.page, x: 2 * last.x - before.x, y: 2 * last.y - before.y };
}
