// Tells the link that a person has opened the document. A mail scanner can run scripts too, so loading the page is not enough:
// a page of the document has to stay in sight for a moment, or be touched.

import { send } from "./sign-link.js";
import { isShowing, pageEvents } from "./sign-pages.js";

const glanceMilliseconds = 1_000;
const firstRetryMilliseconds = 2_000;
const longestRetryMilliseconds = 60_000;

const watching = new AbortController();
let glance = 0;

function inSight() {
  return !document.hidden && !("prerendering" in document && document.prerendering);
}

/** @param {number} pause before the next try, should no answer come */
async function report(pause) {
  const { refusal } = await send("/viewed", {});
  if (refusal && !refusal.code) setTimeout(() => report(Math.min(2 * pause, longestRetryMilliseconds)), pause);
}

function seen() {
  if (watching.signal.aborted || !inSight()) return;
  watching.abort();
  report(firstRetryMilliseconds);
}

function timeGlance() {
  if (inSight() && isShowing()) {
    glance ||= setTimeout(seen, glanceMilliseconds);
  } else {
    clearTimeout(glance);
    glance = 0;
  }
}

export function reportView() {
  const options = { signal: watching.signal, capture: true, passive: true };
  pageEvents.addEventListener("change", timeGlance, options);
  for (const type of ["visibilitychange", "prerenderingchange"]) document.addEventListener(type, timeGlance, options);
  // A screen reader can click without a pointer or a key.
  for (const type of ["pointerdown", "keydown", "wheel", "click"]) addEventListener(type, seen, options);
}
