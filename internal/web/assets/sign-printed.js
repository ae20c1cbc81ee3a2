// Entries as the seal prints them, where that is not how the link takes them.

import { data, root } from "./sign-dom.js";

/** @import { Field } from "./sign-fields.js" */

/**
 * Writes a date in the document's format, which comes in the notation of Go's package time.
 * @param {string} iso
 */
function printedDate(iso) {
  const [year, month, day] = iso.split("-");
  const name = (/** @type {string} */ list) => data(root, list).split(", ")[Number(month) - 1];
  /** @type {Record<string, string>} */
  const parts = { 2006: year, "01": month, "02": day, 1: String(Number(month)), 2: String(Number(day)), January: name("months"), Jan: name("shortMonths") };
  return data(root, "dateLayout").replace(/2006|01|02|1|2|January|Jan/g, (part) => parts[part]);
}

/**
 * @param {Field} field
 * @param {string} text
 */
export function printed(field, text) {
  return field.type.look === "date" && /^\d{4}-\d\d-\d\d$/.test(text) ? printedDate(text) : text;
}
