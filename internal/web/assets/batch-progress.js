// Follows a batch while it runs. It fetches the page again and replaces only the parts that have changed, which leaves the focus alone.

import { patienceMs } from "./editor-call.js";
import { byId } from "./editor-dom.js";

const batch = byId("batch");
const maxPauseMs = { sending: 3000, waiting: 20_000 };

/** @returns {Promise<HTMLElement | null>} Null without a connection or a session. */
async function fetchAgain() {
  try {
    // A redirect would be to the login.
    const response = await fetch(location.href, { redirect: "error", signal: AbortSignal.timeout(patienceMs) });
    return new DOMParser().parseFromString(await response.text(), "text/html").getElementById(batch.id);
  } catch {
    return null;
  }
}

/** @param {HTMLElement} fresh @returns {boolean} Whether anything has changed. */
function takeOver(fresh) {
  const changed = [...fresh.querySelectorAll("[data-live]")].filter((part) => part.innerHTML !== byId(part.id).innerHTML);
  for (const part of changed) byId(part.id).replaceChildren(...part.childNodes);
  batch.dataset.state = fresh.dataset.state;
  return changed.length > 0;
}

for (let pause = 500; batch.dataset.state === "running";) {
  await new Promise((resolve) => setTimeout(resolve, pause));
  if (document.hidden) continue;
  const fresh = await fetchAgain();
  byId("batch-stale").hidden = fresh !== null;
  pause = Math.min(pause * 1.3, fresh && takeOver(fresh) ? maxPauseMs.sending : maxPauseMs.waiting);
}
