// Opens the send dialog, sends, and finds out what counted if no answer comes.

import { call, patienceMs, Refusal } from "./editor-call.js";
import { checkDraft } from "./editor-check.js";
import { byId, find, show, text } from "./editor-dom.js";
import { documentURL, draft } from "./editor-draft.js";
import { lockForm, markForm, watchForm } from "./editor-form.js";
import { showMistake } from "./editor-inspector.js";
import { draftURL, explain, markMistakes, revision, save, saveSoon, trouble } from "./editor-save.js";
import { drawRecipients, drawWarnings } from "./editor-summary.js";

const dialog = find("#send-dialog", HTMLDialogElement);
const troubleHome = document.createComment("");
const checkEveryMs = 3000;
let isSending = false;
/** Counts the requests to send, so that only the latest is followed up. */
let attempts = 0;
/** Whether a request to send is without an answer, and the draft has not been read since. */
let isInDoubt = false;

async function review() {
  const stored = await checkDraft(byId("open-send"));
  if (!stored) return;
  drawRecipients();
  drawWarnings(stored.signers.map(({ email }) => email));
  setSending(false);
  say("");
  // Behind the dialog, trouble with saving could be neither read nor resolved.
  byId("send-buttons").before(byId("trouble"));
  dialog.showModal();
}

/** @param {boolean} sending */
function setSending(sending) {
  isSending = sending;
  lockForm(sending);
  byId("send").ariaDisabled = String(sending);
  byId("send").textContent = text(sending ? "sending" : byId("send-warnings").hidden ? "send-now" : "send-anyway");
  find("#close-send", HTMLButtonElement).disabled = sending;
}

/** @param {string} message */
function say(message) {
  const isNew = message !== byId("send-refusal").textContent;
  show(byId("send-refusal"), message);
  if (message && isNew) byId("send-buttons").scrollIntoView({ block: "nearest" });
}

async function send() {
  if (isSending) return;
  setSending(true);
  say("");
  if (await save()) return post(revision);
  setSending(false);
  sayNotSent();
}

function sayNotSent() {
  if (trouble !== "sent") say(text(isInDoubt ? "send-unknown" : "not-sent"));
}

/**
 * The server sends a revision once, and answers each repeat as it did the first.
 * @param {string} seen
 */
async function post(seen) {
  const attempt = ++attempts;
  let isFollowed = false;
  const follow = () => {
    if (!isFollowed) findOut(seen, attempt);
    isFollowed = true;
  };
  try {
    await call(`${documentURL}/send`, { revision: seen }, () => {
      say(text("send-slow"));
      follow();
    });
    location.replace(documentURL);
  } catch (error) {
    const refusal = Refusal.from(error);
    if (attempt !== attempts) return;
    setSending(false);
    if (refusal.code !== "offline") return explainRefusal(refusal);
    isInDoubt = true;
    say(text("send-unknown"));
    follow();
  }
}

/**
 * Reads the draft until a request that got no answer can no longer be at work.
 * @param {string} seen
 * @param {number} attempt
 */
async function findOut(seen, attempt) {
  const settledAt = Date.now() + patienceMs;
  for (let isKnown = false; !isKnown || Date.now() < settledAt; ) {
    const stored = await call(draftURL).catch(Refusal.from);
    if (attempt !== attempts) return;
    isKnown = !(stored instanceof Refusal);
    // Asking again tells whether it was this page that sent it, and has the next page say so.
    if (isKnown && !stored.editable) return post(seen);
    if (isKnown) isInDoubt = false;
    if (isKnown && !isSending) say(text("send-failed"));
    if (!isKnown && stored.code === "unauthenticated") await explain(stored);
    else if (!isKnown && stored.code !== "offline") return say(stored.message);
    await new Promise((resolve) => setTimeout(resolve, checkEveryMs));
  }
}

/** @param {Refusal} refusal */
async function explainRefusal(refusal) {
  attempts++;
  say("");
  if (markForm(refusal.faults)) return;
  const [wrongId] = markMistakes(refusal.faults, { ...draft, revision });
  const wrongField = draft.fields.find(({ id }) => id === wrongId);
  if (wrongField) {
    dialog.close();
    return showMistake(wrongField);
  }
  if (refusal.code !== "conflict" && refusal.code !== "unauthenticated") return say(refusal.message);
  await explain(refusal);
  sayNotSent();
}

export function startSending() {
  byId("trouble").before(troubleHome);
  byId("open-send").addEventListener("click", review);
  byId("send").addEventListener("click", send);
  byId("close-send").addEventListener("click", () => dialog.close());
  // Another version may have other signers, who have to be checked afresh.
  byId("take-theirs").addEventListener("click", () => dialog.close());
  dialog.addEventListener("cancel", (event) => isSending && event.preventDefault());
  dialog.addEventListener("close", () => dialog.open || troubleHome.after(byId("trouble")));
  watchForm((kind) => {
    drawRecipients();
    saveSoon(kind);
  });
}
