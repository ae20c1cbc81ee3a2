// Saves entries as they are made. Only the fields that changed here are sent, so that two devices do not undo each other's work.

import { isAnswering, noteChange, noteChangeRefused } from "./sign-answer.js";
import { data } from "./sign-dom.js";
import { draftOf, entryEvents, fieldIDs, markOf, overStartingValues, restore, saveNotice } from "./sign-entries.js";
import { onReturn, read, send, showOutcome } from "./sign-link.js";
import { keepUnsent, takeUnsent } from "./sign-storage.js";

/** @import { Mark, Saved } from "./sign-entries.js" */

const typingMilliseconds = 800;
const slowMilliseconds = 8_000;
const retryMilliseconds = 5_000;
// A signer who only reads is at work too, and an automatic reminder has to wait for them.
const presenceMilliseconds = 5 * 60_000;
const key = data(saveNotice, "key");

const valuesNow = () => new Map(fieldIDs.map((id) => [id, { mark: markOf(id), draft: draftOf(id) }]));

let seen = valuesNow();
/** Counts the changes on this page. */
let revision = 0;
/**
 * The revision at which each unsent field last changed.
 * @type {Map<string, number>}
 */
const unsent = new Map();
/**
 * The fields that the service would not save. They are not sent again until they change.
 * @type {Set<string>}
 */
const refused = new Set();
let sending = false;
let sentAt = 0;
let timer = 0;

/**
 * @param {string[]} ids
 * @returns {Saved}
 */
function toSaved(ids) {
  /** @type {Map<Mark, string>} */
  const pictures = new Map();
  const fields = ids.map((id) => {
    const mark = markOf(id);
    if (mark && pictures.has(mark)) return { id, same_as: pictures.get(mark) };
    if (mark?.image_png) pictures.set(mark, id);
    return { id, ...mark };
  });
  return { fields, drafts: ids.map((id) => ({ id, text: draftOf(id) })) };
}

function backUp() {
  keepUnsent(key, unsent.size ? toSaved([...unsent.keys()]) : undefined);
}

/** @param {boolean} failing */
function showState(failing) {
  const text = failing && unsent.size ? data(saveNotice, "unsaved") : refused.size ? data(saveNotice, "refused") : "";
  if (saveNotice.textContent !== text) saveNotice.textContent = text; // or screen readers would say it again
}

/** @param {number} milliseconds */
function flushIn(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(flush, milliseconds);
}

function noteChanges() {
  const before = seen;
  seen = valuesNow();
  const placed = fieldIDs.filter((id) => seen.get(id)?.mark !== before.get(id)?.mark);
  const typed = fieldIDs.filter((id) => seen.get(id)?.draft !== before.get(id)?.draft);
  if (!placed.length && !typed.length) return;
  noteChange();
  queue([...placed, ...typed], placed.length ? 0 : typingMilliseconds);
}

/**
 * @param {string[]} ids
 * @param {number} milliseconds
 */
function queue(ids, milliseconds) {
  revision++;
  for (const id of ids) {
    unsent.set(id, revision);
    refused.delete(id);
  }
  backUp();
  flushIn(milliseconds);
}

function flush() {
  if (unsent.size) sendUnsent();
}

/** One request runs at a time, so that an older value cannot overtake a newer one. */
async function sendUnsent() {
  if (sending) return;
  if (isAnswering()) return flushIn(retryMilliseconds);
  const [ids, upTo] = [[...unsent.keys()], revision];
  const slow = setTimeout(() => showState(true), slowMilliseconds);
  sending = true;
  sentAt = Date.now();
  const { refusal, overtaken } = await send("/entries", toSaved(ids));
  sending = false;
  clearTimeout(slow);
  if (overtaken && !isAnswering()) {
    if (ids.length) noteChangeRefused();
    return showOutcome();
  }
  if (overtaken || (refusal && refusal.code !== "validation_error")) {
    showState(!overtaken);
    return flushIn(retryMilliseconds);
  }
  // One bad entry must not hold up the others.
  const culprit = refusal?.place[1];
  for (const id of typeof culprit === "number" ? [ids[culprit]] : ids) {
    if ((unsent.get(id) ?? 0) > upTo) continue;
    unsent.delete(id);
    if (refusal) refused.add(id);
  }
  backUp();
  showState(false);
  flushIn(refusal ? 0 : typingMilliseconds);
}

/** Takes in what was entered elsewhere, unless that would change something under the signer's hands. */
async function pull() {
  const quiet = () => !sending && !unsent.size && !isAnswering() && !document.querySelector("dialog[open]");
  if (!quiet()) return;
  const asOf = revision;
  /** @type {Saved | undefined} */
  const saved = await read("/entries")
    .then((response) => (response.ok ? response.json() : undefined))
    .catch(() => undefined);
  if (!saved || revision !== asOf || !quiet()) return;
  restore(overStartingValues(saved), (id) => !refused.has(id));
  seen = valuesNow();
}

async function adoptUnsent() {
  /** @type {Saved[]} */
  const leftovers = await takeUnsent(key);
  const changedHere = new Set(unsent.keys());
  for (const saved of leftovers) restore(saved, (id) => !changedHere.has(id));
  seen = valuesNow();
  if (leftovers.length) queue(leftovers.flatMap(({ fields }) => fields.map(({ id }) => id)), 0);
}

function showPresence() {
  if (Date.now() - sentAt > presenceMilliseconds) sendUnsent();
}

/** @param {() => void} onArrival is told when entries may have come from another page */
export function keepSaving(onArrival) {
  entryEvents.addEventListener("save", noteChanges);
  for (const type of ["pointerdown", "keydown", "wheel"]) addEventListener(type, showPresence, { passive: true });
  addEventListener("online", flush);
  addEventListener("pagehide", flush);
  document.addEventListener("visibilitychange", flush);
  onReturn(() => pull().then(onArrival));
  // The last save before a reload or a switch of language can arrive after the service has made the new page.
  const switched = new URLSearchParams(location.search).has("lang");
  const reloaded = switched || performance.getEntriesByType("navigation").some((load) => "type" in load && load.type === "reload");
  adoptUnsent()
    .then(onArrival)
    .then(() => (reloaded ? pull().then(onArrival) : undefined));
}
