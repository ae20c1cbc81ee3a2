// Takes a picked or dropped file straight to the storage, and then opens its draft.

import { call, Refusal } from "./editor-call.js";
import { byId, find, show, text } from "./editor-dom.js";

/** @typedef {{id: string, upload_url: string, upload_headers: Record<string, string>}} Target */

const { documents, maxBytes } = byId("upload").dataset;
const picker = find("#file", HTMLInputElement);
const progress = find("#progress", HTMLProgressElement);
const drop = byId("drop");

/**
 * A second try goes on with the draft that the first one made.
 * @type {{file: File, once: number, target?: Target, stored?: boolean}}
 */
let attempt;

/** The draft without a usable file that the next one takes the place of. */
let { replaces } = byId("upload").dataset;

// A PDF's header may follow up to this many bytes of something else.
const headerWindow = 1024;

/**
 * Tells from its first bytes what would only be refused after the upload.
 * @param {File} file
 */
async function contentObjection(file) {
  const { name } = file;
  const start = await file.slice(0, headerWindow + "%PDF-".length).arrayBuffer().catch(() => null);
  if (!start) return text("unreadable", { name });
  const head = new TextDecoder("latin1").decode(start);
  if (/\.pdf$/i.test(name.trim())) return head.includes("%PDF-") ? "" : text("not-pdf", { name });
  return head.startsWith("PK") ? "" : text("not-docx", { name });
}

/** @param {File[]} files */
async function objection(files) {
  const { name, size } = files[0];
  if (files.length > 1) return text("one-file");
  if (!/\.(pdf|docx)$/i.test(name.trim())) return text("wrong-type", { name });
  if (size === 0) return text("empty", { name });
  if (size > Number(maxBytes)) return text("too-large", { name });
  return contentObjection(files[0]);
}

/** @param {FileList | null | undefined} list */
async function take(list) {
  const files = [...(list ?? [])];
  picker.value = "";
  if (files.length === 0 || drop.hidden) return;
  const refusal = await objection(files);
  if (drop.hidden) return; // another file was taken meanwhile
  show(byId("refusal"), refusal);
  byId("again").hidden = true;
  if (refusal) return;
  attempt = { file: files[0], once: Math.random() };
  upload();
}

async function upload() {
  const { file } = attempt;
  showBusy(true);
  byId("transfer-name").textContent = text("uploading", { name: file.name });
  try {
    const draft = { filename: file.name, size_bytes: file.size, replaces };
    const target = attempt.target ?? (await call(`${documents}/new?once=${attempt.once}`, draft));
    attempt.target = target;
    replaces = target.id;
    if (!attempt.stored) await put(file, target);
    attempt.stored = true;
    await call(`${documents}/${target.id}/complete`, {});
    location.replace(`${documents}/${target.id}/edit`);
  } catch (error) {
    const { code, message } = Refusal.from(error);
    showBusy(false);
    show(byId("refusal"), code === "offline" ? text("offline") : message);
    byId("log-in").hidden = code !== "unauthenticated";
    const discard = find("#discard", HTMLAnchorElement);
    discard.hidden = !attempt.target;
    discard.href = `${documents}/${replaces}/delete`;
    byId("retry").focus();
  }
}

/** @param {boolean} busy */
function showBusy(busy) {
  drop.hidden = byId("again").hidden = byId("refusal").hidden = busy;
  byId("transfer").hidden = !busy;
  progress.removeAttribute("value");
}

/**
 * Only XMLHttpRequest tells how much of a body has gone out.
 * @param {File} file
 * @param {Target} target
 * @returns {Promise<void>}
 */
function put(file, target) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("PUT", target.upload_url);
    for (const [name, value] of Object.entries(target.upload_headers)) request.setRequestHeader(name, value);
    request.upload.addEventListener("progress", (event) => (progress.value = event.loaded / file.size));
    request.addEventListener("loadend", () => {
      // An upload URL that has expired would never work again.
      if (request.status === 403) attempt = { file, once: Math.random() };
      if (request.status === 200) resolve();
      else reject(new Refusal({ code: "offline" }));
    });
    request.send(file);
  });
}

picker.addEventListener("change", () => take(picker.files));
byId("retry").addEventListener("click", upload);

// The whole window takes the file, since a near miss would otherwise open it in place of this page.
addEventListener("dragover", (event) => {
  event.preventDefault();
  drop.classList.add("over");
});
addEventListener("dragleave", () => drop.classList.remove("over"));
addEventListener("drop", (event) => {
  event.preventDefault();
  drop.classList.remove("over");
  take(event.dataTransfer?.files);
});
