// Draws the fields on the pages, and turns places on the screen into places on a page.

import { announce, byId, copyOf, find, show, text } from "./editor-dom.js";
import { changes, clamp, draft, nameOf, numberOf, start } from "./editor-draft.js";
import { groupOf, groupsIn, isButton, startsTicked } from "./editor-groups.js";
import { paint } from "./editor-signers.js";
import { fieldType } from "./field-types.js";
import { decimalMark } from "./sign-numbers.js";
import { keepSharp } from "./tiles.js";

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
const captionOf = (field) => field.label.trim() || field.name?.trim() || text(field.type);

/** @param {Field} field What it starts with, as its box shows it. */
function shownValue(field) {
  const { input, control } = fieldType(field.type);
  if (input === "tick") return startsTicked(field, draft.fields) ? (isButton(field) ? "●" : "✓") : "";
  return (control === "decimal" ? field.value?.replace(".", decimalMark(document.documentElement.lang)) : field.value) ?? "";
}

/** @param {string} version The pages look different while a form's own values are left to its fields. */
export function showPictures(version) {
  for (const picture of sheets.map((sheet) => find("img", HTMLImageElement, sheet))) {
    if (picture.src.endsWith(`&v=${version}`)) continue;
    for (const source of /** @type {const} */ (["srcset", "src"])) picture[source] = picture[source].replace(/&v=\S*/g, `&v=${version}`);
  }
}

/** @param {Field} field */
function describePlace({ page, x, y, width, height }) {
  return text("place", { page, x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) });
}

/** @param {Field} field */
export function focusField(field) {
  boxes.get(field)?.focus({ preventScroll: true });
}

/** Tells the styles how much of the window the two bars cover, so that a field is never scrolled to behind one. */
export function measureBars() {
  for (const bar of ["tools", "inspector"]) byId("editor").style.setProperty(`--${bar}-height`, `${byId(bar).offsetHeight}px`);
}

/** @param {Field} field Scrolled into view, with its place read out. */
export function revealField(field) {
  measureBars(); // its panel may have opened in this very moment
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

/** @type {(element: HTMLElement, box: import("./editor-draft.js").Box) => void} */
function put(element, { page, x, y, width, height }) {
  if (element.parentNode !== sheets[page - 1]) sheets[page - 1].append(element);
  const size = start.pages[page - 1];
  Object.assign(element.style, {
    left: percent(x, size.width), top: percent(y, size.height), width: percent(width, size.width), height: percent(height, size.height),
  });
}

/** What each box was last drawn from, so that dragging one does not draw hundreds. @type {WeakMap<HTMLElement, string>} */
const drawnFrom = new WeakMap();

/** @param {Field} field */
function drawBox(field) {
  const box = boxes.get(field) ?? newBox();
  boxes.set(field, box);
  const mistake = draft.mistakes.get(field.id)?.message;
  const state = JSON.stringify([field, shownValue(field), field === draft.selected, mistake, numberOf(field.signer_id), nameOf(field.signer_id)]);
  if (drawnFrom.get(box) === state) return;
  drawnFrom.set(box, state);
  put(box, field);
  box.classList.toggle("wrong", Boolean(mistake));
  box.dataset.look = fieldType(field.type).look;
  box.classList.toggle("filled", shownValue(field) !== "");
  box.classList.toggle("selected", field === draft.selected);
  paint(box, field.signer_id);
  const caption = `${numberOf(field.signer_id)} · ${captionOf(field)}`;
  const isSmall = fieldType(field.type).input === "tick";
  box.classList.toggle("tick", isSmall);
  show(find(".caption", HTMLElement, box), shownValue(field) || (isSmall ? String(numberOf(field.signer_id)) : caption));
  box.title = [caption, field.option, shownValue(field)].filter(Boolean).join(" · ");
  const words = [text("box", { caption: box.title, signer: nameOf(field.signer_id) }), describePlace(field), mistake];
  box.setAttribute("aria-label", words.filter(Boolean).join(". "));
}

/** Draws a frame around each group's buttons on each page. */
function drawGroups() {
  for (const frame of byId("sheets").querySelectorAll(".group")) frame.remove();
  const chosen = draft.selected && groupOf(draft.selected, draft.fields)[0];
  for (const group of groupsIn(draft.fields)) {
    for (const page of new Set(group.map((button) => button.page))) {
      const here = group.filter((button) => button.page === page);
      const [x, y] = [Math.min(...here.map((b) => b.x)), Math.min(...here.map((b) => b.y))];
      const frame = Object.assign(document.createElement("div"), { className: group[0] === chosen ? "group chosen" : "group" });
      paint(frame, group[0].signer_id);
      put(frame, { page, x, y, width: Math.max(...here.map((b) => b.x + b.width)) - x, height: Math.max(...here.map((b) => b.y + b.height)) - y });
    }
  }
}

function draw() {
  for (const [field, box] of boxes) {
    if (draft.fields.includes(field)) continue;
    boxes.delete(field);
    box.remove();
  }
  draft.fields.forEach(drawBox);
  drawGroups();
  byId("sheets").classList.toggle("aiming", draft.aim !== "");
}

export function startSheets() {
  for (const [i, sheet] of sheets.entries()) sheet.style.aspectRatio = `${start.pages[i].width} / ${start.pages[i].height}`;
  changes.addEventListener("view", draw);
  keepSharp(sheets);
}
