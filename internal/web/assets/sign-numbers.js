// Numbers as people type them, and as the link takes them: 1234.50.

/** @param {string} language */
export function decimalMark(language) {
  return new Intl.NumberFormat(language).format(0.5).includes(",") ? "," : ".";
}

/**
 * Returns what typed text can mean, in the link's form: nothing if it is no number, and two numbers if it is ambiguous.
 * @param {string} typed
 * @param {string[]} decimalMarks those that the signer may be used to, which decide only where the text does not, as in 1.234
 * @returns {string[]}
 */
export function readNumber(typed, decimalMarks) {
  const plain = western(typed.normalize("NFKC")).trim().replace(/[−–ー]/g, "-").replace(/[.,]-$/, "");
  const [, sign, body] = /^([-+]?)\s*(.*)$/s.exec(plain) ?? [];
  if (typed.includes("\u066B")) decimalMarks = ["."]; // Arabic's own mark is never between thousands
  const readings = new Map([".", ","].map((mark) => [mark, readWith(body, mark)]));
  const possible = (/** @type {string[]} */ marks) => [...new Set(marks.map((mark) => readings.get(mark) ?? "").filter(Boolean))];
  const either = possible([".", ","]);
  return (either.length > 1 ? possible(decimalMarks) : either).map((number) => (sign === "-" ? `-${number}` : number));
}

/**
 * Takes what Arabic, Persian and East Asian keyboards type for digits and their marks.
 * @param {string} text
 */
function western(text) {
  /** @type {Record<string, string>} */
  const marks = { "\u066B": ".", "\u066C": " ", "\u060C": ",", "。": ".", "、": "," };
  return text
    .replace(/\p{Bidi_Control}/gu, "")
    .replace(/[\u0660-\u0669\u06F0-\u06F9]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .replace(/./g, (character) => marks[character] ?? character);
}

/**
 * Reads digits with one decimal mark, and any other separator between thousands. It gives "" if they cannot be read so.
 * @param {string} body
 * @param {string} mark
 */
function readWith(body, mark) {
  const [whole, fraction = "", ...more] = body.split(mark);
  const wellGrouped = /^\d*$|^[1-9]\d{0,2}(?:[.,\s'’]\d{3})+$|^[1-9]\d?(?:,\d\d)+,\d{3}$/.test(whole);
  if (more.length || !wellGrouped || !/^\d*$/.test(fraction) || !(whole + fraction)) return "";
  return (whole.replace(/\D/g, "").replace(/^0+/, "") || "0") + (fraction && `.${fraction}`);
}
