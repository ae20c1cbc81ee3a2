// Finds a phrase in text, whatever its case, accents and line breaks.

// This stands for a hyphen at the end of a line, which may or may not belong to its word.
const softHyphen = "\u00ad";
const pieces = /[-\u00ad]\n|\s+|\P{M}\p{M}*|\p{M}+/gu;
// Accents, the vowel signs of Hebrew and Arabic, and what has no shape. The marks of other scripts make another letter.
// biome-ignore lint/suspicious/noMisleadingCharacterClass: Each mark is meant to match by itself.
const ignored = /[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c2\u05c4-\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\ufe00-\ufe0f\p{Cf}]/gu;
const unspaced = /[\p{sc=Han}\p{sc=Hangul}\p{sc=Thai}\u3000-\u30ff]/u;

/** Letters and signs that Unicode does not take apart, with what people type for them. @type {Record<string, string>} */
const typedAs = {
  ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ", ٱ: "ا", ى: "ي", ی: "ي", ک: "ك",
  "‘": "'", "’": "'", "‚": "'", "ʼ": "'", "“": '"', "”": '"', "„": '"', "‐": "-", "–": "-", "—": "-", "−": "-",
};

/** @type {Map<string, string>} */
const known = new Map();

/** @param {string} piece */
function foldPiece(piece) {
  let folded = known.get(piece);
  if (folded !== undefined) return folded;
  if (!piece.trim()) folded = " ";
  else if (piece.endsWith("\n")) folded = softHyphen;
  else folded = [...piece.normalize("NFKD").toLowerCase().replace(ignored, "").normalize()].map((letter) => typedAs[letter] ?? letter).join("");
  known.set(piece, folded);
  return folded;
}

/**
 * Returns text in the form in which it is searched.
 * @param {string} text
 */
export function fold(text) {
  return text.replace(pieces, foldPiece);
}

/**
 * Returns what finds a phrase in folded text, or nothing if the phrase is empty.
 * @param {string} phrase
 */
export function patternOf(phrase) {
  const letters = [...fold(phrase).trim()];
  const parts = letters.map((letter, i) => {
    const itself = { "-": `[-${softHyphen}] ?`, " ": " +" }[letter] ?? letter.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&");
    if (i === 0) return itself;
    // A line can end anywhere in a script that has no spaces.
    return (unspaced.test(letter) || unspaced.test(letters[i - 1]) ? `[ ${softHyphen}]?` : `${softHyphen}?`) + itself;
  });
  return parts.length ? new RegExp(parts.join(""), "gu") : undefined;
}

/**
 * Returns where each match starts and ends in a text that is not folded.
 * @param {RegExp} pattern
 * @param {string} text
 */
export function matchesIn(pattern, text) {
  /** For each unit of the folded text, the piece that it comes from. @type {{start: number, end: number}[]} */
  const origins = [];
  const folded = text.replace(pieces, (piece, start) => {
    const result = foldPiece(piece);
    for (let i = 0; i < result.length; i++) origins.push({ start, end: start + piece.length });
    return result;
  });
  return [...folded.matchAll(pattern)].map(({ 0: match, index }) => ({ start: origins[index].start, end: origins[index + match.length - 1].end }));
}
