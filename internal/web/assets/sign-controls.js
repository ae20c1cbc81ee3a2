// The control for each kind of entry that is typed or picked. The dialog and the page itself use the same ones.

import { data, one } from "./sign-dom.js";
import { refusalOf } from "./sign-fit.js";
import { decimalMark, readNumber } from "./sign-numbers.js";
import { printed } from "./sign-printed.js";

/** @import { Field } from "./sign-fields.js" */

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} ControlElement */
/** @typedef {{text: string, refusal?: undefined} | {text?: undefined, refusal: string}} Reading */

/**
 * @typedef {object} Control
 * @property {(field: Field) => ControlElement} make
 * @property {(typed: string, field: Field) => Reading} read Turns what is in the control into the link's form.
 * @property {(text: string) => string} [write] The reverse, where they differ.
 * @property {(field: Field) => boolean} [needsMinus] A phone's decimal keyboard can lack one.
 */

const messages = one("#text-dialog", HTMLElement);
const pageMark = decimalMark(document.documentElement.lang);
// A phone's keyboard has the mark of its own language, which need not be the page's.
const usualMarks = [pageMark, decimalMark(navigator.language)];

/**
 * @param {string} name
 * @param {(string | number)[]} values one for each "#"
 * @returns {Reading}
 */
function refuse(name, ...values) {
  return { refusal: data(messages, name).replace(/#/g, () => String(values.shift())) };
}

/** @param {Record<string, string | boolean>} properties */
function input(properties) {
  return Object.assign(document.createElement("input"), { autocomplete: "off", enterKeyHint: "next" }, properties);
}

/** @param {string} number */
function writeNumber(number) {
  return number.replace(".", pageMark);
}

/** @type {Partial<Record<Field["control"], Control>>} */
const controls = {
  text: {
    // Neither has a maxlength, which would cut pasted text without a word.
    make: ({ rule, type }) =>
      rule.singleLine
        ? input({ dir: "auto", autocomplete: type.shows === "name" ? "name" : "off" })
        : Object.assign(document.createElement("textarea"), { dir: "auto", rows: 3 }),
    read(typed, { rule }) {
      const length = [...typed.normalize()].length;
      return length > rule.maxLength ? refuse("tooMany", rule.maxLength, length) : { text: typed };
    },
  },
  select: {
    make({ rule }) {
      const select = document.createElement("select");
      select.append(new Option(data(messages, "noChoice"), ""), ...(rule.options ?? []).map((option) => new Option(option, option)));
      return select;
    },
    read: (text) => ({ text }),
  },
  decimal: {
    make: () => input({ dir: "ltr", inputMode: "decimal", spellcheck: false }),
    read(typed, { rule: { min, max } }) {
      const [text, other] = readNumber(typed, usualMarks);
      if (!text) return refuse("noNumber", writeNumber("1234.50"));
      // A fourth decimal place cannot be taken for thousands.
      if (other) return refuse("ambiguous", ...[text, other].map((number) => (number.includes(".") ? `${writeNumber(number)}0` : number)));
      if (min && Number(text) < Number(min)) return refuse("tooLow", writeNumber(min));
      if (max && Number(text) > Number(max)) return refuse("tooHigh", writeNumber(max));
      return { text };
    },
    write: writeNumber,
    needsMinus: ({ rule }) => !rule.min || Number(rule.min) < 0,
  },
  date: {
    make: () => input({ type: "date", min: "1000-01-01", max: "9999-12-31" }),
    read: (text) => (/^[1-9]\d{3}-/.test(text) ? { text } : refuse("noDate")),
  },
};

/**
 * Returns the control of a field that has one.
 * @param {Field} field
 */
export function controlOf(field) {
  return controls[field.control];
}

/** A field's control, wherever it stands. */
export class Editor {
  #control;

  /**
   * @param {Field} field
   * @param {Control} control
   */
  constructor(field, control) {
    this.#control = control;
    this.field = field;
    this.element = control.make(field);
    this.element.required = !field.optional;
  }

  /** Puts in what was typed so far, or else the field's entry. */
  load() {
    const value = this.field.draft || this.#written();
    if (this.element.value !== value) this.element.value = value;
  }

  /** What has been typed, unless it is the field's entry. */
  get draft() {
    return this.element.value.trim() === this.#written() ? "" : this.element.value;
  }

  /**
   * Returns the entry, which can be empty, or the rule that it breaks.
   * @returns {Reading}
   */
  read() {
    if (this.element.validity.badInput) return refuse("noDate"); // only a date can be half there
    const typed = this.element.value.trim();
    if (!typed) return { text: "" };
    const reading = this.draft ? this.#control.read(typed, this.field) : { text: this.field.mark?.text ?? "" };
    const tight = reading.text && refusalOf(printed(this.field, reading.text), this.field.group);
    return tight ? { refusal: tight } : reading;
  }

  /** The rule that is broken in a way that typing on cannot mend, or "". A number or date is wrong until it is complete. */
  get earlyRefusal() {
    return (this.field.control === "text" && this.read().refusal) || "";
  }

  #written() {
    const text = this.field.mark?.text ?? "";
    return this.#control.write?.(text) ?? text;
  }
}
