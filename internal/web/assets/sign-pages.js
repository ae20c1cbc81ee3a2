// Loads the pages that are near the screen, and lets go of the others, so that a long document costs no more than a short one.

import { lookBeneathFields } from "./sign-beneath.js";
import { all, data, numbers, one, root, setVariables } from "./sign-dom.js";
import { entries, save } from "./sign-entries.js";
import { showContent } from "./sign-extras.js";
import { offerText } from "./sign-text.js";
import { keepSharp, sharpen, shownWidth } from "./tiles.js";

const viewer = one("#viewer", HTMLElement);
const failure = one("#page-failed", HTMLTemplateElement);
export const version = encodeURIComponent(data(viewer, "version"));
const widths = numbers(viewer, "widths");
// Pages that only fly past in a fast scroll are not asked for. The first ones do not wait for that.
const settleMilliseconds = 80;

export const sheets = all(".sheet");

/** Tells of a "change" in a page's state, of other pages coming "near", and of a "shift" of the pages when comments or links are put between them. */
export const pageEvents = new EventTarget();

/** One page. It is shown once it has both its picture and its content, which has its comments and links. */
class Page {
  /** @type {"absent" | "loading" | "shown" | "failed"} */
  state = "absent";
  near = false;
  onScreen = false;
  /** Whether the signer has come to this page, and it has not shown since. */
  unseen = false;
  hasContent = false;
  /** @type {HTMLImageElement | undefined} */
  #picture;
  #attempt = new AbortController();

  /**
   * @param {HTMLElement} sheet
   * @param {number} number
   */
  constructor(sheet, number) {
    this.sheet = sheet;
    this.number = number;
    this.url = `${data(root, "link")}/pages/${number}`;
  }

  async load() {
    if (this.#picture) return;
    this.#attempt = new AbortController();
    const { signal } = this.#attempt;
    const fail = () => signal.aborted || this.#drop("failed");
    const picture = Object.assign(new Image(), { alt: "", sizes: `${shownWidth(this.sheet)}px`, draggable: false });
    this.#picture = picture;
    const drawn = new Promise((resolve) => picture.addEventListener("load", resolve));
    picture.addEventListener("error", fail);
    picture.srcset = widths.map((width) => `${this.url}?width=${width}&v=${version} ${width}w`).join(", ");
    this.sheet.prepend(picture);
    this.#enter("loading");
    await Promise.all([drawn, this.#loadContent(signal).catch(fail)]);
    if (signal.aborted) return;
    lookBeneathFields(this.sheet, picture);
    this.#enter("shown");
    this.letGo();
  }

  /** Gives up a load that may be stuck, and starts anew. */
  reload() {
    this.#drop("absent");
    this.load();
  }

  /** Frees a page that is far from the screen, unless the signer has yet to see it. */
  letGo() {
    if (!this.near && !this.unseen && this.#picture) this.#drop("absent");
  }

  /** Keeps track of whether the page is unseen, through a reload of the tab too. */
  account() {
    const unseen = this.state !== "shown" && (this.unseen || (this.onScreen && this.state !== "absent"));
    if (unseen !== this.unseen) {
      this.unseen = unseen;
      entries.unseen = unseenPages().map(({ number }) => number);
      save();
    }
    pageEvents.dispatchEvent(new Event("change"));
  }

  /** @param {AbortSignal} signal */
  async #loadContent(signal) {
    if (this.hasContent) return;
    const response = await fetch(`${this.url}/content?v=${version}`, { signal, headers: { Accept: "application/json" } });
    if (!response.ok) throw new Error(response.statusText);
    if (showContent(this.sheet, this.number, await response.json())) pageEvents.dispatchEvent(new Event("shift"));
    this.hasContent = true;
  }

  /** @param {"absent" | "failed"} state */
  #drop(state) {
    this.#attempt.abort();
    this.#picture?.removeAttribute("srcset"); // ends its request
    this.#picture?.remove();
    this.#picture = undefined;
    this.#enter(state);
  }

  /** @param {Page["state"]} state */
  #enter(state) {
    this.state = state;
    this.sheet.classList.toggle("loading", state === "loading");
    this.sheet.querySelector(".page-failed")?.remove();
    if (state === "failed") {
      this.sheet.prepend(failure.content.cloneNode(true));
      one(".page-failed button", HTMLElement, this.sheet).addEventListener("click", () => this.load());
    }
    this.account();
  }
}

export const pages = sheets.map((sheet, i) => new Page(sheet, i + 1));
let settling = 0;

/** Returns the pages that the signer has come to, and that have failed or are still loading. */
export function unseenPages() {
  return pages.filter((page) => page.unseen);
}

/** Reports whether a page that has loaded is on the screen. */
export function isShowing() {
  return pages.some((page) => page.onScreen && page.state === "shown");
}

/** Loads what is near, as sharp as it now has to be. */
export function loadNear() {
  const pause = pages.every((page) => page.state === "absent" && !page.hasContent) ? 0 : settleMilliseconds;
  clearTimeout(settling);
  settling = setTimeout(() => {
    for (const page of pages) if (page.near) page.load();
    pageEvents.dispatchEvent(new Event("near"));
  }, pause);
  sharpen();
}

/**
 * @param {string} rootMargin how far beyond the screen to look
 * @param {(page: Page, within: boolean) => void} onChange
 */
function watch(rootMargin, onChange) {
  const bySheet = new Map(pages.map((page) => [/** @type {Element} */ (page.sheet), page]));
  const observer = new IntersectionObserver(
    (changes) => {
      for (const { target, isIntersecting } of changes) onChange(/** @type {Page} */ (bySheet.get(target)), isIntersecting);
    },
    { rootMargin },
  );
  for (const sheet of sheets) observer.observe(sheet);
}

export function showPages() {
  for (const page of pages) {
    const [width, height] = numbers(page.sheet, "size");
    setVariables(page.sheet, { width, height });
    page.unseen = entries.unseen.includes(page.number);
  }
  for (const page of unseenPages()) page.load();
  watch("100% 0px", (page, within) => {
    page.near = within;
    page.letGo();
    loadNear();
  });
  watch("0px", (page, within) => {
    page.onScreen = within;
    if (!within) return;
    page.account();
    loadNear();
  });
  visualViewport?.addEventListener("resize", loadNear);
  addEventListener("resize", loadNear);
  addEventListener("online", loadNear);
  keepSharp(sheets);
  offerText();
}
