// The tools above the pages: zoom, and the page number.

import { numbers, one, setVariables } from "./sign-dom.js";
import { loadNear, sheets } from "./sign-pages.js";

const viewer = one("#viewer", HTMLElement);
const pile = one("#sheets", HTMLElement);
const tools = one(".viewer-tools", HTMLElement);
const bar = one(".guide", HTMLElement);
const zoomIn = one("#zoom-in", HTMLElement);
const zoomOut = one("#zoom-out", HTMLElement);
const pageNumber = one("#page-number", HTMLInputElement);

const levels = [1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96];
const leastLimit = 3;
// With this many pixels for a point, print of 6 points is as large as the page's own words.
const readablePixels = 2.5;
// Firefox lays out nothing that is much taller.
const tallestPixels = 16_000_000;
let level = 0;

/** @param {Element} element */
function heightOnScreen(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return Math.round(Math.min(bottom, bar.getBoundingClientRect().top) - Math.max(top, tools.getBoundingClientRect().bottom, 0));
}

/** Returns the index of the page that the signer is at: that of their field, the last at the very end, or the one that shows most. */
export function pageInView() {
  const field = document.querySelector(".spot.current");
  if (field && heightOnScreen(field) > 0) return sheets.findIndex((sheet) => sheet.contains(field));
  if (scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 2) return sheets.length - 1;
  let most = firstOnScreen();
  for (let i = most + 1; i < sheets.length && heightOnScreen(sheets[i]) > 0; i++) {
    if (heightOnScreen(sheets[i]) > heightOnScreen(sheets[most]) + 1) most = i;
  }
  return most;
}

function firstOnScreen() {
  let [first, last] = [0, sheets.length - 1];
  while (first < last) {
    const middle = Math.floor((first + last) / 2);
    if (sheets[middle].getBoundingClientRect().bottom < 0) first = middle + 1;
    else last = middle;
  }
  return first;
}

/** Returns the highest level: one at which the smallest print of the widest page can be read. */
function highestLevel() {
  const sizes = sheets.map((sheet) => numbers(sheet, "size"));
  const readable = (Math.max(...sizes.map(([width]) => width)) * readablePixels) / viewer.clientWidth;
  const possible = tallestPixels / sizes.reduce((sum, [width, height]) => sum + (viewer.clientWidth * height) / width, 0);
  return Math.max(levels.indexOf(leastLimit), Math.min(levels.filter((zoom) => zoom < readable).length, levels.filter((zoom) => zoom <= possible).length - 1));
}

/**
 * Zooms, and keeps the line that was being read where it is. Once the pages were moved sideways, it keeps the middle of the screen.
 * @param {number} steps
 */
function zoom(steps) {
  level = Math.max(0, Math.min(Math.max(level, highestLevel()), level + steps));
  const sheet = sheets[pageInView()];
  const before = sheet.getBoundingClientRect();
  const [x, y] = viewer.scrollLeft > 0 ? [viewer.clientWidth / 2, innerHeight / 2] : [0, 0];
  const line = Math.max(before.top, Math.min(y, before.bottom));
  const across = (viewer.scrollLeft + x) / viewer.scrollWidth;
  setVariables(pile, { zoom: levels[level] });
  viewer.classList.toggle("zoomed", level > 0);
  const after = sheet.getBoundingClientRect();
  scrollBy(0, after.top + ((line - before.top) * after.height) / before.height - line);
  viewer.scrollLeft = across * viewer.scrollWidth - x;
  showLimits();
  loadNear();
}

function showLimits() {
  zoomOut.setAttribute("aria-disabled", String(level === 0));
  zoomIn.setAttribute("aria-disabled", String(level >= highestLevel()));
}

/**
 * Lets a mouse drag zoomed pages by their blank paper, since their scroll bar is below the last one.
 * @param {PointerEvent} press
 */
function drag(press) {
  const onPaper = press.target instanceof Element && press.target.matches(".sheet > img, .page-text, .page-text > p");
  if (level === 0 || press.pointerType !== "mouse" || press.button !== 0 || !onPaper) return;
  const held = new AbortController();
  let last = press;
  viewer.setPointerCapture(press.pointerId);
  viewer.addEventListener("pointermove", (move) => {
    viewer.scrollBy(last.clientX - move.clientX, 0);
    scrollBy(0, last.clientY - move.clientY);
    last = move;
  }, held);
  viewer.addEventListener("lostpointercapture", () => held.abort(), held);
}

function showPageNumber() {
  if (document.activeElement !== pageNumber) pageNumber.valueAsNumber = pageInView() + 1;
}

function goToPage() {
  const wanted = Math.round(pageNumber.valueAsNumber) || 1;
  pageNumber.valueAsNumber = Math.max(1, Math.min(sheets.length, wanted));
  sheets[pageNumber.valueAsNumber - 1].scrollIntoView();
}

export function offerTools() {
  showLimits();
  zoomIn.addEventListener("click", () => zoom(1));
  zoomOut.addEventListener("click", () => zoom(-1));
  addEventListener("resize", showLimits);
  viewer.addEventListener("pointerdown", drag);
  pageNumber.addEventListener("focus", () => pageNumber.select());
  pageNumber.addEventListener("change", goToPage);
  for (const move of ["scroll", "resize", "focusin"]) addEventListener(move, showPageNumber, { passive: true });
}
