// Sends the signer's answer, a signature or a decline, and finds out what counted when the reply goes missing.

import { data, one } from "./sign-dom.js";
import { isOpen, send, setLate, showOutcome, standing } from "./sign-link.js";
import { takeDeciding } from "./sign-storage.js";

/** @import { Refusal } from "./sign-link.js" */

const words = one("#finish-dialog", HTMLElement);
const slowMilliseconds = 7_000;

/**
 * The answers that were sent and not refused, any of which may have counted.
 * @type {Set<string>}
 */
const sent = new Set();
let sending = false;

// The form is still open, so nothing that an earlier page sent has counted.
takeDeciding();

/** Whether an answer is on its way, which will itself lead to the outcome. */
export function isAnswering() {
  return sending;
}

/** A change after an answer is not part of it. */
export function noteChange() {
  if (sent.size) setLate("entries");
}

/** A change that the service refuses, with no answer from this page, came after one from elsewhere. */
export function noteChangeRefused() {
  if (!sent.size) setLate("entries");
}

/** Moves on to the outcome if there is one, and says how the link stands. */
export async function lookForOutcome() {
  const now = await standing();
  if (now === "unknown") return now;
  if (now !== "ended" && isOpen(now)) return "open";
  if (now !== "ended" && sent.size) noteMismatch(now.signer.status);
  showOutcome();
  return "over";
}

/**
 * An outcome of another kind than the last answer shows that the answer did not count.
 * @param {string} status the signer's
 */
function noteMismatch(status) {
  const declined = [...sent].at(-1)?.startsWith("/decline");
  if (status !== (declined ? "declined" : "signed")) setLate(declined ? "decline" : "entries");
}

/**
 * Signs or declines, and moves on to the outcome. It returns a refusal if the signer has to try again.
 * @param {"" | "/decline"} path
 * @param {object} body
 * @param {(message: string) => void} onSlow
 */
export async function answer(path, body, onSlow) {
  const slow = setTimeout(() => onSlow(data(words, "slow")), slowMilliseconds);
  const looks = setInterval(lookForOutcome, slowMilliseconds);
  sending = true;
  const refusal = await deliver(path, body);
  clearTimeout(slow);
  clearInterval(looks);
  sending = !refusal;
  return refusal;
}

/**
 * @param {"" | "/decline"} path
 * @param {object} body
 * @returns {Promise<Refusal | undefined>}
 */
async function deliver(path, body) {
  const request = path + JSON.stringify(body);
  const ifLate = path ? "decline" : "entries";
  const repeated = sent.size === 1 && sent.has(request);
  const differs = sent.size > 0 && !repeated;
  setLate(differs ? ifLate : "");
  if (differs) {
    // Once this one is sent too, the link's state cannot tell which of the two counted.
    const before = await lookForOutcome();
    if (before === "over") return undefined;
    if (before === "open") {
      sent.clear();
      setLate("");
    }
  }
  sent.delete(request);
  sent.add(request);
  const { answer: accepted, refusal } = await send(path, body);
  if (refusal?.code) sent.delete(request);
  if (refusal) {
    const after = await lookForOutcome();
    if (after === "over") return undefined;
    return after === "unknown" && !refusal.code ? { ...refusal, message: data(words, "unknown") } : refusal;
  }
  if (accepted && differs) setLate("");
  if (!accepted && !repeated) setLate(ifLate);
  if (accepted || (await lookForOutcome()) !== "over") showOutcome();
  return undefined;
}
