// The list of signers, and how a signer is shown elsewhere.

import { parseAddresses } from "./addresses.js";
import { announce, byId, copyOf, counted, find, show, text } from "./editor-dom.js";
import { addSigner, approves, changed, changes, draft, fieldsOf, nameOf, numberOf, select, start } from "./editor-draft.js";
import { locate, moveSigner, moveStep, removeSigner, setWithPrevious } from "./editor-steps.js";
import { drawWays, offerWays, passOverApprovers } from "./editor-ways.js";

/** @typedef {import("./editor-draft.js").Signer} Signer */

const colours = 6;
const members = /** @type {const} */ (["email", "name"]);
const list = byId("signers");
const names = new Intl.ListFormat(document.documentElement.lang);

/** @type {Map<Signer, HTMLElement>} */
const rows = new Map();

/**
 * Gives an element a signer's colour.
 * @param {HTMLElement} element
 * @param {string} signerId
 */
export function paint(element, signerId) {
  element.dataset.colour = String((numberOf(signerId) - 1) % colours);
}

/**
 * Offers those who can be given a field.
 * @param {HTMLSelectElement} menu
 * @param {string} chosen A signer's id.
 */
export function offerSigners(menu, chosen) {
  menu.length = draft.signers.length;
  for (const [i, signer] of draft.signers.entries()) {
    Object.assign(menu.options[i], { value: signer.id, text: nameOf(signer.id), disabled: approves(signer) });
  }
  menu.value = chosen;
}

/** @param {Signer} signer */
export function revealSigner(signer) {
  rows.get(signer)?.scrollIntoView({ block: "nearest" });
}

/** @param {Signer} signer */
export function focusSigner(signer) {
  const row = rows.get(signer);
  if (row) find("label:not([hidden]) > input", HTMLInputElement, row).focus({ preventScroll: true });
  revealSigner(signer);
}

/** @type {(row: HTMLElement, name: string) => HTMLButtonElement} */
const button = (row, name) => find(`button[name=${name}]`, HTMLButtonElement, row);

/** @type {(row: HTMLElement, name: string) => HTMLInputElement} */
const input = (row, name) => find(`input[name=${name}]`, HTMLInputElement, row);

/** @param {HTMLElement} row */
const languageMenu = (row) => find("select[name=language]", HTMLSelectElement, row);

/** @param {Signer} signer */
function newRow(signer) {
  const row = copyOf("signer-template");
  find(".mistake", HTMLElement, row).id = `mistake-${signer.id}`;
  for (const member of members) {
    const entry = input(row, member);
    entry.setAttribute("aria-describedby", `mistake-${signer.id}`);
    entry.addEventListener("input", (event) => {
      signer[member] = entry.value;
      if (member === "email" && isWhole(entry.value, event)) takeName(signer);
      if (draft.mistakes.get(signer.id)?.member === member) draft.mistakes.delete(signer.id);
      changed("typing");
    });
    entry.addEventListener("change", () => {
      if (member === "email") takeName(signer);
      changed("edit");
    });
    entry.addEventListener("blur", () => changes.dispatchEvent(new Event("edit")));
  }
  offerWays(signer, row);
  offerOptions(signer, row);
  offerMoves(signer, row, "earlier", "later", moveSigner);
  offerMoves(signer, row, "step-earlier", "step-later", moveStep);
  button(row, "remove").addEventListener("click", () => askToRemove(signer));
  rows.set(signer, row);
  return row;
}

/**
 * Splits an address that has a name before it, as mail programs copy them. Anything else stays, to be judged on sending.
 * @param {Signer} signer
 */
function takeName(signer) {
  const found = parseAddresses(signer.email);
  if (found.length !== 1 || !found[0].email.includes("@")) return;
  signer.email = found[0].email;
  signer.name = found[0].name || signer.name;
}

/**
 * Whether an address has just been pasted or finished. A phone's keyboard pastes as if it typed.
 * @param {string} address
 * @param {Event} event
 */
function isWhole(address, event) {
  return address.trimEnd().endsWith(">") || (event instanceof InputEvent && event.inputType.startsWith("insertFrom"));
}

/**
 * @param {Signer} signer
 * @param {HTMLElement} row
 */
function offerOptions(signer, row) {
  const together = input(row, "together");
  const details = find("details", HTMLDetailsElement, row);
  details.open = needsCode(signer) || Boolean(signer.language || signer.allow_forwarding);
  together.addEventListener("change", () => {
    setWithPrevious(signer, together.checked);
    announceStep(signer);
  });
  for (const control of [input(row, "code"), languageMenu(row)]) control.addEventListener("change", takeOptions);

  function takeOptions() {
    const withoutCode = start.defaults.verification === "email_code" ? "none" : undefined;
    signer.verification = input(row, "code").checked ? "email_code" : withoutCode;
    signer.language = languageMenu(row).value || undefined;
    changed("edit");
  }
}

