// The values for the variables in Word files. The server checks them.

import { byId, copyOf, find, show, text } from "./editor-dom.js";

const panel = find("#variables", HTMLDetailsElement);
const list = byId("variable-list");

/** @param {Element} row */
const nameOf = (row) => find("input", HTMLInputElement, row);

/** @param {Element} row */
const valueBox = (row) => find("textarea", HTMLTextAreaElement, row);

const usedRows = () => [...list.children].filter((row) => nameOf(row).value.trim() || valueBox(row).value.trim());

/** Whether the sender has turned to the variables, and may not be through with them. */
export const wantsVariables = () => panel.open || usedRows().length > 0;

export const readVariables = () => Object.fromEntries(usedRows().map((row) => [nameOf(row).value.trim(), valueBox(row).value]));

/** @type {(row: Element, message: string) => void} */
const mark = (row, message) => show(find(".mistake", HTMLElement, row), message);

/**
 * @param {Element | undefined} row
 * @param {string} message
 * @returns {boolean} Whether there is such a row.
 */
function refuse(row, message) {
  if (!row) return false;
  panel.open = true;
  mark(row, message);
  nameOf(row).focus();
  return true;
}

/** Marks a name that is given twice, of which the server would get only one. Reports whether there is one. */
export function markRepeatedName() {
  const rows = usedRows();
  const names = rows.map((row) => nameOf(row).value.trim());
  const repeated = rows.find((_, i) => names.indexOf(names[i]) < i);
  return refuse(repeated, text("same-variable"));
}

/**
 * @param {import("./editor-call.js").Fault[]} faults
 * @returns {boolean} Whether one was about a variable.
 */
export function markVariables(faults) {
  return faults.some(({ loc, msg }) => loc?.at(-2) === "variables" && refuse(usedRows().find((row) => nameOf(row).value.trim() === loc.at(-1)), msg));
}

/** @param {{name: string, value: string}} variable */
function addRow({ name, value }) {
  const row = copyOf("variable-template");
  nameOf(row).value = name;
  valueBox(row).value = value;
  row.addEventListener("input", () => mark(row, ""));
  find("button", HTMLButtonElement, row).addEventListener("click", () => {
    row.remove();
    byId("add-variable").focus();
  });
  list.append(row);
  return row;
}

export function startVariables() {
  /** @type {{name: string, value: string}[]} */
  const offered = JSON.parse(panel.dataset.offered ?? "");
  (offered.length > 0 ? offered : [{ name: "", value: "" }]).forEach(addRow);
  panel.open = offered.length > 0;
  byId("add-variable").addEventListener("click", () => nameOf(addRow({ name: "", value: "" })).focus());
}
