// The verify page: hashes a file in the browser and asks the service about the hash.

import { dateFormat } from "./locale.js";

/** @typedef {{kind: string, facts?: Record<string, string>}} Outcome The id of a template, and what fills it. */

/**
 * @typedef {object} Sealed What the service knows of a file that it sealed.
 * @property {true} sealed
 * @property {"live" | "test"} mode
 * @property {string} sealed_at
 * @property {"document" | "certificate"} kind
 * @property {number} [signer_count]
 * @property {number} [approver_count]
 * @property {number[]} [certificate_pages]
 */

const maxBytes = 500 * 2 ** 20;
const patienceMs = 30_000;
// Viewers accept a PDF whose header is this far in.
const headerBytes = 1024;
// The seal of an audit report lies within this much of the file's end.
const reportTailBytes = 2 ** 20;

const picker = /** @type {HTMLInputElement} */ (document.getElementById("file"));
const zone = /** @type {HTMLElement} */ (document.getElementById("drop"));
const outcome = /** @type {HTMLElement} */ (document.getElementById("outcome"));

const moments = dateFormat({ dateStyle: "long", timeStyle: "long" });

/** @type {File[]} */
let chosen = [];

/** @param {File} file */
async function hashOf(file) {
  const digest = await crypto.subtle.digest("SHA-256", await file.arrayBuffer());
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @param {string} sha256
 * @returns {Promise<{sealed: false} | Sealed>}
 */
async function ask(sha256) {
  const response = await fetch(location.pathname, {
    method: "POST",
    headers: { "Content-Type": "application/json", Accept: "application/json" },
    body: JSON.stringify({ sha256 }),
    signal: AbortSignal.timeout(patienceMs),
  });
  if (!response.ok) throw new Error(`status ${response.status}`);
  return response.json();
}

/**
 * @param {Sealed} answer
 * @returns {Record<string, string>}
 */
function factsOf({ sealed_at, signer_count, approver_count, certificate_pages: pages }) {
  /** @type {Record<string, string>} */
  const facts = { when: moments.format(new Date(sealed_at)) };
  if (signer_count !== undefined) facts.signers = String(signer_count);
  if (approver_count) facts.approvers = String(approver_count);
  if (!pages) facts.alone = "";
  else if (pages.length === 0) facts.none = "";
  else if (pages.length === 1) facts.page = String(pages[0]);
  else facts.pages = `${pages[0]}–${pages[pages.length - 1]}`;
  return facts;
}

/**
 * Reports are sealed as they are downloaded, so the service knows none by its hash. This is only the file's own word.
 * @param {File} file
 */
async function claimsToBeReport(file) {
  return /\/ParaphRecord\s*<<[^>]*\/Kind \/audit_report/.test(await file.slice(-reportTailBytes).text());
}

/**
 * @param {File[]} files
 * @returns {Promise<Outcome>}
 */
async function judge([file, ...others]) {
  if (!isSecureContext) return { kind: "insecure" };
  if (others.length > 0) return { kind: "several" };
  if (file.size > maxBytes) return { kind: "too-large" };

  const facts = { name: file.name, hash: await hashOf(file) };
  const answer = await ask(facts.hash);
  if (answer.sealed) {
    const kind = answer.mode === "live" && answer.kind === "certificate" ? answer.kind : answer.mode;
    return { kind, facts: { ...facts, ...factsOf(answer) } };
  }
  if (await claimsToBeReport(file)) return { kind: "report", facts };
  const isPDF = (await file.slice(0, headerBytes).text()).includes("%PDF-");
  return { kind: isPDF ? "unknown" : "no-pdf", facts };
}

/** @param {Outcome} shown */
function show({ kind, facts = {} }) {
  const template = /** @type {HTMLTemplateElement} */ (document.getElementById(kind));
  outcome.replaceChildren(template.content.cloneNode(true));
  for (const part of outcome.querySelectorAll("[data-if]")) {
    const needs = part.getAttribute("data-if")?.split(" ") ?? [];
    if (!needs.some((name) => name in facts)) part.remove();
  }
  for (const [name, value] of Object.entries(facts)) {
    const fact = outcome.querySelector(`[data-fact=${name}]`);
    if (fact) fact.textContent = (fact.textContent || "#").replace("#", () => value);
  }
  outcome.querySelector("button")?.addEventListener("click", () => {
    picker.focus();
    check(chosen);
  });
  outcome.scrollIntoView({ block: "nearest" });
}

/** @param {File[]} files */
async function check(files) {
  if (files.length === 0) return;
  chosen = files;
  show({ kind: "busy" });
  const result = await judge(files).catch(() => ({ kind: "failed" }));
  // A slow answer must not be taken for that of a file chosen since.
  if (chosen === files) show(result);
}

function checkPicked() {
  check([...(picker.files ?? [])]);
  // Otherwise picking the same name again would go unnoticed.
  picker.value = "";
}

picker.addEventListener("change", checkPicked);
checkPicked();

// The whole page takes the drop, so that a near miss does not open the file in its place.
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  zone.classList.add("over");
});
document.addEventListener("dragleave", () => zone.classList.remove("over"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  zone.classList.remove("over");
  check([...(event.dataTransfer?.files ?? [])]);
});
