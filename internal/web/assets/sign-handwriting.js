// Chooses the typeface of a typed signature as the seal does: its handwriting if that has every letter, and else the italic.

/** The handwriting of a mark that names none. */
export const defaultFont = "flowing";

/** Characters that the seal drops, or needs no glyph for. */
const inkless = /[\u00AD\u200B\u2060\uFEFF\p{Join_Control}\p{Bidi_Control}\p{Variation_Selector}]|\u034F/gu;

/**
 * Reports whether a family has every letter of a text. It needs no download.
 * @param {string} family
 * @param {string} text
 */
function writes(family, text) {
  const face = [...document.fonts].find((declared) => declared.family.replaceAll('"', "") === family);
  if (!face) return false;
  const letters = face.unicodeRange.replace(/U\+|[0-9a-f]+|[, ]/gi, (part) => (/^[0-9a-f]/i.test(part) ? `\\u{${part}}` : ""));
  return new RegExp(`^[${letters}]*$`, "u").test(text.normalize().replace(inkless, ""));
}

/**
 * Reports whether a text can be written in a handwriting.
 * @param {string} text
 * @param {string} font
 */
export function isHandwritten(text, font) {
  return writes(`paraph-${font}`, text);
}

/**
 * Returns the CSS font-family for a typed signature.
 * @param {string} text
 * @param {string} [font]
 */
export function scriptFace(text, font = defaultFont) {
  if (isHandwritten(text, font)) return `"paraph-${font}", cursive`;
  return getComputedStyle(document.documentElement).getPropertyValue("--face-script");
}

/**
 * Returns the CSS translate that keeps a signature's loops inside its field, as the seal does.
 * A browser places text by its line, and lets the ink reach beyond that.
 * @param {string} text
 * @param {string} [font]
 */
export function inkShift(text, font = defaultFont) {
  if (!isHandwritten(text, font)) return "none";
  const size = 100;
  const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  ruler.font = `${size}px ${scriptFace(text, font)}`;
  const ink = ruler.measureText(text);
  const above = Math.max(0, ink.actualBoundingBoxAscent - ink.fontBoundingBoxAscent);
  const below = Math.max(0, ink.actualBoundingBoxDescent - ink.fontBoundingBoxDescent);
  return `${Math.max(0, ink.actualBoundingBoxLeft) / size}em ${(above - below) / 2 / size}em`;
}
