// Keeps changes in the browser until the server has them, so that they outlast a reload or a login.

import { documentURL } from "./editor-draft.js";

/** @typedef {import("./editor-save.js").Arrangement} Arrangement */

const key = `paraph:unsaved:1:${documentURL}`;

/** What this tab has stored. It never removes what another tab has. @type {string | null} */
let mine = null;

/**
 * A browser can forbid storage, or be out of it. The changes then last as long as the tab does.
 * @param {(storage: Storage) => void} use
 */
function withStorage(use) {
  try {
    use(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

/** @returns {Arrangement | null} */
export function readBackup() {
  withStorage((storage) => (mine = storage.getItem(key)));
  return JSON.parse(mine ?? "null");
}

/** @param {Arrangement} arrangement */
export function writeBackup(arrangement) {
  withStorage((storage) => {
    mine = JSON.stringify(arrangement);
    storage.setItem(key, mine);
  });
}

export function dropBackup() {
  withStorage((storage) => {
    if (storage.getItem(key) === mine) storage.removeItem(key);
  });
}
