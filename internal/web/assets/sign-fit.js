// Sizes text for a field by the seal's numbers. The service has the last word: a browser's typefaces can differ from its own.

import { data, one } from "./sign-dom.js";
import { scriptFace } from "./sign-handwriting.js";

/** @import { FieldType } from "./field-types.js" */

/**
 * The seal's rule for one field, in points.
 * @typedef {object} Room
 * @property {FieldType} type
 * @property {number} width
 * @property {number} height
 * @property {number} smallest No text is accepted below this size.
 * @property {number} largest The size of text on several lines, at most.
 * @property {number} largestLine The same for one line.
 * @property {number} spareWidth What text of the smallest size may take. It is more than a tiny field has.
 * @property {number} spareHeight
 * @property {FormBox} [form] In a box of the PDF's own form, text has just the spare room.
 */

/** @typedef {{comb?: number, multiline?: boolean, align?: "center" | "right"}} FormBox comb counts cells of one character each */

/** @typedef {{size: number, paragraphs: string[][]}} Setting the lines of each paragraph, and their size */

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
const rulerSize = 100;
const lineAscent = 0.975;
const lineDescent = 0.275;
const dateLength = "2000-01-01".length;
/** @type {Record<string, string>} */
const faces = {};
const messages = one("#text-dialog", HTMLElement);

/**
 * Returns the typefaces of a text.
 * @param {string} text
 * @param {FieldType["look"]} look
 * @param {string} [font] the handwriting of a typed signature
 */
export function faceOf(text, look, font) {
  if (look === "script") return scriptFace(text, font);
  // Reading a style between changes to hundreds of fields would be slow.
  faces[look] ||= getComputedStyle(document.documentElement).getPropertyValue(`--face-${look}`);
  return faces[look];
}

/**
 * Returns the room that a line takes at a font size of 1, with all of its ink.
 * @param {string} line
 */
function measure(line) {
  const ink = ruler.measureText(line);
  return {
    width: (Math.max(0, ink.actualBoundingBoxLeft) + Math.max(ink.width, ink.actualBoundingBoxRight)) / rulerSize,
    height: Math.max(lineAscent, ink.actualBoundingBoxAscent / rulerSize) + Math.max(lineDescent, ink.actualBoundingBoxDescent / rulerSize),
  };
}

/**
 * Returns the largest size, up to a limit, at which the lines fit a box.
 * @param {string[][]} paragraphs
 * @param {number} width
 * @param {number} height
 * @param {number} limit
 * @returns {Setting}
 */
function shrink(paragraphs, width, height, limit) {
  const lines = paragraphs.flat().map(measure);
  const widest = Math.max(...lines.map((line) => line.width));
  const total = lines.reduce((sum, line) => sum + line.height, 0);
  return { paragraphs, size: Math.min(limit, width / widest, height / total) };
}

/**
 * Returns the size at which a typed signature fills a box on one line.
 * @param {string} text
 * @param {number} width
 * @param {number} height
 * @param {string} [font]
 */
export function fitScript(text, width, height, font) {
  ruler.font = `${rulerSize}px ${scriptFace(text, font)}`;
  return shrink([[text]], width, height, Infinity).size;
}

/**
 * Sets text as large as its field allows. It is not legible if that is below the smallest size.
 * @param {string} text
 * @param {Room} room
 * @param {string} [font]
 * @returns {Setting & {legible: boolean}}
 */
export function fit(text, room, font) {
  ruler.font = `${rulerSize}px ${faceOf(text, room.type.look, font)}`;
  if (room.form?.comb) return inCells(text, room, room.form.comb);
  if (room.form) {
    const inBox = layOut(text, { ...room, width: room.spareWidth, height: room.spareHeight });
    return { ...inBox, legible: inBox.size >= room.smallest };
  }
  const inField = layOut(text, room);
  if (inField.size >= room.smallest) return { ...inField, legible: true };
  const around = layOut(text, { ...room, width: room.spareWidth, height: room.spareHeight, largest: room.smallest, largestLine: room.smallest });
  return around.size >= room.smallest ? { ...around, legible: true } : { ...inField, legible: false };
}

