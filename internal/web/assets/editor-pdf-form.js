// The offer to make fields of the file's own form.

import { call, Refusal } from "./editor-call.js";
import { byId, find, show, text } from "./editor-dom.js";
import { approves, changed, changes, documentURL, draft, select, start, usesForm } from "./editor-draft.js";
import { offerSigners } from "./editor-signers.js";

/** @param {string} signerId */
async function useForm(signerId) {
  /** @type {import("./editor-draft.js").Field[] | Refusal} */
  const fields = await call(`${documentURL}/form`).catch(Refusal.from);
  if (usesForm() || !draft.signers.some(({ id }) => id === signerId)) return;
  if (fields instanceof Refusal) return show(byId("form-refusal"), fields.message || text("form-offline"));
  if (draft.fields.length + fields.length > start.max_fields) return show(byId("form-refusal"), text("full", { count: start.max_fields }));
  show(byId("form-refusal"), "");
  draft.fields.push(...fields.map((field) => ({ ...field, id: crypto.randomUUID(), signer_id: signerId })));
  if (draft.mistakes.get(signerId)?.member === "fields") draft.mistakes.delete(signerId);
  changed("edit");
  byId("drop-form").focus();
}

function dropForm() {
  select(undefined);
  draft.fields = draft.fields.filter(({ form }) => !form);
  changed("edit");
  byId("use-form").focus();
}

export function startPDFForm() {
  if (!start.has_form) return;
  const signer = find("#form-signer", HTMLSelectElement);
  changes.addEventListener("view", () => {
    offerSigners(signer, draft.signerId);
    find("#use-form", HTMLButtonElement).disabled = draft.signers.every(approves);
    byId("form-offer").hidden = usesForm();
    byId("form-in-use").hidden = !usesForm();
  });
  signer.addEventListener("change", () => {
    draft.signerId = signer.value;
    changed("view");
  });
  byId("use-form").addEventListener("click", () => useForm(draft.signerId));
  byId("drop-form").addEventListener("click", dropForm);
}
