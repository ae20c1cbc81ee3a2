// The dialog in which a signer attaches a file.

import { fitted } from "./sign-attach-photo.js";
import { attach, cleanUploads, remove } from "./sign-attach-upload.js";
import { data, formDialog, one } from "./sign-dom.js";

/** @import { Upload } from "./sign-attach-upload.js" */
/** @typedef {{attachment_id: string, text: string}} Attached */

const dialog = formDialog("#attach-dialog", () => dialog.close());
const error = one("#attach-error", HTMLElement);
const status = one("#attach-status", HTMLElement);
const progress = one("#attach-progress", HTMLProgressElement);
const choose = one("#attach-choose", HTMLElement);
const camera = one("#attach-camera", HTMLElement);
const removal = one("#attach-remove", HTMLElement);
const done = one("#attach-done", HTMLElement);
const maxBytes = Number(data(dialog, "maxMegabytes")) * 2 ** 20;

/** @type {Map<string, Attached>} */
const files = new Map();
let fieldId = "";
/** @type {{name: string, stop: AbortController} | undefined} */
let underWay;
/** @type {Promise<unknown>} */
let removing = Promise.resolve();

/** @param {Upload} upload */
function keep(upload) {
  files.set(upload.field_id, { attachment_id: upload.attachment_id, text: upload.filename });
}

/** Returns the files that the signer has attached so far, on any device, by field. */
export async function attachedFiles() {
  const uploads = await cleanUploads();
  // A file that was attached meanwhile is newer.
  uploads.filter((upload) => !files.has(upload.field_id)).forEach(keep);
  return files;
}

/**
 * Resolves when the dialog closes: with the field's new file, null if it has none any more, or undefined if nothing changed.
 * @param {{id: string, label: string}} field
 * @returns {Promise<Attached | null | undefined>}
 */
export async function askForFile(field) {
  if (dialog.open) return undefined;
  const before = files.get(field.id);
  fieldId = field.id;
  one("#attach-title", HTMLElement).textContent = field.label;
  dialog.showModal();
  show();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  cancel();
  await removing;
  const after = files.get(field.id);
  return after === before ? undefined : (after ?? null);
}

function cancel() {
  underWay?.stop.abort();
  underWay = undefined;
}

/** @param {string} [refusal] */
function show(refusal = "") {
  const file = files.get(fieldId);
  one("#attach-file", HTMLElement).hidden = !file && !underWay;
  one("#attach-name", HTMLElement).textContent = underWay?.name ?? file?.text ?? "";
  status.textContent = data(dialog, underWay ? "uploading" : "attached");
  error.textContent = refusal;
  progress.value = 0;
  progress.hidden = !underWay;
  choose.hidden = camera.hidden = Boolean(underWay);
  choose.textContent = data(choose, file ? "again" : "first");
  choose.classList.toggle("primary", !file);
  done.hidden = !file || Boolean(underWay);
  if (underWay) one("[data-close]", HTMLElement, dialog).focus();
  else (file && !refusal ? done : choose).focus();
}

/** @param {File} chosen */
async function upload(chosen) {
  cancel();
  const stop = new AbortController();
  underWay = { name: chosen.name, stop };
  show();
  const file = await fitted(chosen, maxBytes);
  if (stop.signal.aborted) return;
  const refusal = file.size === 0 ? data(dialog, "empty") : file.size > maxBytes ? data(dialog, "tooLarge") : await transfer(file, stop.signal);
  if (stop.signal.aborted) return;
  underWay = undefined;
  show(refusal);
}

/**
 * Returns why the file is not attached, if it is not.
 * @param {File} file
 * @param {AbortSignal} signal
 */
async function transfer(file, signal) {
  const outcome = await attach(fieldId, file, signal, (sent) => {
    if (signal.aborted) return;
    if (sent !== undefined) {
      progress.value = sent;
      return;
    }
    progress.removeAttribute("value");
    status.textContent = data(dialog, "checking");
  });
  if (!outcome.upload) return outcome.refusal || data(dialog, "interrupted");
  keep(outcome.upload);
  return "";
}

/** Stops an upload that is under way, or else takes the field's file back. */
async function takeBack() {
  const id = fieldId;
  const file = underWay ? undefined : files.get(id);
  cancel();
  const refusal = file && (await remove(file.attachment_id));
  if (file && !refusal && files.get(id) === file) files.delete(id);
  if (id === fieldId && !underWay) show(refusal);
}

/**
 * @param {HTMLElement} button
 * @param {string} selector its file input
 */
function offer(button, selector) {
  const input = one(selector, HTMLInputElement);
  button.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    input.value = ""; // so that the same file can be chosen again
    if (file) upload(file);
  });
}

offer(choose, "#attach-input");
offer(camera, "#attach-photo");
removal.addEventListener("click", () => (removing = takeBack()));
