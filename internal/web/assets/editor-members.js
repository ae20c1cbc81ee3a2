// The entries for the members that a field's type takes. They are saved as typed, and the server checks them on sending.

import { byId, find } from "./editor-dom.js";
import { changed, changeFields, draft } from "./editor-draft.js";
import { groupOf, startsTicked, takes } from "./editor-groups.js";
import { fieldType } from "./field-types.js";
import { decimalMark, readNumber } from "./sign-numbers.js";

/** @typedef {import("./editor-draft.js").Field} Field */
/** @typedef {import("./field-types.js").Member} Member */
/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Entry */

/**
 * How a member is shown in an entry, and read from it.
 * @typedef {{show: (value: any) => string, read: (typed: string) => unknown}} Notation
 */

const mark = decimalMark(document.documentElement.lang);

/** @type {Record<string, Notation>} By an entry's data-notation. */
const notations = {
  plain: { show: (text = "") => text, read: (typed) => typed || undefined },
  whole: { show: (count = "") => String(count), read: (typed) => Math.trunc(Math.min(Math.max(Number(typed), -1), 1e9)) || undefined },
  lines: {
    show: (lines = []) => lines.join("\n"),
    read: (typed) => (typed.trim() ? typed.split("\n").filter((line) => line.trim()) : undefined),
  },
  decimal: { show: (number = "") => number.replace(".", mark), read: (typed) => readNumber(typed, [mark])[0] ?? (typed || undefined) },
};

const entries = /** @type {Entry[]} */ ([...byId("details").querySelectorAll("[data-member]")]);
const ticked = find("#field-ticked", HTMLInputElement);
const readOnly = find("#field-read-only", HTMLInputElement);
const list = find("#field-value-select", HTMLSelectElement);

/** @param {Entry} entry */
const memberOf = (entry) => /** @type {Member} */ (entry.dataset.member);

/** @param {Entry} entry */
const notationOf = (entry) => notations[entry.dataset.notation ?? "plain"];

/** @param {Entry} entry */
const isTick = (entry) => entry.type === "checkbox";

/** @type {(entry: Entry, field: Field) => boolean} An entry can be for some controls only. */
function isFor(entry, { type }) {
  return takes(type, memberOf(entry)) && (entry.dataset.controls?.split(" ").includes(fieldType(type).control ?? "") ?? true);
}

/** @type {(field: Field, member: string) => Entry | undefined} */
export const entryFor = (field, member) => entries.find((entry) => memberOf(entry) === member && isFor(entry, field));

/** @param {Field} field A value that is no longer among the options stays in sight, to be refused on sending. */
function offerOptions({ options = [], value = "" }) {
  const all = [...new Set(["", ...options.map((option) => option.trim().replace(/\s+/g, " ")), value])];
  list.length = all.length;
  for (const [i, option] of all.entries()) Object.assign(list.options[i], { value: option, text: option });
}

/** The field that the entries show. @type {Field | undefined} */
let shown;

/** Makes the next drawing replace even what is being typed. */
export function forgetTyping() {
  shown = undefined;
}

/** @param {Field} field */
export function drawMembers(field) {
  if (isFor(list, field)) offerOptions(field);
  for (const entry of entries) {
    const isOffered = isFor(entry, field);
    entry.closest("label")?.toggleAttribute("hidden", !isOffered);
    entry.setAttribute("aria-invalid", String(draft.mistakes.get(field.id)?.member === memberOf(entry)));
    const isBeingTyped = entry === document.activeElement && field === shown && entry !== list;
    if (isOffered && !isTick(entry) && !isBeingTyped) entry.value = notationOf(entry).show(field[memberOf(entry)]);
  }
  ticked.checked = startsTicked(field, draft.fields);
  readOnly.checked = groupOf(field, draft.fields).some(({ read_only }) => read_only);
  shown = field;
}

/** @type {(field: Field, on: boolean) => void} Of a group, at most one button starts chosen. */
function tick(field, on) {
  for (const button of groupOf(field, draft.fields)) Object.assign(button, { value: undefined, checked: undefined });
  changeFields([field], { checked: on || undefined });
}

/** The group whose name is being typed. On the way, that can be another group's name. @type {Field[] | undefined} */
let renamed;

/** @type {(entry: Entry, field: Field) => void} */
function read(entry, field) {
  const [member, group] = [memberOf(entry), groupOf(field, draft.fields)];
  if (entry === ticked) return tick(field, ticked.checked);
  if (entry === readOnly) return changeFields(group, { read_only: readOnly.checked || undefined });
  const change = { [member]: notationOf(entry).read(entry.value) };
  if (member === "name") {
    renamed = renamed?.includes(field) ? renamed : group;
    return changeFields(renamed, change);
  }
  // The group's value may name this button by the option that it is about to lose.
  if (member === "option" && startsTicked(field, draft.fields)) tick(field, true);
  changeFields([field], change);
}

export function startMembers() {
  for (const entry of entries) {
    entry.addEventListener("input", () => draft.selected && read(entry, draft.selected));
    entry.addEventListener("blur", () => {
      renamed = undefined;
      // Shows how a number was understood.
      if (entry.dataset.notation === "decimal") changed("view");
    });
  }
}
