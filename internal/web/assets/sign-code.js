// The page that asks for a one-time code before it shows the document.

import { data, once, one, root } from "./sign-dom.js";
import { call, link, onReturn, read, showOutcome } from "./sign-link.js";

/** @typedef {{live: boolean, expires_at?: string, mail?: string}} Status */

const ask = one("#ask", HTMLElement);
const form = one("#enter", HTMLFormElement);
const input = one("#code", HTMLInputElement);
const error = one("#code-error", HTMLElement);
const trouble = one("#code-trouble", HTMLElement);
const sent = one("#code-sent", HTMLElement);

const slowMs = 8000;
const firstPauseMs = 1000;
const longestPauseMs = 20_000;
const linkEnded = [404, 410];

/** @type {Status} */
let status = JSON.parse(data(root, "status"));
/** The code that was last refused as wrong. Sending it again would only cost an attempt. */
let wrong = "";
/** Ends the watch, so that its older news cannot overwrite the outcome of a step. */
let stopWatching = () => {};

/** @param {HTMLElement} notice @param {string} text A reader announces a notice each time that it is set. */
function say(notice, text) {
  if (notice.textContent !== text) notice.textContent = text;
}

/** A mail that came back may be an automatic reply, so its code can still be entered. */
function show() {
  const enterable = status.live && status.mail !== "failed";
  say(trouble, status.live && status.mail ? data(trouble, status.mail) : "");
  if (!status.live || status.mail) say(sent, "");
  if (form.hidden !== enterable) return;
  ask.hidden = enterable;
  form.hidden = !enterable;
  (enterable ? input : one("#send-code", HTMLElement)).focus();
}

/** @returns {Promise<Status>} where the code stands, or what was last known if there is no answer */
async function readStatus() {
  try {
    const response = await read("/code/status");
    if (linkEnded.includes(response.status)) showOutcome();
    return response.ok ? await response.json() : status;
  } catch {
    return status;
  }
}

/** Mail goes out from a queue, so its refusal comes some time after the request was answered. */
async function watch(pause = firstPauseMs) {
  stopWatching();
  let stopped = false;
  stopWatching = () => (stopped = true);
  for (; status.live; pause = Math.min(pause + firstPauseMs, longestPauseMs)) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    const latest = stopped ? status : await readStatus();
    if (stopped) return;
    status = latest;
    if (!status.live) say(error, data(error, "expired"));
    show();
  }
}

/**
 * Takes one step at a time. A step returns nothing if the page is being left.
 * @param {string} button
 * @param {() => Promise<true | undefined>} take
 */
function step(button, take) {
  return once(button, async () => {
    stopWatching();
    error.textContent = sent.textContent = "";
    const slow = setTimeout(() => say(error, data(error, "slow")), slowMs);
    const stays = await take();
    clearTimeout(slow);
    if (!stays) return undefined;
    show();
    watch();
    return true;
  });
}

async function sendCode() {
  const before = status;
  const { answer, refusal } = await call("/code", {});
  if (!answer && !refusal) return undefined;
  status = answer ? { live: true, expires_at: answer.expires_at } : await readStatus();
  const onlyAnswerLost = !refusal?.code && status.live && status.expires_at !== before.expires_at;
  if (answer || onlyAnswerLost) {
    input.value = wrong = error.textContent = "";
    say(sent, data(sent, form.hidden ? "first" : "again"));
    input.focus();
  } else {
    say(error, refusal?.message ?? "");
  }
  return true;
}

async function verify() {
  const code = input.value;
  const { answer, refusal } = await call("/verify", { code });
  if (!answer && !refusal) return undefined;
  // A frame on another site, or a browser without cookies, has to keep the pass in its URL.
  const cookieWorks = !refusal?.code && (await read().then((response) => response.ok, () => false));
  if (answer || cookieWorks) {
    location.replace(answer && !cookieWorks ? answer.url : link);
    return undefined;
  }
  wrong = refusal?.code === "code_wrong" ? code : "";
  status = await readStatus();
  say(error, refusal?.code || status.live ? (refusal?.message ?? "") : data(error, "lost"));
  return true;
}

for (const button of ["#send-code", "#resend-code"]) one(button, HTMLElement).addEventListener("click", () => step(button, sendCode));
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const repeated = wrong !== "" && input.value === wrong && error.textContent !== "";
  if (repeated || (await step("#verify", verify))) input.select();
});
onReturn(() => document.querySelector(".working") ?? watch(0));
show();
if (!form.hidden) input.focus();
watch();
