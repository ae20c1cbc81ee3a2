// What the signing page and the editor know of each field type. A test holds it to the server's table, in document/fieldtypes.go,
// and reads it as JSON without the quotes around names: keep the rows plain data.

/** @typedef {"name" | "value" | "read_only" | "max_length" | "options" | "option" | "min" | "max"} Member */

/**
 * @typedef {object} FieldType
 * @property {"none" | "handwriting" | "text" | "tick" | "file"} input What the signer enters, and the link takes.
 * @property {"text" | "select" | "decimal" | "date" | "checkbox" | "radio"} [control] What the page offers for text or a tick.
 * @property {"script" | "text" | "date" | "square" | "circle"} look How the mark is drawn. The style sheets select by it.
 * @property {Member[]} members What a field takes beside a name.
 * @property {Member[]} [needs] What it cannot do without.
 * @property {boolean} canBeOptional
 * @property {boolean} repeats Whether a field without an entry takes the signer's first entry of its type.
 * @property {{width: number, height: number}} size Of a field that is added in the editor, in points.
 * @property {"name" | "initials"} [suggests] What typed handwriting starts with.
 * @property {"today" | "name" | "email"} [shows] What stands in a field without input until Paraph fills it.
 * @property {boolean} [asksIfUnknown] Whether the field takes text where Paraph has nothing to show.
 */

/** @type {Record<string, FieldType>} */
const fieldTypes = {
  signature: { input: "handwriting", look: "script", members: [], canBeOptional: false, repeats: true, size: { width: 180, height: 50 }, suggests: "name" },
  initials: { input: "handwriting", look: "script", members: [], canBeOptional: false, repeats: true, size: { width: 70, height: 40 }, suggests: "initials" },
  date: { input: "none", look: "date", members: [], canBeOptional: false, repeats: false, size: { width: 100, height: 26 }, shows: "today" },
  custom_text: { input: "text", control: "text", look: "text", members: ["value", "read_only", "max_length"], canBeOptional: true, repeats: false, size: { width: 180, height: 26 } },
  checkbox: { input: "tick", control: "checkbox", look: "square", members: ["value", "read_only"], canBeOptional: true, repeats: false, size: { width: 16, height: 16 } },
  signer_name: { input: "none", control: "text", look: "text", members: [], canBeOptional: false, repeats: false, size: { width: 180, height: 26 }, shows: "name", asksIfUnknown: true },
  signer_email: { input: "none", look: "text", members: [], canBeOptional: false, repeats: false, size: { width: 180, height: 26 }, shows: "email" },
  radio: { input: "tick", control: "radio", look: "circle", members: ["value", "read_only", "option"], needs: ["name", "option"], canBeOptional: true, repeats: false, size: { width: 16, height: 16 } },
  date_input: { input: "text", control: "date", look: "date", members: ["value", "read_only"], canBeOptional: true, repeats: false, size: { width: 110, height: 26 } },
  attachment: { input: "file", look: "text", members: [], canBeOptional: true, repeats: false, size: { width: 180, height: 26 } },
  choice: { input: "text", control: "select", look: "text", members: ["value", "read_only", "options"], needs: ["options"], canBeOptional: true, repeats: false, size: { width: 180, height: 26 } },
  number: { input: "text", control: "decimal", look: "text", members: ["value", "read_only", "min", "max"], canBeOptional: true, repeats: false, size: { width: 110, height: 26 } },
};

/** @param {string} name */
export function fieldType(name) {
  if (!Object.hasOwn(fieldTypes, name)) throw new Error(`unknown field type "${name}"`);
  return fieldTypes[name];
}
