// Reads addresses as people type them and as mail programs copy them.

/** @typedef {{name: string, email: string}} Mailbox `email` is whatever stands in the address's place, right or not. */

/** What is quoted or bracketed stays in one piece, whatever is in it. */
const listItem = /(?:"(?:\\.|[^"\\\n])*"|<[^<>\n]*>|\([^()\n]*\)|[^,;\t\r\n，；])+,?/g;
const bracketed = /^(.*?)(?:<([^<>]*@[^<>]*)>|\[(?:mailto:)([^[\]]*)\]|\(([^()\s]*@[^()\s]*)\))$/i;
const commented = /^(\S+@\S+)\s*\((.*)\)$/;

/**
 * Splits a list at commas, semicolons, tabs and line breaks. Nothing is dropped: a piece that is no address comes
 * back as an `email` for the server to refuse.
 * @param {string} text
 * @returns {Mailbox[]}
 */
export function parseAddresses(text) {
  const items = (text.match(listItem) ?? []).map((item) => item.trim()).filter((item) => item.replace(",", ""));
  const mailboxes = [];
  for (let i = 0; i < items.length; i++) {
    // Outlook leaves "Berg, Tom <tom@example.com>" unquoted.
    const isSurname = /^(?!.*\.\w)[^@]*,$/.test(items[i]) && /^[^@<"]+<.*@/.test(items[i + 1] ?? "");
    const item = isSurname ? `${items[i]} ${items[++i]}` : items[i];
    mailboxes.push(...splitAtSpaces(item.replace(/\s*,$/, "")).map(parseMailbox));
  }
  return mailboxes;
}

/** @param {Mailbox} mailbox */
export const formatAddress = ({ name, email }) => (name ? `"${name.replace(/["\\]/g, "\\$&")}" <${email}>` : email);

/** @param {string} item A one-line input turns the line breaks of a pasted list into spaces. */
function splitAtSpaces(item) {
  if (/^[^\s@<>"()]+@[^\s@<>"()]+(\s+[^\s@<>"()]+@[^\s@<>"()]+)+$/.test(item)) return item.split(/\s+/);
  return item.split(/(?<=@[^<>\s]*>)\s+(?=.*@)/);
}

/**
 * @param {string} item
 * @returns {Mailbox}
 */
function parseMailbox(item) {
  const [, before, ...places] = bracketed.exec(item) ?? [];
  const [, first, comment] = commented.exec(item) ?? [];
  const email = unquote(places.find(Boolean) ?? first ?? item).replace(/^mailto:/i, "");
  const name = unquote(before ?? comment ?? "").replace(/\\(["\\])/g, "$1");
  return { name: name === email ? "" : name, email };
}

/** @param {string} text */
const unquote = (text) => text.trim().replace(/^"(.*)"$/, "$1").replace(/^'(.*)'$/, "$1").trim();
