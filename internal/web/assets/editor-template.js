// What the editor does on a template in place of sending: it keeps the send options, and checks it all before it is left.

import { checkDraft } from "./editor-check.js";
import { byId, find } from "./editor-dom.js";
import { documentURL } from "./editor-draft.js";
import { markForm, watchForm } from "./editor-form.js";
import { confirmSaved, saveSoon } from "./editor-save.js";

const dialog = find("#send-dialog", HTMLDialogElement);

/** @param {import("./editor-save.js").Stored} stored Opens the options if one of them is wrong, and reports that. */
function showWrongOption({ mistakes }) {
  const faults = mistakes.filter(({ loc }) => loc?.[0] !== "signers" && loc?.[0] !== "fields");
  if (faults.length > 0 && !dialog.open) dialog.showModal();
  return markForm(faults);
}

async function closeOptions() {
  const stored = await confirmSaved();
  // Trouble with saving is shown behind the dialog.
  if (!stored || !showWrongOption(stored)) dialog.close();
}

async function finish() {
  const stored = await checkDraft(byId("finish"));
  if (stored && !showWrongOption(stored)) location.assign(documentURL);
}

export function startTemplate() {
  byId("open-options").addEventListener("click", () => dialog.showModal());
  byId("close-options").addEventListener("click", closeOptions);
  byId("finish").addEventListener("click", finish);
  watchForm(saveSoon);
}
