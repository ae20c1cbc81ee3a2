// Marks the matches of a search on a page.

import { matchesIn } from "./sign-matches.js";
import { wordsOn } from "./sign-text.js";

/**
 * Returns the boxes on the screen of a part of a page's text, one for each word.
 * @param {Text[]} words
 * @param {number[]} starts where each word starts in the text
 * @param {number} from the first word that can be in the part
 * @param {{start: number, end: number}} part
 */
function boxesOf(words, starts, from, { start, end }) {
  const boxes = [];
  for (let i = from; i < words.length && starts[i] < end; i++) {
    const range = new Range();
    range.setStart(words[i], Math.max(0, start - starts[i]));
    range.setEnd(words[i], Math.min(words[i].length, end - starts[i]));
    boxes.push(...range.getClientRects());
  }
  return boxes;
}

/**
 * Replaces a page's highlights, and returns an element for each match.
 * @param {HTMLElement} sheet
 * @param {RegExp} [pattern]
 */
export function highlight(sheet, pattern) {
  sheet.querySelector(".matches")?.remove();
  const words = pattern ? wordsOn(sheet) : [];
  if (!pattern || !words.length) return [];
  let [length, first] = [0, 0];
  const starts = words.map((word) => {
    length += word.length;
    return length - word.length;
  });
  const page = sheet.getBoundingClientRect();
  const matches = matchesIn(pattern, words.map((word) => word.data).join("")).map((part) => {
    while (starts[first + 1] <= part.start) first++;
    const match = document.createElement("div");
    for (const { left, top, width, height } of boxesOf(words, starts, first, part)) {
      Object.assign(match.appendChild(document.createElement("div")).style, {
        left: `${(100 * (left - page.left)) / page.width}%`, width: `${(100 * width) / page.width}%`,
        top: `${(100 * (top - page.top)) / page.height}%`, height: `${(100 * height) / page.height}%`,
      });
    }
    return match;
  });
  const layer = Object.assign(document.createElement("div"), { className: "matches" });
  for (const match of matches) layer.append(match);
  sheet.querySelector(".page-text")?.before(layer);
  return matches;
}
