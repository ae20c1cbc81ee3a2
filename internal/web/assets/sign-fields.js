// The fields on the pages, and what shows in them.

import { fieldType } from "./field-types.js";
import { all, data, numbers, one, root, setVariables } from "./sign-dom.js";
import { draftOf, markOf } from "./sign-entries.js";
import { faceOf, fit, refusalOf } from "./sign-fit.js";
import { inkShift } from "./sign-handwriting.js";
import { printed } from "./sign-printed.js";

/** @import { Mark } from "./sign-entries.js" */
/** @import { FormBox } from "./sign-fit.js" */

/**
 * What the sender has set for one field. See rule in web/sign/spot.go.
 * @typedef {{maxLength: number, options?: string[], min?: string, max?: string, singleLine?: boolean, form?: FormBox}} Rule
 */

/** Whether the pages are large enough to type in. */
export const wide = matchMedia("(min-width: 48rem) and (min-height: 30rem)");

const legiblePixels = 9;
const shortName = 40;

export class Field {
  /** The rule that the field breaks, or why the service refused what was in it. */
  refusal = "";
  /** Whether the signer has been at this field. An optional one is then done, even if it is empty. */
  passed = false;
  /**
   * The fields that are asked as one, in reading order: those of one name, or a group's radio buttons.
   * @type {Field[]}
   */
  group = [this];
  /** @type {Mark | string | undefined} */
  #shown;

  /** @param {HTMLElement} element */
  constructor(element) {
    const [x, y, w, h] = numbers(element, "box");
    setVariables(element, { x, y, w, h });
    this.element = element;
    this.box = one(".box", HTMLElement, element);
    this.id = data(element, "id");
    this.kind = data(element, "kind");
    this.type = fieldType(this.kind);
    this.control = this.type.control ?? (this.type.input === "file" ? "file" : "handwriting");
    /** @type {Rule} */
    this.rule = JSON.parse(data(element, "rule"));
    /** @type {Mark | undefined} */
    this.start = "start" in element.dataset ? JSON.parse(data(element, "start")) : undefined;
    this.name = data(element, "name");
    this.optional = "optional" in element.dataset;
    this.width = w;
    this.height = h;
    const [smallest, largest, largestLine, spareWidth, spareHeight] = numbers(element, "room");
    const { form } = this.rule;
    if (form) setVariables(element, { inset: (w - spareWidth) / 2 });
    if (form?.align) element.style.setProperty("--align", form.align);
    this.room = { type: this.type, width: w, height: h, smallest, largest, largestLine, spareWidth, spareHeight, form };
    this.show(undefined);
  }

  get mark() {
    return markOf(this.id);
  }

  get draft() {
    return draftOf(this.id);
  }

  get filled() {
    return this.mark !== undefined;
  }

  /** Whether the field or, for a radio button, another of its group has an entry. */
  get answered() {
    return this.group.some((field) => field.filled);
  }

  /** Whether this is where its group is asked. */
  get leads() {
    return this.group[0] === this;
  }

  /** Text that stands in the page, and is no entry yet. */
  get unfinished() {
    return wide.matches ? this.draft : "";
  }

  /** Whether the bar has yet to lead to this field. */
  get open() {
    if (!this.leads) return false;
    if (this.group.some((field) => field.refusal || field.unfinished)) return true;
    return !this.answered && !(this.optional && this.passed);
  }

  /** Whether all of the name can be read in the box. */
  get showsName() {
    const name = this.box.querySelector(".name");
    if (!name || !this.element.classList.contains("on-blank")) return false;
    return name.scrollWidth <= name.clientWidth && parseFloat(getComputedStyle(name).fontSize) >= legiblePixels;
  }

  /**
   * Whether a mark that was made for another field can be repeated in this one.
   * @param {Mark} mark
   */
  takes(mark) {
    return !mark.text || !refusalOf(mark.text, [this], mark.font);
  }

