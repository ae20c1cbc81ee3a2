// Calls the signing link's JSON interface.

import { data, root } from "./sign-dom.js";
import { noteDeciding } from "./sign-storage.js";

/** @typedef {{message: string, place: (string | number)[], code?: string}} Refusal */
/** @typedef {{document: {status: string, sealed: boolean}, signer: {status: string}, consent_text: string}} Visit */
/** @typedef {"" | "entries" | "decline"} Late */

export const link = data(root, "link");
// A program is refused in German or English, and a page in its own language.
export const headers = { Accept: "application/json", "Paraph-Page-Language": document.documentElement.lang };
// With these, the link's own page says best what has happened: done in another tab, replaced, expired or cancelled.
const overtaken = [404, 409, 410];
// The gateway gives up on a request sooner than this, which leaves time to send a picture.
const patienceMilliseconds = 60_000;
const readPatienceMilliseconds = 6_000;

/** @type {Late} */
let late = "";
let leaving = false;

/**
 * Says what the outcome's page has to call too late, should the signer's answer turn out to be given already.
 * @param {Late} what
 */
export function setLate(what) {
  if (leaving) return;
  late = what;
  noteDeciding(late);
}

/** Loads the link's page afresh. The form marks the URL, so that the next page can tell a fresh outcome from a later visit. */
export function showOutcome() {
  if (leaving) return;
  leaving = true;
  // The load can fail or be stopped, and a later look then starts it again.
  setTimeout(() => (leaving = false), readPatienceMilliseconds);
  const onForm = document.querySelector("#viewer") !== null;
  const picked = new URLSearchParams(location.search).has("lang") ? `&lang=${document.documentElement.lang}` : "";
  location.replace(link + (onForm ? fromForm(late) + picked : location.search));
}

/**
 * Returns the query of an outcome's page that follows the form.
 * @param {string} tooLate
 */
export function fromForm(tooLate) {
  return `?finished=1${tooLate && `&late=${tooLate}`}`;
}

/** Reports, once, whether the signer has come straight from the form. */
export function takeFinished() {
  const url = new URL(location.href);
  if (!url.searchParams.has("finished")) return false;
  url.searchParams.delete("finished");
  history.replaceState(null, "", url);
  return true;
}

/**
 * @param {Response} response
 * @param {{code?: string}} answer
 */
function isOvertaken(response, answer) {
  if (answer.code === "not_ready") return false; // an attachment is still being scanned
  return overtaken.includes(response.status) || answer.code === "code_required";
}

/**
 * Posts to the link. A refusal without a code means that no answer came, so the request may have counted or not.
 * @param {string} path
 * @param {object} body
 * @returns {Promise<{answer?: Record<string, string>, refusal?: Refusal, overtaken?: boolean}>}
 */
export async function send(path, body) {
  const unreachable = { message: data(root, "unreachable"), place: [] };
  const text = JSON.stringify(body);
  try {
    const response = await fetch(link + path, {
      method: "POST",
      headers: { ...headers, "Content-Type": "application/json" },
      body: text,
      // A small request outlives its tab. Browsers allow 64 KB for all of them together.
      keepalive: text.length < 8_000,
      signal: AbortSignal.timeout(patienceMilliseconds),
    });
    if (response.status >= 500) return { refusal: unreachable };
    const answer = response.status === 204 ? {} : await response.json();
    if (response.ok) return { answer };
    if (isOvertaken(response, answer)) return { overtaken: true };
    const { code, detail, errors: [invalid] = [] } = answer;
    return { refusal: { code, message: invalid?.msg ?? detail ?? unreachable.message, place: invalid?.loc.slice(1) ?? [] } };
  } catch {
    return { refusal: unreachable };
  }
}

/**
 * Is send, but returns neither an answer nor a refusal if the page has been overtaken, and is being replaced.
 * @param {string} path
 * @param {object} body
 */
export async function call(path, body) {
  const result = await send(path, body);
  if (result.overtaken) showOutcome();
  return result;
}

/**
 * Reads the link, or something below it.
 * @param {string} [path]
 */
export function read(path = "") {
  return fetch(link + path, { headers, signal: AbortSignal.timeout(readPatienceMilliseconds) });
}

/**
 * Asks where things stand. Without an answer that is unknown, and a link that no longer works has ended.
 * @returns {Promise<Visit | "ended" | "unknown">}
 */
export async function standing() {
  try {
    const response = await read();
    const answer = await response.json();
    if (response.ok) return answer;
    return isOvertaken(response, answer) ? "ended" : "unknown";
  } catch {
    return "unknown";
  }
}

/**
 * Asks where things stand, and loads the page afresh if it no longer holds.
 * @param {(visit: Visit) => boolean} holds
 */
export async function reloadUnless(holds) {
  const now = await standing();
  if (now === "ended" || (now !== "unknown" && !holds(now))) showOutcome();
}

/**
 * Whether the signer has yet to sign or decline.
 * @param {Visit} visit
 */
export function isOpen(visit) {
  return visit.signer.status === "pending" && visit.document.status === "pending";
}

/** @param {() => void} look runs whenever the signer comes back to this tab */
export function onReturn(look) {
  document.addEventListener("visibilitychange", () => document.hidden || look());
}
