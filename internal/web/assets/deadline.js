// Puts the form for a new deadline into the sender's time zone.

import { byId, find } from "./editor-dom.js";

const dayMs = 24 * 60 * 60 * 1000;
// The end of the last day must lie within 365 days, also across a change of the clocks.
const daysAhead = 363;

/** @param {number} ms */
function localDate(ms) {
  return new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
find("#zone", HTMLInputElement).value = timeZone;
byId("zone-name").textContent = timeZone.replaceAll("_", " ");

const input = find("#last-day", HTMLInputElement);
const now = Number(input.dataset.now);
const latest = now + daysAhead * dayMs;
input.min = localDate(now);
input.max = localDate(latest);
if (input.dataset.proposed) input.defaultValue = localDate(Math.min(Number(input.dataset.proposed), latest));
