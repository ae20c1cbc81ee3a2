// Draws the fields on the pages, and turns places on the screen into places on a page.

import { announce, byId, copyOf, find, show, text } from "./editor-dom.js";
import { changes, clamp, draft, nameOf, numberOf, start } from "./editor-draft.js";
import { paint } from "./editor-signers.js";
import { fieldType } from "./field-types.js";

/** @typedef {import("./editor-draft.js").Field} Field */

const sheets = start.pages.map((_, i) => byId(`sheet-${i + 1}`));

/** @type {Map<Field, HTMLElement>} */
const boxes = new Map();

/** @param {EventTarget | null} target */
export function fieldAt(target) {
  const box = target instanceof Element && target.closest(".box");
  return draft.fields.find((field) => boxes.get(field) === box);
}

/**
 * Returns the place on a page that is at a point of the window. It can lie outside the page.
 * @param {{clientX: number, clientY: number}} point
 * @param {number} [page] The nearest if not given.
 */
export function placeAt({ clientX, clientY }, page = pageAt(clientY)) {
  const shown = sheets[page - 1].getBoundingClientRect();
  const size = start.pages[page - 1];
  return { page, x: ((clientX - shown.left) / shown.width) * size.width, y: ((clientY - shown.top) / shown.height) * size.height };
}

/** @param {number} clientY */
function pageAt(clientY) {
  return sheets.findIndex((sheet) => sheet.getBoundingClientRect().bottom >= clientY) + 1 || sheets.length;
}

/** Returns the middle of what can be seen of the pages. The tools lie over them, or beside them. */
export function placeInView() {
  const tools = byId("tools").getBoundingClientRect();
  const covered = tools.right > sheets[0].getBoundingClientRect().left ? tools.bottom : 0;
  const clientY = (covered + innerHeight) / 2;
  const { page, y } = placeAt({ clientX: 0, clientY });
  const size = start.pages[page - 1];
  return { page, x: size.width / 2, y: clamp(y, size.height * 0.1, size.height * 0.9) };
}

/** @param {Field} field */
const captionOf = (field) => field.label.trim() || text(field.type);

/** @param {Field} field */
function describePlace({ page, x, y, width, height }) {
  return text("place", { page, x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) });
}

/** @param {Field} field */
export function focusField(field) {
  boxes.get(field)?.focus({ preventScroll: true });
}

/** @param {Field} field Scrolled into view, with its place read out. */
export function revealField(field) {
  boxes.get(field)?.scrollIntoView({ block: "nearest" });
  announce(describePlace(field));
}

/** @type {(part: number, whole: number) => string} */
const percent = (part, whole) => `${(100 * part) / whole}%`;

function newBox() {
  const box = copyOf("box-template");
  // Despite touch-action, Chromium takes a quick drag for a fling, and spends the next tap on stopping it.
  box.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  return box;
}

/** @param {Field} field */
function drawBox(field) {
  const box = boxes.get(field) ?? newBox();
  boxes.set(field, box);
  const sheet = sheets[field.page - 1];
  if (box.parentNode !== sheet) sheet.append(box);
  const size = start.pages[field.page - 1];
  box.style.left = percent(field.x, size.width);
  box.style.top = percent(field.y, size.height);
  box.style.width = percent(field.width, size.width);
  box.style.height = percent(field.height, size.height);
  box.dataset.look = fieldType(field.type).look;
  box.classList.toggle("selected", field === draft.selected);
  paint(box, field.signer_id);
  const caption = `${numberOf(field.signer_id)} · ${captionOf(field)}`;
  show(find(".caption", HTMLElement, box), box.dataset.look === "square" ? String(numberOf(field.signer_id)) : caption);
  box.setAttribute("aria-label", `${text("box", { caption, signer: nameOf(field.signer_id) })}. ${describePlace(field)}`);
}

function draw() {
  for (const [field, box] of boxes) {
    if (draft.fields.includes(field)) continue;
    boxes.delete(field);
    box.remove();
  }
  draft.fields.forEach(drawBox);
  byId("sheets").classList.toggle("aiming", draft.aim !== "");
}

export function startSheets() {
  sheets.forEach((sheet, i) => (sheet.style.aspectRatio = `${start.pages[i].width} / ${start.pages[i].height}`));
  changes.addEventListener("view", draw);
}