  refresh() {
    this.element.classList.toggle("filled", this.filled || this.unfinished !== "");
    this.element.classList.toggle("answered", this.answered);
    this.element.classList.toggle("refused", this.refusal !== "");
    if ((this.unfinished || this.mark) !== this.#shown) this.show(this.unfinished || this.mark);
    const radio = this.control === "radio" && this.element.querySelector("input");
    if (radio) radio.checked = this.filled;
  }

  /** @param {Mark | string | undefined} shown a mark, or unfinished text */
  show(shown) {
    this.#shown = shown;
    /** @type {Mark | undefined} */
    const mark = typeof shown === "string" ? { text: shown } : shown;
    if (this.type.input === "tick") {
      if (this.element.role === "checkbox") this.element.ariaChecked = String(mark !== undefined);
    } else if (mark?.image_png) {
      this.box.replaceChildren(Object.assign(new Image(), { src: mark.image_png, alt: "" }));
    } else if (mark?.text) {
      this.box.replaceChildren(this.#entry(printed(this, mark.text), mark.font));
    } else if (this.id) {
      this.box.replaceChildren(Object.assign(document.createElement("bdi"), { className: "name", textContent: this.name }));
    }
  }

  redraw() {
    this.show(this.#shown);
  }

  /**
   * @param {string} text
   * @param {string} [font]
   */
  #entry(text, font) {
    const { size, paragraphs } = fit(text, this.room, font);
    const entry = Object.assign(document.createElement("span"), { className: this.rule.form?.comb ? "entry comb" : "entry" });
    setVariables(entry, { size, cells: this.rule.form?.comb ?? 0 });
    entry.style.setProperty("--face", faceOf(text, this.type.look, font));
    if (this.type.look === "script") entry.style.translate = inkShift(text, font);
    entry.append(...paragraphs.map((lines) => Object.assign(document.createElement("span"), { dir: "auto", textContent: lines.join("\n") })));
    return entry;
  }

  /**
   * Writes the name as a dialog's title.
   * @param {HTMLElement} title
   */
  entitle(title) {
    title.textContent = this.name;
    title.classList.toggle("long", this.name.length > shortName);
  }

  /** Gives the focus to the field's control, which in a radio group is the chosen button. */
  focus() {
    const { element } = (this.control === "radio" && this.group.find((field) => field.filled)) || this;
    const controls = [...all("button, input, select, textarea", element), element];
    controls.find((control) => control.offsetParent)?.focus({ preventScroll: true });
  }

  /** Scrolls the field to the middle of the screen. A long way is jumped, so that the pages between are not loaded. */
  reveal() {
    const near = Math.abs(this.element.getBoundingClientRect().top) < 3 * innerHeight;
    const glide = near && matchMedia("(prefers-reduced-motion: no-preference)").matches;
    this.element.scrollIntoView({ block: "center", inline: "center", behavior: glide ? "smooth" : "instant" });
  }
}

/** The fields that the signer fills, in reading order. */
export const fields = all(".spot[data-id]").map((element) => new Field(element));

/** @type {Map<string, Field[]>} */
const groups = new Map();
for (const field of fields) {
  const key = data(field.element, "group");
  field.group = groups.get(key) ?? [];
  field.group.push(field);
  groups.set(key, field.group);
}

/** The fields that Paraph fills. */
const fixed = all(".spot:not([data-id])").map((element) => new Field(element));
for (const field of fixed) field.show(field.start);

/** Shows today in the date fields. The service writes the day of signing, so a page left open must keep up. */
export function showToday() {
  const now = new Date();
  const today = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().split("T")[0];
  for (const field of fixed) {
    if (field.type.shows === "today") field.show({ text: today });
  }
}

/** Keeps the name that the signer has entered, from which their typed signature starts. */
export function noteName() {
  const asked = fields.find(({ type }) => type.shows === "name");
  if (asked) root.dataset.name = asked.mark?.text ?? "";
}

// Text that was measured before its typeface arrived has the wrong size.
document.fonts.addEventListener("loadingdone", () => {
  for (const field of [...fields, ...fixed]) field.redraw();
});
