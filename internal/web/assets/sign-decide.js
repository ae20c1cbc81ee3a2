// The two ways to end: signing with consent, and declining with a reason.

import { answer } from "./sign-answer.js";
import { data, formDialog, once, one } from "./sign-dom.js";
import { entries, save } from "./sign-entries.js";
import { fields } from "./sign-fields.js";
import { standing } from "./sign-link.js";
import { pageEvents, unseenPages } from "./sign-pages.js";

/** @import { Field } from "./sign-fields.js" */
/** @import { Refusal } from "./sign-link.js" */

const finishDialog = formDialog("#finish-dialog", sign);
const consent = one("#consent", HTMLInputElement);
const consentText = one("#consent-text", HTMLElement);
const finishError = one("#finish-error", HTMLElement);
const loadUnseen = one("#load-unseen", HTMLElement);
const declineDialog = formDialog("#decline-dialog", decline);
const reason = one("#reason", HTMLTextAreaElement);
const declineError = one("#decline-error", HTMLElement);

/** @type {(field: Field, message: string) => void} */
let onRefusedField;

/** @param {typeof onRefusedField} then is told of a field whose mark the service refused */
export function askForConsent(then) {
  onRefusedField = then;
  consent.checked = entries.consent === consentText.textContent;
  finishError.textContent = "";
  finishDialog.showModal();
  showUnseen();
  consent.focus();
}

/** Holds the signature back while a page that the signer came to is missing, and says which. */
function showUnseen() {
  const [first, ...others] = unseenPages();
  one("#unseen", HTMLElement).hidden = !first;
  one("#sign", HTMLButtonElement).disabled = Boolean(first);
  if (!first) return;
  const notice = one("#unseen-text", HTMLElement);
  const text = [
    data(notice, first.state === "failed" ? "failed" : "loading").replace("#", String(first.number)),
    others.length ? data(notice, "more").replace("#", others.map(({ number }) => number).join(", ")) : "",
    data(notice, "rule"),
  ].join(" ");
  if (notice.textContent !== text) notice.textContent = text; // or screen readers would say it again
  loadUnseen.textContent = data(loadUnseen, "label").replace("#", String(first.number));
}

function goToUnseen() {
  const unseen = unseenPages();
  finishDialog.close();
  unseen[0]?.sheet.scrollIntoView();
  for (const page of unseen) page.reload();
}

export function askForReason() {
  reason.value = entries.reason;
  declineError.textContent = "";
  declineDialog.showModal();
  reason.focus();
}

/**
 * The service repeats the first mark of a kind in required fields that are left out. So the most used one goes first, and only once.
 * Typed text is sent for each field, so that a refusal names the one that is too small.
 * A field that is left out keeps its starting value, so one that was emptied is sent too.
 */
function fieldsToSend() {
  /** @type {Map<string, Field[]>} */
  const groups = new Map();
  for (const field of fields.filter(({ filled }) => filled)) {
    const key = `${field.kind} ${entries.placed[field.id]}`;
    groups.set(key, [...(groups.get(key) ?? []), field]);
  }
  const kindsSent = new Set();
  const largestFirst = [...groups.values()].sort((a, b) => b.length - a.length);
  const emptied = fields.filter((field) => field.start && !field.filled);
  const entered = largestFirst.flatMap((group) => {
    const [first] = group;
    const repeated = first.type.repeats && !first.mark?.text && !kindsSent.has(first.kind);
    kindsSent.add(first.kind);
    return repeated ? group.filter((field) => field === first || field.optional) : group;
  });
  return [...entered, ...emptied];
}

/** @param {Field} field */
function entryOf({ id, mark }) {
  return mark?.attachment_id ? { id, attachment_id: mark.attachment_id } : { id, ...mark };
}

/** @param {Field[]} sent */
async function postSignature(sent) {
  const body = { consent: consent.checked, consent_text: consentText.textContent, fields: sent.map(entryOf) };
  const post = (/** @type {object} */ whole) => answer("", whole, (message) => report(finishDialog, finishError, { message }));
  const refusal = await post({ ...body, time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone });
  // A signer cannot repair a zone that the service does not know, so the date is then that of UTC.
  return refusal?.place[0] === "time_zone" ? post(body) : refusal;
}

async function sign() {
  if (unseenPages().length) return showUnseen();
  finishError.textContent = consent.checked ? "" : data(consent, "missing");
  if (!consent.checked) return consent.focus();
  const sent = fieldsToSend();
  const refusal = await once("#sign", () => postSignature(sent));
  if (!refusal) return;
  const [member, index] = refusal.place;
  if (member === "consent_text") await showNewConsent();
  if (member === "fields" && typeof index === "number") {
    finishDialog.close();
    onRefusedField(sent[index], refusal.message);
  } else {
    report(finishDialog, finishError, refusal);
  }
}

/** The operator has changed the words since this page was made, so they are put to the signer afresh. */
async function showNewConsent() {
  consent.checked = false;
  const now = await standing();
  if (typeof now === "object") consentText.textContent = now.consent_text;
}

async function decline() {
  const given = reason.value.trim();
  declineError.textContent = given ? "" : data(reason, "missing");
  if (!given) return reason.focus();
  const onSlow = (/** @type {string} */ message) => report(declineDialog, declineError, { message });
  const refusal = await once("#confirm-decline", () => answer("/decline", { reason: given }, onSlow));
  if (refusal) report(declineDialog, declineError, refusal);
}

/**
 * Shows a refusal, even if the dialog was closed while the request ran.
 * @param {HTMLDialogElement} dialog
 * @param {HTMLElement} error
 * @param {Pick<Refusal, "message">} refusal
 */
function report(dialog, error, refusal) {
  if (!dialog.open) dialog.showModal();
  error.textContent = refusal.message;
}

pageEvents.addEventListener("change", showUnseen);
loadUnseen.addEventListener("click", goToUnseen);
consent.addEventListener("change", () => {
  finishError.textContent = "";
  entries.consent = consent.checked ? (consentText.textContent ?? "") : "";
  save();
});
reason.addEventListener("input", () => {
  declineError.textContent = "";
  entries.reason = reason.value;
  save();
});
