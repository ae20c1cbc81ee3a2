// Searches the whole document. Its text is fetched once, when the search is opened, and each phrase is looked for in the browser.

import { data, one, root } from "./sign-dom.js";
import { highlight } from "./sign-highlights.js";
import { fold, patternOf } from "./sign-matches.js";
import { pageEvents, pages, version } from "./sign-pages.js";
import { pageInView } from "./sign-zoom.js";

const opener = one("#open-search", HTMLElement);
const form = one("#search", HTMLFormElement);
const phrase = one("#phrase", HTMLInputElement);
const status = one("#search-status", HTMLElement);
const retry = one("#search-again", HTMLElement);
const pagesInPart = Number(data(form, "part"));
const partsAtOnce = 3;
const typingMilliseconds = 200;

/** Each page's folded text, once it is here. @type {(string | undefined)[]} */
const texts = pages.map(() => undefined);
/** The matches on each page. */
const counts = pages.map(() => 0);
/** The highlights of the pages that have them, by index. @type {Map<number, HTMLElement[]>} */
const highlights = new Map();
/** @type {RegExp | undefined} */
let pattern;
/** The match that the signer is at: the index of its page, and its place among those there. @type {{page: number, nth: number} | undefined} */
let current;
/** Whether the screen has yet to go to the current match, whose page may still be loading. */
let onTheWay = false;
let fetching = false;
let sought = "";
let typing = 0;

/** @param {number} first The index of a part's first page. One answer can hold less than a part. */
async function fetchPart(first) {
  for (let page = first; page < Math.min(first + pagesInPart, pages.length); page++) {
    if (texts[page] !== undefined) continue;
    const response = await fetch(`${data(root, "link")}/text?from=${page + 1}&v=${version}`, { headers: { Accept: "application/json" } });
    if (!response.ok) throw new Error(response.statusText);
    /** @type {{pages: string[]}} */
    const answer = await response.json();
    answer.pages.forEach((text, i) => {
      texts[page + i] = fold(text);
      count(page + i);
    });
    show();
  }
}

/** Fetches what is missing of the text, from where the signer is. */
async function fetchTexts() {
  if (fetching) return;
  fetching = true;
  show();
  const firsts = pages.map((_, i) => i).filter((i) => i % pagesInPart === 0);
  firsts.push(...firsts.splice(0, Math.floor(pageInView() / pagesInPart)));
  const work = async () => {
    // A part that fails stays missing, which the status says.
    while (firsts.length && !form.hidden) await fetchPart(/** @type {number} */ (firsts.shift())).catch(() => {});
  };
  await Promise.all(Array.from({ length: partsAtOnce }, work));
  fetching = false;
  show();
}

/** @param {number} page */
function count(page) {
  counts[page] = (pattern && texts[page]?.match(pattern)?.length) ?? 0;
}

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, n) => total + n, 0);

/** Goes to the first match from the page in view on, as soon as the pages before it are known to have none. */
function chooseFirst() {
  const from = pageInView();
  for (let i = 0; i < pages.length && !current; i++) {
    const page = (from + i) % pages.length;
    if (texts[page] === undefined && fetching) return;
    if (counts[page]) goTo(page, 0);
  }
}

/**
 * @param {number} page
 * @param {number} nth
 */
function goTo(page, nth) {
  current = { page, nth };
  onTheWay = true;
  if (!pages[page].hasContent) pages[page].sheet.scrollIntoView();
}

/** @param {1 | -1} step */
function move(step) {
  if (phrase.value !== sought || !current) return seek();
  let { page, nth } = current;
  for (nth += step; nth < 0 || nth >= counts[page]; nth = step > 0 ? 0 : counts[page] - 1) page = (page + step + pages.length) % pages.length;
  goTo(page, nth);
  show();
}

function seek() {
  clearTimeout(typing);
  sought = phrase.value;
  pattern = form.hidden ? undefined : patternOf(sought);
  current = undefined;
  for (const page of pages.keys()) count(page);
  for (const page of highlights.keys()) highlight(pages[page].sheet);
  highlights.clear();
  show();
}

function showHighlights() {
  if (!pattern) return;
  pages.forEach(({ sheet, hasContent, near }, page) => {
    if (counts[page] && hasContent && (near || page === current?.page) && !highlights.has(page)) highlights.set(page, highlight(sheet, pattern));
  });
  const matches = current && highlights.get(current.page);
  if (!current || !matches || !onTheWay) return;
  onTheWay = false;
  document.querySelector(".matches > .current")?.classList.remove("current");
  matches[current.nth]?.classList.add("current");
  const box = matches[current.nth]?.firstElementChild;
  if (box) box.scrollIntoView({ block: "center", inline: "center" });
  else pages[current.page].sheet.scrollIntoView();
}

/** Returns the sentences that say how the search stands. */
function summary() {
  const missing = texts.includes(undefined);
  if (!missing && texts.every((text) => !text)) return [data(form, "noText")];
  const total = sum(counts);
  const said = [];
  if (current) said.push(data(form, "count").replace("{n}", String(sum(counts.slice(0, current.page)) + current.nth + 1)).replace("{total}", String(total)));
  if (missing && !fetching) said.push(data(form, "failed"));
  else if (missing && pattern) said.push(data(form, "busy"));
  else if (pattern) said.push(...(total ? [] : [data(form, "none")]), ...(texts.includes("") ? [data(form, "someWithoutText")] : []));
  return said;
}

function show() {
  if (pattern && !current) chooseFirst();
  const said = summary().join(" · ");
  if (status.textContent !== said) status.textContent = said;
  retry.hidden = fetching || !texts.includes(undefined);
  showHighlights();
}

/** @param {boolean} open */
function toggle(open) {
  form.hidden = !open;
  opener.ariaExpanded = String(open);
  if (open) {
    phrase.focus();
    phrase.select();
    fetchTexts();
  } else {
    opener.focus({ preventScroll: true });
  }
  seek();
}

export function offerSearch() {
  opener.addEventListener("click", () => toggle(Boolean(form.hidden)));
  phrase.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(seek, typingMilliseconds);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    move(1);
  });
  form.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "Escape") toggle(false);
    else if (event.key === "Enter" && event.shiftKey) move(-1);
    else return;
    event.preventDefault();
  });
  one("#previous-match", HTMLElement).addEventListener("click", () => move(-1));
  one("#close-search", HTMLElement).addEventListener("click", () => toggle(false));
  retry.addEventListener("click", fetchTexts);
  for (const type of ["change", "near"]) pageEvents.addEventListener(type, showHighlights);
}
