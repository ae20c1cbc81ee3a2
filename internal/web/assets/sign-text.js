// Lays a page's text over its picture, unseen, so that it can be selected, found and read out.

import { numbers } from "./sign-dom.js";

/** @typedef {[text: string, width: number, gap: number]} Word */
/** @typedef {{x: number, y: number, width: number, height: number, angle: number, right_to_left: boolean, words: Word[]}} Line */

// Lines are set large and then scaled, since browsers have a smallest size of type. The style sheet has the same font.
const size = 100;
const family = "sans-serif";
const lineHeight = 1.15;

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
ruler.font = `${size}px ${family}`;
const spaceWidth = ruler.measureText(" ").width;

/** Ends a selection where it is while the pointer is over blank paper. Without it, Chromium jumps to the page's start or end. */
const blank = Object.assign(document.createElement("span"), { className: "blank" });

const fitter = new ResizeObserver((changes) => {
  for (const { target } of changes) fit(/** @type {HTMLElement} */ (target));
});

/** @param {HTMLElement} layer It is laid out with a pixel for each point. */
function fit(layer) {
  const [width] = numbers(/** @type {HTMLElement} */ (layer.parentElement), "size");
  /** @type {HTMLElement} */ (layer.firstElementChild).style.scale = String(layer.getBoundingClientRect().width / width);
}

/**
 * Makes a line in which each word covers its print. The words stay inline, or the browser's own search would not find a phrase.
 * @param {Line} line
 */
function lineOf({ x, y, height, angle, right_to_left, words }) {
  const line = Object.assign(document.createElement("span"), { className: "line", dir: right_to_left ? "rtl" : "ltr" });
  const natural = words.map(([text]) => ruler.measureText(text.trimEnd()).width);
  const stretch = words.reduce((sum, [, width]) => sum + width, 0) / natural.reduce((sum, width) => sum + width, 0);
  const across = Number.isFinite(stretch) && stretch > 0 ? stretch : height / size;
  words.forEach(([text, width, gap], i) => {
    const word = Object.assign(document.createElement("span"), { textContent: text });
    // Spacing the letters would not work in a script that joins them. Few different sizes are quicker to lay out.
    const factor = Math.round(50 * Math.max(0.7, Math.min(width / across / natural[i] || 1, 1.4))) / 50;
    const rest = (width + gap) / across - factor * natural[i];
    word.style.fontSize = `${factor * size}px`;
    if (i < words.length - 1) {
      if (text.endsWith(" ")) word.style.wordSpacing = `${rest - factor * spaceWidth}px`;
      else word.style.marginInlineEnd = `${rest}px`;
    }
    line.append(word);
  });
  line.style.transform = `translate(${x}px, ${y}px) rotate(${angle}deg) scale(${across}, ${height / size / lineHeight})`;
  return line;
}

/**
 * Returns the element that holds a page's text. Without lines, the text is there for screen readers alone.
 * @param {string} text
 * @param {Line[]} lines
 */
export function textLayer(text, lines) {
  if (!lines.length) return Object.assign(document.createElement("p"), { className: "page-text visually-hidden", textContent: text });
  const layer = Object.assign(document.createElement("div"), { className: "page-text placed" });
  const scaled = layer.appendChild(document.createElement("p"));
  for (const line of lines) scaled.append(lineOf(line));
  fitter.observe(layer);
  return layer;
}

/**
 * Returns the words of a page, once they are in their places.
 * @param {HTMLElement} sheet
 */
export function wordsOn(sheet) {
  const layer = sheet.querySelector(".page-text.placed");
  if (!(layer instanceof HTMLElement)) return [];
  fit(layer);
  return [...layer.querySelectorAll(".line > span")].map((word) => /** @type {Text} */ (word.firstChild));
}

/** @param {Node | null | undefined} node */
function lineAround(node) {
  return (node instanceof Element ? node : node?.parentElement)?.closest(".page-text .line");
}

function followSelection() {
  const selection = getSelection();
  const line = lineAround(selection?.focusNode);
  if (!selection || !line) return;
  const backward = !selection.isCollapsed && selection.getRangeAt(0).startContainer === selection.focusNode;
  if (backward ? line.previousSibling !== blank : line.nextSibling !== blank) line[backward ? "before" : "after"](blank);
}

/**
 * Copies plain text. The browser would add its style, and so paste letters that cannot be seen.
 * @param {ClipboardEvent} event
 */
function copyPlainly(event) {
  const selection = getSelection();
  if (!selection?.rangeCount || document.activeElement?.matches("input, textarea")) return;
  const range = selection.getRangeAt(0);
  if (![...document.querySelectorAll(".page-text.placed")].some((layer) => range.intersectsNode(layer))) return;
  event.clipboardData?.setData("text/plain", selection.toString());
  event.preventDefault();
}

export function offerText() {
  document.addEventListener("selectionchange", followSelection);
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => blank.remove());
  document.addEventListener("copy", copyPlainly);
}
