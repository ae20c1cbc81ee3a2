// Checks the signers and fields, before a draft is sent or a template is left.

import { text } from "./editor-dom.js";
import { approves, changed, draft, fieldsOf, isBlank, select, start } from "./editor-draft.js";
import { showMistake } from "./editor-inspector.js";
import { confirmSaved, markMistakes } from "./editor-save.js";
import { focusSigner } from "./editor-signers.js";

/** What a signer cannot do without. In a template, the name is that of a role. */
const needed = start.is_template ? "name" : "email";

function dropBlankSigners() {
  const filledIn = draft.signers.filter((signer) => !isBlank(signer));
  const kept = filledIn.length > 0 ? filledIn : draft.signers.slice(0, 1);
  if (kept.length === draft.signers.length) return;
  draft.signers = kept;
  if (!kept.some(({ id }) => id === draft.signerId)) draft.signerId = kept[0].id;
  changed("edit");
}

/** Marks every signer without a field, and returns the first who cannot be sent to for any reason. */
function firstMistake() {
  for (const signer of draft.signers) {
    if (draft.mistakes.has(signer.id)) continue;
    if (!signer[needed].trim()) draft.mistakes.set(signer.id, { member: needed, message: text(`needs-${needed}`) });
    else if (fieldsOf(signer).length === 0 && !approves(signer)) draft.mistakes.set(signer.id, { member: "fields", message: text("needs-field") });
  }
  const first = draft.signers.find(({ id }) => draft.mistakes.has(id));
  if (first) draft.signerId = first.id;
  changed("view");
  return first;
}

/**
 * Saves, and goes to the first mistake.
 * @param {HTMLElement} button The one that was pressed. It rests meanwhile.
 * @returns {Promise<import("./editor-save.js").Stored | undefined>} What the server has, unless something is wrong.
 */
export async function checkDraft(button) {
  if (button.ariaDisabled === "true") return undefined;
  select(undefined);
  dropBlankSigners();
  button.ariaDisabled = "true";
  const stored = await confirmSaved();
  button.ariaDisabled = null;
  // A mistake can have been put right in another field, or by renaming another role.
  for (const { id } of [...draft.fields, ...(stored ? draft.signers : [])]) draft.mistakes.delete(id);
  if (stored) markMistakes(stored.mistakes, stored);
  const wrong = firstMistake();
  const wrongField = draft.fields.find(({ id }) => draft.mistakes.has(id));
  if (wrong) focusSigner(wrong);
  else if (wrongField) showMistake(wrongField);
  return wrong || wrongField ? undefined : stored;
}
