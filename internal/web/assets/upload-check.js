// Tells what would only be refused after the upload.

import { byId, text } from "./editor-dom.js";

const { maxBytes, maxFiles } = byId("upload").dataset;

/** @param {File} file */
export const isWord = ({ name }) => /\.docx$/i.test(name.trim());

// A PDF's header may follow up to this many bytes of something else.
const headerWindow = 1024;

/** @param {File} file */
async function contentObjection(file) {
  const { name } = file;
  const start = await file.slice(0, headerWindow + "%PDF-".length).arrayBuffer().catch(() => null);
  if (!start) return text("unreadable", { name });
  const head = new TextDecoder("latin1").decode(start);
  if (!isWord(file)) return head.includes("%PDF-") ? "" : text("not-pdf", { name });
  return head.startsWith("PK") ? "" : text("not-docx", { name });
}

/** @param {File} file */
export async function objection(file) {
  const { name, size } = file;
  if (!/\.(pdf|docx)$/i.test(name.trim())) return text("wrong-type", { name });
  if (size === 0) return text("empty", { name });
  if (size > Number(maxBytes)) return text("too-large", { name });
  return contentObjection(file);
}

/** @param {File[]} files */
export const sizeOf = (files) => files.reduce((sum, { size }) => sum + size, 0);

/**
 * @param {File} file
 * @param {File[]} others Those that it is to be joined with.
 */
export function lackOfRoom({ name, size }, others) {
  if (others.length >= Number(maxFiles)) return text("too-many", { name, count: Number(maxFiles) });
  return size + sizeOf(others) > Number(maxBytes) ? text("too-large-together", { name }) : "";
}
