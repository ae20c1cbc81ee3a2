// The fields on the pages, and what shows in them.

import { fieldType } from "./field-types.js";
import { all, data, numbers, one, setVariables } from "./sign-dom.js";
import { markOf } from "./sign-entries.js";
import { fit, refusalOf } from "./sign-fit.js";

/** @import { Mark } from "./sign-entries.js" */

const legiblePixels = 9;
const shortName = 40;

export class Field {
  /** Why the service refused what was in the field. */
  refusal = "";
  /** Whether the signer has been at this field. An optional one is then done, even if it is empty. */
  passed = false;
  /** @type {Mark | undefined} */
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
    this.name = data(element, "name");
    this.optional = "optional" in element.dataset;
    this.width = w;
    this.height = h;
    const [smallest, largest, largestLine, spareWidth, spareHeight] = numbers(element, "room");
    this.room = { type: this.type, width: w, height: h, smallest, largest, largestLine, spareWidth, spareHeight };
    this.show(undefined);
  }

  get filled() {
    return markOf(this.id) !== undefined;
  }

  /** Whether the bar has yet to lead to this field. */
  get open() {
    return !this.filled && !(this.optional && this.passed);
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
    return !mark.text || !refusalOf(mark.text, [this]);
  }

  refresh() {
    this.element.classList.toggle("filled", this.filled);
    this.element.classList.toggle("refused", this.refusal !== "");
    if (markOf(this.id) !== this.#shown) this.show(markOf(this.id));
  }

  /** @param {Mark | undefined} mark */
  show(mark) {
    this.#shown = mark;
    if (this.type.input === "tick") {
      this.element.setAttribute("aria-checked", String(mark !== undefined));
    } else if (mark?.image_png) {
      this.box.replaceChildren(Object.assign(new Image(), { src: mark.image_png, alt: "" }));
    } else if (mark?.text) {
      this.box.replaceChildren(this.#entry(mark.text));
    } else {
      this.box.replaceChildren(Object.assign(document.createElement("bdi"), { className: "name", textContent: this.name }));
    }
  }

  /** @param {string} text */
  #entry(text) {
    const { size, paragraphs } = fit(text, this.room);
    const entry = Object.assign(document.createElement("span"), { className: "entry" });
    setVariables(entry, { size });
    entry.style.setProperty("--face", `var(--face-${this.type.look})`);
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

  /** Scrolls the field to the middle of the screen. A long way is jumped, so that the pages between are not loaded. */
  reveal() {
    const near = Math.abs(this.element.getBoundingClientRect().top) < 3 * innerHeight;
    const glide = near && matchMedia("(prefers-reduced-motion: no-preference)").matches;
    this.element.scrollIntoView({ block: "center", inline: "center", behavior: glide ? "smooth" : "instant" });
  }
}

/** The fields that the signer fills, in reading order. */
export const fields = all("button.spot").map((element) => new Field(element));

const dates = all("span.spot").map((element) => new Field(element)).filter(({ type }) => type.shows === "today");

/** Shows today in the date fields. The service writes the day of signing, so a page left open must keep up. */
export function showToday() {
  const now = new Date();
  const today = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().split("T")[0];
  for (const date of dates) date.show({ text: today });
}

// Text that was measured before its typeface arrived has the wrong size.
document.fonts.addEventListener("loadingdone", () => {
  for (const field of fields) field.show(markOf(field.id));
});
