// The tools above the pages: zoom, and the page number.

import { one, setVariables } from "./sign-dom.js";
import { loadNear, sheets } from "./sign-pages.js";

const viewer = one("#viewer", HTMLElement);
const pile = one("#sheets", HTMLElement);
const tools = one(".viewer-tools", HTMLElement);
const bar = one(".guide", HTMLElement);
const zoomIn = one("#zoom-in", HTMLElement);
const zoomOut = one("#zoom-out", HTMLElement);
const pageNumber = one("#page-number", HTMLInputElement);

const levels = [1, 1.5, 2, 3];
let level = 0;

/** @param {Element} element */
function heightOnScreen(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return Math.round(Math.min(bottom, bar.getBoundingClientRect().top) - Math.max(top, tools.getBoundingClientRect().bottom, 0));
}

/** Returns the index of the page that the signer is at: that of their field, the last at the very end, or the one that shows most. */
function pageInView() {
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

/**
 * Zooms, and keeps the line that was being read where it is.
 * @param {number} steps
 */
function zoom(steps) {
  level = Math.max(0, Math.min(levels.length - 1, level + steps));
  const sheet = sheets[pageInView()];
  const before = sheet.getBoundingClientRect();
  const line = Math.max(before.top, 0);
  const across = viewer.scrollLeft / viewer.scrollWidth;
  setVariables(pile, { zoom: levels[level] });
  const after = sheet.getBoundingClientRect();
  scrollBy(0, after.top + ((line - before.top) * after.height) / before.height - line);
  viewer.scrollLeft = across * viewer.scrollWidth;
  showLimits();
  loadNear();
}

function showLimits() {
  zoomOut.setAttribute("aria-disabled", String(level === 0));
  zoomIn.setAttribute("aria-disabled", String(level === levels.length - 1));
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
  pageNumber.addEventListener("focus", () => pageNumber.select());
  pageNumber.addEventListener("change", goToPage);
  for (const move of ["scroll", "resize", "focusin"]) addEventListener(move, showPageNumber, { passive: true });
}
