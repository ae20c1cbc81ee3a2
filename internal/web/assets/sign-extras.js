// What a page's picture cannot give: its text, and its comments and links, listed below it and at their places on it.

import { data, formDialog, one, setVariables } from "./sign-dom.js";
import { textLayer } from "./sign-text.js";

/** @import { Line } from "./sign-text.js" */
/** @typedef {{x: number, y: number, width: number, height: number}} Place */
/** @typedef {{author: string, text: string}} Remark */
/** @typedef {Place & Remark & {kind: string, replies: Remark[]}} Comment */
/** @typedef {Place & {address?: string, followable?: boolean, to_page?: number}} Link */
/** @typedef {{text: string, lines: Line[], links: Link[], comments: Comment[], form_values: {label: string, value: string}[], truncated: boolean}} Content */

const texts = one("#extras", HTMLTemplateElement);
const dialog = formDialog("#extra-dialog", () => {});

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Partial<HTMLElementTagNameMap[T]>} properties
 * @param {(Node | string)[]} children
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {string} label
 * @param {Remark} remark
 */
function remarkLines(label, { author, text }) {
  const by = author ? [" · ", element("bdi", {}, author)] : [];
  return [element("p", { className: "small muted" }, label, ...by), element("p", { className: "as-typed", dir: "auto" }, text)];
}

/** @param {Comment} comment */
function commentItem(comment) {
  const kind = one(`[data-kind="${comment.kind}"]`, HTMLElement, texts.content).textContent ?? "";
  const replies = comment.replies.map((reply) => element("div", { className: "reply" }, ...remarkLines(data(texts, "reply"), reply)));
  return element("li", { className: "comment" }, ...remarkLines(kind, comment), ...replies);
}

/** @param {Link} link */
function linkItem({ address = "", followable }) {
  const label = followable ? (/^mailto:/i.test(address) ? "mail" : "link") : "address";
  // The page's own address is the signer's credential, so the other site must not learn it.
  const shown = followable
    ? element("a", { href: address, target: "_blank", rel: "noopener noreferrer", dir: "ltr" }, address)
    : element("p", { dir: "ltr" }, address);
  return element("li", {}, element("p", { className: "small muted" }, data(texts, label)), shown);
}

/**
 * @param {HTMLElement} area
 * @param {Place} place
 */
function placed(area, { x, y, width: w, height: h }) {
  area.classList.add("area");
  setVariables(area, { x, y, w, h });
  return area;
}

/**
 * Makes the area that shows an item when it is tapped, and is framed while the item is pointed at.
 * The keyboard and screen readers have the item itself.
 * @param {HTMLElement} item
 * @param {Place} place
 * @param {string} title
 */
function areaOf(item, place, title) {
  const area = placed(element("span", { title, ariaHidden: "true" }), place);
  area.addEventListener("click", () => {
    one("#extra-list", HTMLElement).replaceChildren(item.cloneNode(true));
    dialog.showModal();
  });
  for (const type of ["pointerenter", "focusin"]) item.addEventListener(type, () => area.classList.add("pointed"));
  for (const type of ["pointerleave", "focusout"]) item.addEventListener(type, () => area.classList.remove("pointed"));
  return area;
}

/**
 * Makes a link within the document. A table of contents has too many, and too small, to be tab stops: the keyboard has the page number.
 * @param {Link} link
 */
function jump(link) {
  const title = data(texts, "jump").replace("#", String(link.to_page));
  return placed(element("a", { href: `#page-${link.to_page}`, title, tabIndex: -1 }), link);
}

/**
 * Puts a list below a page, and keeps what is being read where it is.
 * @param {HTMLElement} sheet
 * @param {HTMLElement} list
 */
function insertBelow(sheet, list) {
  const next = sheet.nextElementSibling;
  const before = next?.getBoundingClientRect().top ?? Infinity;
  sheet.after(list);
  const moved = next && before < innerHeight / 3 ? next.getBoundingClientRect().top - before : 0;
  if (Math.abs(moved) >= 1) scrollBy(0, moved);
}

/**
 * Reports whether it has put anything below the page.
 * @param {HTMLElement} sheet
 * @param {number} number
 * @param {Content} content
 */
export function showContent(sheet, number, { text, lines, links, comments, form_values, truncated }) {
  const commentItems = comments.map(commentItem);
  const areas = comments.map((comment, i) => areaOf(commentItems[i], comment, comment.text));
  /** @type {Map<string, HTMLElement>} */
  const linkItems = new Map();
  for (const link of links) {
    const { address = "" } = link;
    if (address && !linkItems.has(address)) linkItems.set(address, linkItem(link));
    const item = linkItems.get(address);
    const area = item ? areaOf(item, link, address) : jump(link);
    area.classList.add("link");
    areas.push(area);
  }
  const values = form_values.map(({ label, value }) => element("p", { className: "visually-hidden" }, `${label}: ${value}`));
  one("h2", HTMLElement, sheet).after(textLayer(text, lines), ...values, ...areas);

  const items = [...commentItems, ...linkItems.values()];
  if (truncated) items.push(element("li", { className: "notice warn" }, data(texts, "cut")));
  if (!items.length) return false;
  const heading = data(texts, !linkItems.size ? "comments" : comments.length ? "heading" : "links").replace("#", String(number));
  insertBelow(sheet, element("div", { className: "extras" }, element("h3", {}, heading), element("ul", {}, ...items)));
  return true;
}