/** @param {Signer} signer */
const needsCode = (signer) => (signer.verification ?? start.defaults.verification) === "email_code";

/**
 * @param {Signer} signer
 * @param {HTMLElement} row
 * @param {string} earlier The name of the button that moves up.
 * @param {string} later
 * @param {typeof moveSigner} move
 */
function offerMoves(signer, row, earlier, later, move) {
  const [up, down] = [button(row, earlier), button(row, later)];
  for (const [pressed, other, by] of /** @type {const} */ ([[up, down, -1], [down, up, 1]])) {
    pressed.addEventListener("click", () => {
      move(signer, by);
      (pressed.disabled ? other : pressed).focus({ preventScroll: true });
      revealSigner(signer);
      announceStep(signer);
    });
  }
}

/** @param {Signer} signer */
function announceStep(signer) {
  const { at, step } = locate(signer);
  const others = step.filter((other) => other !== signer).map(({ id }) => nameOf(id));
  announce(text(others.length > 0 ? "signs-with" : "signs-alone", { signer: nameOf(signer.id), number: at + 1, others: names.format(others) }));
}

/** @param {Signer} signer */
function askToRemove(signer) {
  const dialog = find("#remove-dialog", HTMLDialogElement);
  const remove = () => {
    dialog.close();
    announce(text("signer-removed", { signer: nameOf(signer.id) }));
    removeSigner(signer);
    byId("add-signer").focus();
  };
  if (fieldsOf(signer).length === 0) return remove();
  byId("remove-title").textContent = text("remove-signer", { signer: nameOf(signer.id) });
  byId("confirm-removal").onclick = remove;
  dialog.showModal();
}

/**
 * @param {Signer} signer
 * @param {number} index
 */
function drawRow(signer, index) {
  const row = rows.get(signer) ?? newRow(signer);
  if (list.children[index] !== row) list.insertBefore(row, list.children[index] ?? null);
  const count = fieldsOf(signer).length;
  const mistake = draft.mistakes.get(signer.id);
  paint(row, signer.id);
  show(find(".number", HTMLElement, row), String(index + 1));
  show(find(".tally", HTMLElement, row), approves(signer) ? text("no-fields") : counted("fields", count));
  show(find(".mistake", HTMLElement, row), mistake?.message ?? "");
  for (const member of members) {
    const entry = input(row, member);
    if (entry.value !== signer[member]) entry.value = signer[member];
    entry.setAttribute("aria-invalid", String(mistake?.member === member));
  }
  input(row, "code").checked = needsCode(signer);
  languageMenu(row).value = signer.language ?? "";
  find(".together", HTMLElement, row).hidden = index === 0;
  drawWays(signer, row);
  drawStep(signer, row);
}

/**
 * The rows are one list, so that regrouping moves none and the focus stays. A step's first row has its heading.
 * @param {Signer} signer
 * @param {HTMLElement} row
 */
function drawStep(signer, row) {
  const { all, at, step, place } = locate(signer);
  const [isFirst, isLast, isAlone] = [at === 0, at === all.length - 1, step.length === 1];
  const title = text("step", { number: at + 1 });
  row.classList.toggle("begins-step", place === 0);
  row.classList.toggle("ends-step", place === step.length - 1);
  find("[role=group]", HTMLElement, row).setAttribute("aria-label", `${text("signer", { number: numberOf(signer.id) })}, ${title}`);
  show(find("h3", HTMLElement, row), title);
  show(find(".step-size", HTMLElement, row), isAlone ? "" : text("step-size", { count: step.length }));
  input(row, "together").checked = place > 0;
  Object.assign(button(row, "step-earlier"), { disabled: isFirst, hidden: isAlone || all.length === 1 });
  Object.assign(button(row, "step-later"), { disabled: isLast, hidden: isAlone || all.length === 1 });
  button(row, "earlier").disabled = isFirst && isAlone;
  button(row, "later").disabled = isLast && isAlone;
}

function draw() {
  passOverApprovers();
  for (const [signer, row] of rows) {
    if (draft.signers.includes(signer)) continue;
    rows.delete(signer);
    row.remove();
  }
  draft.signers.forEach(drawRow);
  find("#add-signer", HTMLButtonElement).disabled = draft.signers.length >= start.max_signers;
}

export function startSigners() {
  changes.addEventListener("view", draw);
  list.addEventListener("focusin", () => draft.selected && select(undefined));
  byId("add-signer").addEventListener("click", () => focusSigner(addSigner()));
}
