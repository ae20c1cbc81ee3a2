// Makes a draft and takes its files straight to the storage. A second try goes on where the first one stopped.

import { call, Refusal } from "./editor-call.js";
import { byId, find, show, text } from "./editor-dom.js";
import { sizeOf } from "./upload-check.js";

/** @typedef {{upload_url: string, upload_headers: Record<string, string>}} Target */
/** @typedef {{files: File[], variables: Record<string, string>}} Wanted */
/** @typedef {Wanted & {once: number, draft?: {id: string, uploads: Target[]}, stored: number}} Attempt */

const { documents } = byId("upload").dataset;
const progress = find("#progress", HTMLProgressElement);

/** @type {Attempt | undefined} */
let attempt;

/** The draft without usable files that the next one takes the place of. */
let { replaces } = byId("upload").dataset;

/** The address of the draft that the last try has left, if it has. */
export const leftDraft = () => attempt?.draft && `${documents}/${attempt.draft.id}`;

/** @type {(a: Wanted, b: Wanted) => boolean} */
const isSame = (a, b) => a.files.length === b.files.length && a.files.every((file, i) => file === b.files[i]) &&
  JSON.stringify(a.variables) === JSON.stringify(b.variables);

/**
 * @param {Wanted} wanted
 * @returns {Promise<string>} The draft's address.
 */
export async function transfer(wanted) {
  if (!attempt || !isSame(attempt, wanted)) attempt = { ...wanted, once: Math.random(), stored: 0 };
  const current = attempt;
  const { files, variables } = current;
  progress.removeAttribute("value");
  sayFile(files, Math.min(current.stored, files.length - 1));
  const [first, ...more_files] = files.map(({ name, size }) => ({ filename: name, size_bytes: size }));
  const draft = current.draft ?? (await call(`${documents}/new?once=${current.once}`, { ...first, more_files, variables, replaces }));
  current.draft = draft;
  replaces = draft.id;
  for (; current.stored < files.length; current.stored++) await store(files, current.stored, draft.uploads[current.stored]);
  await call(`${documents}/${draft.id}/complete`, {});
  return `${documents}/${draft.id}`;
}

/** @type {(files: File[], index: number) => void} */
function sayFile(files, index) {
  show(byId("transfer-name"), text(files.length > 1 ? "uploading-of" : "uploading", { name: files[index].name, number: index + 1, count: files.length }));
}

/** @type {(files: File[], index: number, target: Target) => Promise<void>} */
async function store(files, index, target) {
  sayFile(files, index);
  const before = sizeOf(files.slice(0, index));
  const status = await put(files[index], target, (bytes) => (progress.value = (before + bytes) / sizeOf(files)));
  if (status === 200) return;
  // An upload URL that has expired would never work again.
  if (status === 403) attempt = undefined;
  throw new Refusal({ code: "cut_off", detail: `${files[index].name}: ${text("offline")}` });
}

/**
 * Only XMLHttpRequest tells how much of a body has gone out.
 * @param {File} file
 * @param {Target} target
 * @param {(bytes: number) => void} report
 * @returns {Promise<number>} The answer's status, or 0 without one.
 */
function put(file, target, report) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("PUT", target.upload_url);
    for (const [name, value] of Object.entries(target.upload_headers)) request.setRequestHeader(name, value);
    request.upload.addEventListener("progress", (event) => report(event.loaded));
    request.addEventListener("loadend", () => resolve(request.status));
    request.send(file);
  });
}
