// Keeps a zoomed page sharp: with a wider picture and then, once that has too few pixels, with tiles over what is on the screen.
//
// A page is an element that has its picture as a child. Its data-tiles gives, in pixels, the width of its widest picture,
// the side of a tile, and the page's width at each zoom level.

// A picture that is stretched by this much still looks sharp.
const tolerance = 1.15;
const settleMilliseconds = 120;
// Each tile keeps a function busy, and all visitors share the gateway's limit.
const atOnce = 4;
const retryMilliseconds = { first: 1000, most: 60_000 };

/** @typedef {{left: number, top: number, right: number, bottom: number}} Area */
/** @typedef {{url: string, place: Partial<CSSStyleDeclaration>, distance: number}} Tile */

/** @type {Set<HTMLElement>} */
const onScreen = new Set();
/** The pages that have tiles, with the element that holds them. @type {Map<HTMLElement, HTMLElement>} */
const layers = new Map();
/** @type {Set<string>} */
const loading = new Set();
/** @type {Map<string, {pause: number, over: boolean}>} */
const failures = new Map();
let settling = 0;

/** Returns what a pinch has left on the screen, in the terms of getBoundingClientRect, on which browsers disagree. */
function screenArea() {
  const { pageLeft = scrollX, pageTop = scrollY, width = innerWidth, height = innerHeight } = visualViewport ?? {};
  const origin = document.documentElement.getBoundingClientRect();
  const [left, top] = [pageLeft + origin.left, pageTop + origin.top];
  return { left, top, right: left + width, bottom: top + height };
}

/** @type {(...areas: Area[]) => Area} */
const overlap = (...areas) => ({
  left: Math.max(...areas.map((area) => area.left)), right: Math.min(...areas.map((area) => area.right)),
  top: Math.max(...areas.map((area) => area.top)), bottom: Math.min(...areas.map((area) => area.bottom)),
});

/** @param {HTMLElement} page Returns its width on the screen, in CSS pixels. */
export function shownWidth(page) {
  return Math.ceil(page.clientWidth * (visualViewport?.scale ?? 1));
}

/** @param {HTMLElement} page Lets its picture take a wider source, which a browser does not do for a pinch. */
function widen(page) {
  const picture = page.querySelector(":scope > img");
  if (!(picture instanceof HTMLImageElement) || parseInt(picture.sizes, 10) >= shownWidth(page)) return;
  picture.sizes = `${shownWidth(page)}px`;
}

/**
 * Returns the tiles that a page needs now.
 * @param {HTMLElement} page
 * @param {Area} screen
 * @returns {Tile[]}
 */
function tilesOf(page, screen) {
  const picture = page.querySelector(":scope > img");
  if (!(picture instanceof HTMLImageElement) || !picture.naturalWidth) return [];
  const [pictureWidth, side, ...widths] = (page.dataset.tiles ?? "").trim().split(" ").map(Number);
  const box = page.getBoundingClientRect();
  const needed = (box.width * devicePixelRatio * (visualViewport?.scale ?? 1)) / tolerance;
  const seen = overlap(box, screen);
  if (needed <= pictureWidth || seen.left >= seen.right || seen.top >= seen.bottom) return [];
  const level = Math.min(widths.filter((width) => width < needed).length, widths.length - 1);
  const shownSide = (side * box.width) / widths[level];
  // The last pixel can be a rounding's, and so beyond the last tile.
  const [right, bottom] = [Math.min(seen.right - box.left, box.width - 1), Math.min(seen.bottom - box.top, box.height - 1)];
  const percent = (/** @type {number} */ tiles, /** @type {number} */ whole) => `${(100 * tiles * shownSide) / whole}%`;
  const tiles = [];
  for (let row = Math.floor((seen.top - box.top) / shownSide); row * shownSide < bottom; row++) {
    for (let column = Math.floor((seen.left - box.left) / shownSide); column * shownSide < right; column++) {
      const url = new URL(picture.currentSrc);
      url.searchParams.delete("width");
      for (const [name, value] of Object.entries({ zoom: level, column, row })) url.searchParams.set(name, String(value));
      const place = { left: percent(column, box.width), top: percent(row, box.height), width: percent(1, box.width), height: percent(1, box.height) };
      const [x, y] = [box.left + (column + 0.5) * shownSide, box.top + (row + 0.5) * shownSide];
      tiles.push({ url: url.href, place, distance: Math.hypot(2 * x - screen.left - screen.right, 2 * y - screen.top - screen.bottom) });
    }
  }
  return tiles;
}

/** @param {HTMLElement} page */
function layerOf(page) {
  const layer = layers.get(page) ?? Object.assign(document.createElement("div"), { className: "tiles" });
  if (!layers.has(page)) page.querySelector(":scope > img")?.after(layer);
  layers.set(page, layer);
  return layer;
}

/**
 * @param {HTMLElement} page
 * @param {Tile} tile
 */
async function load(page, { url, place }) {
  loading.add(url);
  const picture = Object.assign(new Image(), { alt: "", draggable: false, src: url });
  const arrived = await new Promise((resolve) => {
    picture.addEventListener("load", () => resolve(true));
    picture.addEventListener("error", () => resolve(false));
  });
  loading.delete(url);
  if (arrived) {
    failures.delete(url);
    Object.assign(picture.style, place);
    layerOf(page).append(picture);
  } else {
    const failure = { pause: Math.min(4 * (failures.get(url)?.pause ?? 0) || retryMilliseconds.first, retryMilliseconds.most), over: false };
    failures.set(url, failure);
    setTimeout(() => {
      failure.over = true;
      sharpen();
    }, failure.pause);
  }
  if (!settling) update();
}

function update() {
  settling = 0;
  const screen = screenArea();
  const missing = [];
  onScreen.forEach(widen);
  for (const page of new Set([...onScreen, ...layers.keys()])) {
    const wanted = tilesOf(page, overlap(screen, page.closest(".viewer")?.getBoundingClientRect() ?? screen));
    const shown = [...(layers.get(page)?.querySelectorAll("img") ?? [])];
    const lacking = wanted.filter(({ url }) => !shown.some(({ src }) => src === url));
    missing.push(...lacking.map((tile) => ({ page, tile })));
    // Tiles of the last zoom stay beneath until the new ones are all there.
    for (const picture of lacking.length ? [] : shown) {
      if (!wanted.some(({ url }) => url === picture.src)) picture.remove();
    }
    if (wanted.length) continue;
    layers.get(page)?.remove();
    layers.delete(page);
  }
  missing.sort((a, b) => a.tile.distance - b.tile.distance);
  for (const { page, tile } of missing) {
    if (loading.size < atOnce && !loading.has(tile.url) && failures.get(tile.url)?.over !== false) load(page, tile);
  }
}

/** Loads the tiles that are needed, once the screen has come to rest. */
export function sharpen() {
  clearTimeout(settling);
  settling = setTimeout(update, settleMilliseconds);
}

/** @param {HTMLElement[]} pages */
export function keepSharp(pages) {
  const observer = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) onScreen[isIntersecting ? "add" : "delete"](/** @type {HTMLElement} */ (target));
    sharpen();
  });
  for (const page of pages) observer.observe(page);
  // Neither a picture's load nor an element's scroll bubbles.
  for (const type of ["load", "scroll"]) document.addEventListener(type, sharpen, { capture: true, passive: true });
  for (const type of ["resize", "scroll"]) visualViewport?.addEventListener(type, sharpen);
  addEventListener("resize", sharpen);
}
