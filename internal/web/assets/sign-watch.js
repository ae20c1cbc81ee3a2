// Notices when the form's link has been replaced, or its signing has ended elsewhere.

import { isAnswering, lookForOutcome } from "./sign-answer.js";
import { onReturn } from "./sign-link.js";
import { pageEvents } from "./sign-pages.js";

const pauseMilliseconds = 10_000;
// A tab that is left open for days is looked at less often.
const idleMilliseconds = 5 * 60_000;
const idlePauseMilliseconds = 60_000;

let touchedAt = Date.now();
let lookedAt = Date.now();
let looking = false;
let failedPages = 0;

async function look() {
  if (looking || isAnswering()) return;
  looking = true;
  lookedAt = Date.now();
  await lookForOutcome();
  looking = false;
}

function poll() {
  const resting = Date.now() - touchedAt > idleMilliseconds && Date.now() - lookedAt < idlePauseMilliseconds;
  if (!document.hidden && !resting) look();
}

/** A picture does not tell why it failed. */
function lookIfPageFailed() {
  const before = failedPages;
  failedPages = document.querySelectorAll(".page-failed").length;
  if (failedPages > before) look();
}

export function watchLink() {
  setInterval(poll, pauseMilliseconds);
  for (const type of ["pointerdown", "keydown", "wheel"]) addEventListener(type, () => (touchedAt = Date.now()), { passive: true });
  pageEvents.addEventListener("change", lookIfPageFailed);
  addEventListener("online", look);
  onReturn(look);
}
