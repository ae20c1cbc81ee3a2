// How each signer takes part: by signing or approving, by mail or in person, and whether they may forward.

import { announce, byId, find, show, text } from "./editor-dom.js";
import { approves, changed, draft, fieldsOf, nameOf, select, start } from "./editor-draft.js";

/** @typedef {import("./editor-draft.js").Signer} Signer */

/** @type {(row: HTMLElement, name: string) => HTMLSelectElement} */
const menu = (row, name) => find(`select[name=${name}]`, HTMLSelectElement, row);

/** @param {HTMLElement} row */
const forwarding = (row) => find("input[name=forwarding]", HTMLInputElement, row);

const usualDelivery = () => start.defaults.delivery || "email";

/** @param {Signer} signer */
const deliveryOf = (signer) => signer.delivery || usualDelivery();

/**
 * @param {Signer} signer
 * @param {HTMLElement} row
 */
export function offerWays(signer, row) {
  const [action, delivery] = [menu(row, "action"), menu(row, "delivery")];
  // Only an integrator can pass a link on, so the choice is there only where one has made it.
  if (deliveryOf(signer) !== "none" && usualDelivery() !== "none") find("[value=none]", HTMLOptionElement, delivery).remove();
  action.addEventListener("change", () => {
    if (action.value === "approve") return askToApprove(signer);
    signer.action = undefined;
    draft.signerId = signer.id;
    changed("edit");
  });
  delivery.addEventListener("change", () => {
    signer.delivery = delivery.value === usualDelivery() ? undefined : delivery.value;
    changed("edit");
  });
  forwarding(row).addEventListener("change", () => {
    signer.allow_forwarding = forwarding(row).checked || undefined;
    changed("edit");
  });
}

/**
 * An approver has no fields. Those that they have go to someone else or are removed, as the sender chooses.
 * @param {Signer} signer
 */
function askToApprove(signer) {
  if (fieldsOf(signer).length === 0) return makeApprover(signer, "");
  const dialog = find("#approver-dialog", HTMLDialogElement);
  const heir = find("#approver-fields", HTMLSelectElement);
  const others = draft.signers.filter((other) => other !== signer && !approves(other));
  heir.replaceChildren(new Option(text("remove-fields"), ""), ...others.map(({ id }) => new Option(text("give-fields", { signer: nameOf(id) }), id)));
  byId("approver-title").textContent = text("make-approver", { signer: nameOf(signer.id) });
  byId("confirm-approver").onclick = () => {
    dialog.close();
    makeApprover(signer, heir.value);
  };
  changed("view"); // the row says "signs" until the sender has agreed
  dialog.showModal();
}

/**
 * @param {Signer} signer
 * @param {string} heirId Who gets their fields. Without one they are removed.
 */
function makeApprover(signer, heirId) {
  select(undefined);
  signer.action = "approve";
  if (heirId) for (const field of fieldsOf(signer)) field.signer_id = heirId;
  else draft.fields = draft.fields.filter((field) => field.signer_id !== signer.id);
  for (const id of [signer.id, heirId]) if (draft.mistakes.get(id)?.member === "fields") draft.mistakes.delete(id);
  changed("edit");
  announce(text("now-approves", { signer: nameOf(signer.id) }));
}

/** Keeps new fields away from approvers, whatever has chosen one. */
export function passOverApprovers() {
  if (draft.signers.some((signer) => signer.id === draft.signerId && !approves(signer))) return;
  draft.signerId = draft.signers.find((signer) => !approves(signer))?.id ?? draft.signerId;
}

/**
 * @param {Signer} signer
 * @param {HTMLElement} row
 */
export function drawWays(signer, row) {
  const delivery = deliveryOf(signer);
  menu(row, "action").value = approves(signer) ? "approve" : "sign";
  menu(row, "delivery").value = delivery;
  forwarding(row).checked = Boolean(signer.allow_forwarding);
  show(find(".unmailed", HTMLElement, row), delivery === "email" ? "" : text(`delivery-${delivery}`));
}
