// Takes a signer's file to the bucket and through the scan.

import { call, read, send } from "./sign-link.js";

/** @typedef {{attachment_id: string, field_id: string, filename: string, status: string, detail?: string}} Upload */
/** @typedef {{attachment_id: string, upload_url: string, upload_headers: Record<string, string>}} Target */
/** @typedef {{upload?: Upload, refusal?: string}} Outcome neither is set if the upload was interrupted */

const pauseMilliseconds = 1_000;
const maxUnanswered = 5;

/**
 * Returns a clean upload, or else leaves none behind.
 * @param {string} fieldId
 * @param {File} file
 * @param {AbortSignal} signal
 * @param {(sent: number | undefined) => void} onProgress gets the share that is sent, and then nothing while the file is checked
 * @returns {Promise<Outcome>}
 */
export async function attach(fieldId, file, signal, onProgress) {
  const { answer, refusal } = await call("/attachments", { field_id: fieldId, filename: file.name, size_bytes: file.size });
  if (!answer) return { refusal: refusal?.code && refusal.message };
  const target = /** @type {Target} */ (/** @type {unknown} */ (answer));
  let upload;
  if (!signal.aborted && (await put(target, file, signal, onProgress))) {
    onProgress(undefined);
    upload = await verdictOn(target.attachment_id, signal);
  }
  if (upload?.status === "clean" && !signal.aborted) return { upload };
  await remove(target.attachment_id);
  return { refusal: upload?.detail };
}

/**
 * Uses XMLHttpRequest, since fetch tells no progress of an upload.
 * @param {Target} target
 * @param {File} file
 * @param {AbortSignal} signal
 * @param {(sent: number) => void} onProgress
 * @returns {Promise<boolean>}
 */
function put(target, file, signal, onProgress) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("PUT", target.upload_url);
    for (const [name, value] of Object.entries(target.upload_headers)) request.setRequestHeader(name, value);
    request.upload.addEventListener("progress", (event) => onProgress(event.loaded / file.size));
    request.addEventListener("loadend", () => resolve(request.status === 200));
    signal.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}

/**
 * Asks until the scan has ended. Returns nothing for an upload that is not there, or if the link cannot be reached.
 * @param {string} id
 * @param {AbortSignal} [signal]
 */
async function verdictOn(id, signal) {
  for (let unanswered = 0; unanswered < maxUnanswered && !signal?.aborted; ) {
    const { answer, overtaken } = await send(`/attachments/${id}/complete`, {});
    if (overtaken) break;
    if (answer && answer.status !== "scanning") return /** @type {Upload} */ (answer);
    unanswered = answer ? 0 : unanswered + 1;
    await new Promise((resolve) => setTimeout(resolve, pauseMilliseconds));
  }
  return undefined;
}

/**
 * Returns why the upload could not be removed, if it could not.
 * @param {string} id
 */
export async function remove(id) {
  return (await call(`/attachments/${id}/remove`, {})).refusal?.message;
}

/** Returns the clean uploads that the service has, oldest first. It sees through those that an earlier visit left unfinished. */
export async function cleanUploads() {
  /** @type {{attachments?: Upload[]}} */
  const { attachments = [] } = await read("/attachments")
    .then((response) => response.json())
    .catch(() => ({}));
  const settled = await Promise.all(attachments.map((upload) => (upload.status === "clean" ? upload : verdictOn(upload.attachment_id))));
  const known = settled.filter((upload) => upload !== undefined);
  await Promise.all(known.filter((upload) => upload.status === "refused").map((upload) => remove(upload.attachment_id)));
  return known.filter((upload) => upload.status === "clean");
}
