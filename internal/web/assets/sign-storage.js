// What the browser itself keeps for a signer: the tab's own state, and entries that have not reached the service.

import { data, root } from "./sign-dom.js";
import { ifPossible } from "./storage.js";

const tabName = `paraph.sign.${data(root, "signer")}`;
const decidingName = `${tabName}.deciding`;
const anyUnsent = "paraph.unsent.";
const signersUnsent = `${anyUnsent}${data(root, "signer")}.`;
// Each page has a name of its own, so that two tabs do not overwrite each other. It ends in the page's age.
const pagesUnsent = `${signersUnsent}${Math.random().toString(36).slice(2)}.${Date.now()}`;
const unsentLifetime = 90 * 24 * 3600_000;
const nonceLength = 12;

/**
 * Returns the tab's state, unless it is that of the person before a correction.
 * @param {string} owner
 */
export function readTab(owner) {
  const kept = ifPossible(() => JSON.parse(sessionStorage.getItem(tabName) ?? "{}"));
  if (kept?.owner === owner) return kept.state;
  ifPossible(() => sessionStorage.removeItem(tabName));
  return {};
}

/**
 * @param {string} owner
 * @param {object} state
 */
export function writeTab(owner, state) {
  ifPossible(() => sessionStorage.setItem(tabName, JSON.stringify({ owner, state })));
}

/**
 * Notes that the signer has sent their answer, and what came after it, for a page that is reloaded before the outcome is known.
 * @param {string} late
 */
export function noteDeciding(late) {
  ifPossible(() => sessionStorage.setItem(decidingName, late));
}

/** Returns that note, once. */
export function takeDeciding() {
  const late = ifPossible(() => sessionStorage.getItem(decidingName));
  ifPossible(() => sessionStorage.removeItem(decidingName));
  return late ?? undefined;
}

/** @param {string} prefix */
function unsentNames(prefix) {
  return ifPossible(() => Object.keys(localStorage).filter((name) => name.startsWith(prefix))) ?? [];
}

/** @param {string[]} names */
function remove(names) {
  for (const name of names) ifPossible(() => localStorage.removeItem(name));
}

/** Removes all that the browser holds of this signer. */
export function forget() {
  ifPossible(() => sessionStorage.removeItem(tabName));
  remove(unsentNames(signersUnsent));
}

/** @param {string} base64 */
function bytesOf(base64) {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

/** @param {string} key in base64 */
function cipherKey(key) {
  return crypto.subtle.importKey("raw", bytesOf(key), "AES-GCM", false, ["encrypt", "decrypt"]);
}

let writing = Promise.resolve();

/**
 * Keeps what is unsent for the signer's next page, which can be another tab with a newer link.
 * Others may use this browser, so it is encrypted with a key that only this person's links give.
 * @param {string} key
 * @param {object | undefined} unsent none once all has arrived
 */
export function keepUnsent(key, unsent) {
  const write = async () => {
    if (!unsent) return remove([pagesUnsent]);
    const iv = crypto.getRandomValues(new Uint8Array(nonceLength));
    const encrypted = await crypto.subtle.encrypt({ name: "AES-GCM", iv }, await cipherKey(key), new TextEncoder().encode(JSON.stringify(unsent)));
    localStorage.setItem(pagesUnsent, btoa([...iv, ...new Uint8Array(encrypted)].map((byte) => String.fromCharCode(byte)).join("")));
  };
  writing = writing.then(write).catch(() => undefined);
}

/**
 * Takes over what earlier pages left unsent, oldest first. What another person left does not open, and is dropped.
 * @param {string} key
 */
export async function takeUnsent(key) {
  const born = (/** @type {string} */ name) => Number(name.split(".").at(-1));
  remove(unsentNames(anyUnsent).filter((name) => born(name) < Date.now() - unsentLifetime));
  const names = unsentNames(signersUnsent).filter((name) => name !== pagesUnsent);
  const open = async (/** @type {string} */ name) => {
    const bytes = bytesOf(localStorage.getItem(name) ?? "");
    const plain = await crypto.subtle.decrypt({ name: "AES-GCM", iv: bytes.slice(0, nonceLength) }, await cipherKey(key), bytes.slice(nonceLength));
    return JSON.parse(new TextDecoder().decode(plain));
  };
  const opened = await Promise.allSettled(names.sort((a, b) => born(a) - born(b)).map(open));
  remove(names);
  return opened.flatMap((result) => (result.status === "fulfilled" ? [result.value] : []));
}