/**
 * Sizes text so that its widest character fits a cell. Each character is a paragraph of the setting.
 * @param {string} text
 * @param {Room} room
 * @param {number} cells
 */
function inCells(text, { width, height, largest, form }, cells) {
  const characters = text.split(/(?!\p{M})/u);
  const size = Math.min(...characters.map((character) => shrink([[character]], width / cells, height, largest).size));
  const spare = Math.max(0, cells - characters.length);
  const before = Array(form?.align ? Math.floor(form.align === "right" ? spare : spare / 2) : 0).fill("");
  return { paragraphs: [...before, ...characters].map((character) => [character]), size, legible: true };
}

/**
 * Returns why text cannot go into all of these fields, or "" if it can.
 * @param {string} text
 * @param {{room: Room}[]} fields
 * @param {string} [font]
 */
export function refusalOf(text, fields, font) {
  const tight = fields.find(({ room }) => !fit(text, room, font).legible);
  if (!tight) return "";
  return data(messages, tight.room.type.input === "handwriting" ? "nameTooLong" : "textTooLong");
}

/**
 * Tries the text as it is typed, then wrapped between words, then with words broken.
 * @param {string} text
 * @param {Room} room
 */
function layOut(text, room) {
  const typed = text.replaceAll("\t", " ").split("\n");
  let best = shrink(typed.map((line) => [line]), room.width, room.height, typed.length === 1 ? room.largestLine : room.largest);
  const wraps = room.form ? room.form.multiline : room.type.look === "text" && new Blob([text]).size > dateLength;
  if (!wraps || best.size >= room.largest) return best;
  best = improve(best, typed, room, room.largest, false);
  const comfortable = Math.min(room.largest, (room.smallest * 7) / 6);
  return best.size < Math.max(comfortable * 0.9, room.smallest) ? improve(best, typed, room, comfortable, true) : best;
}

/**
 * Bisects the sizes up to a limit for a wrapping that is larger than the best so far.
 * @param {Setting} best
 * @param {string[]} typed
 * @param {Room} room
 * @param {number} limit
 * @param {boolean} breakWords
 */
function improve(best, typed, { width, height }, limit, breakWords) {
  let [low, high, size] = [best.size, limit, limit];
  for (let round = 0; round < 10 && low < high; round++) {
    const tried = shrink(typed.map((paragraph) => wrap(paragraph, width / size, breakWords)), width, height, size);
    if (tried.size > best.size) best = tried;
    if (tried.size === size) low = size;
    else high = size;
    size = (low + high) / 2;
  }
  return best;
}

/** A line can end after spaces, after a hyphen or slash within a word, and between Chinese, Japanese or Korean letters. */
const lineBreaks = /(?<= )(?! )|(?<=\S[-/])(?=\p{L})|(?<=\S)(?=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}])/u;

/**
 * @param {string} paragraph
 * @param {number} width
 * @param {boolean} breakWords
 */
function wrap(paragraph, width, breakWords) {
  const overflows = (/** @type {string} */ line) => ruler.measureText(line.trimEnd()).width > width * rulerSize;
  const lines = [""];
  const add = (/** @type {string} */ piece) => {
    const last = lines[lines.length - 1];
    if (last && overflows(last + piece)) lines.push(piece);
    else lines[lines.length - 1] += piece;
  };
  for (const word of paragraph.split(lineBreaks)) {
    if (breakWords && overflows(word)) {
      if (lines.at(-1)) lines.push("");
      for (const letter of word.split(/(?!\p{M})/u)) add(letter);
    } else {
      add(word);
    }
  }
  return lines.map((line) => line.trimEnd());
}
