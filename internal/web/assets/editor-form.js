// The entries of the send dialog. They are saved as typed, and the server checks them on sending.

import { formatAddress, parseAddresses } from "./addresses.js";
import { byId, find, show } from "./editor-dom.js";

/** @typedef {{expiry_days: string, reminder_days: string, subject: string, message: string, cc: string[], certificate?: boolean, date_format?: string}} Form */

const entries = {
  expiry_days: find("#expiry", HTMLInputElement),
  reminder_days: find("#reminder", HTMLInputElement),
  subject: find("#subject", HTMLInputElement),
  message: find("#message", HTMLTextAreaElement),
  cc: find("#cc", HTMLTextAreaElement),
};
const certificate = find("#certificate", HTMLInputElement);
const dateFormat = find("#date-format", HTMLSelectElement);
const details = find("#send-details", HTMLDetailsElement);

/** @returns {Form} */
export const readForm = () => ({
  expiry_days: entries.expiry_days.value,
  reminder_days: entries.reminder_days.value,
  subject: entries.subject.value,
  message: entries.message.value,
  cc: parseAddresses(entries.cc.value).map(formatAddress),
  certificate: certificate.checked,
  date_format: dateFormat.value,
});

/** @param {Form} form */
export function fillForm(form) {
  const values = { ...form, cc: form.cc.join("\n") };
  for (const member of /** @type {(keyof typeof entries)[]} */ (Object.keys(entries))) entries[member].value = values[member];
  certificate.checked = form.certificate ?? true;
  dateFormat.value = form.date_format ?? dateFormat.options[0].value;
  details.open = Boolean(values.subject || values.message || values.cc);
  markForm([]);
}

/**
 * @param {HTMLElement} entry
 * @param {string} message Empty if nothing is wrong.
 */
function mark(entry, message) {
  entry.setAttribute("aria-invalid", String(message !== ""));
  show(byId(`${entry.id}-mistake`), message);
}

/**
 * Shows each fault at its entry, and goes to the first.
 * @param {import("./editor-call.js").Fault[]} faults
 * @returns {boolean} Whether any was about an entry.
 */
export function markForm(faults) {
  const wrong = Object.entries(entries).filter(([member, entry]) => {
    const messages = faults.filter(({ loc }) => loc?.includes(member)).map(({ msg }) => msg);
    mark(entry, messages.join("\n"));
    if (messages.length > 0 && details.contains(entry)) details.open = true;
    return messages.length > 0;
  });
  wrong[0]?.[1].focus({ preventScroll: true });
  wrong[0]?.[1].scrollIntoView({ block: "center" });
  return wrong.length > 0;
}

/** @param {boolean} locked What is typed while the draft is being sent could no longer count. */
export function lockForm(locked) {
  for (const entry of Object.values(entries)) entry.readOnly = locked;
  certificate.disabled = dateFormat.disabled = locked;
}

/** @param {(kind: "typing" | "edit") => void} changed */
export function watchForm(changed) {
  for (const entry of Object.values(entries)) {
    entry.addEventListener("input", () => {
      mark(entry, "");
      changed("typing");
    });
    entry.addEventListener("change", () => changed("edit"));
  }
  for (const choice of [certificate, dateFormat]) choice.addEventListener("change", () => changed("edit"));
}
