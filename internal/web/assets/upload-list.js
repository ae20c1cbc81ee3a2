// The files that are to become one document, in their order.

import { announce, byId, copyOf, find, text } from "./editor-dom.js";

const list = byId("files");

/** @type {WeakMap<Element, File>} */
const fileOf = new WeakMap();

export const listedFiles = () => [...list.children].flatMap((row) => fileOf.get(row) ?? []);

/** @type {(row: Element, name: string) => HTMLButtonElement} */
const button = (row, name) => find(`button[name=${name}]`, HTMLButtonElement, row);

function draw() {
  for (const row of list.children) {
    button(row, "earlier").disabled = !row.previousElementSibling;
    button(row, "later").disabled = !row.nextElementSibling;
  }
  list.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * It is the neighbour that changes its place, so the focus stays.
 * @param {HTMLElement} row
 * @param {"earlier" | "later"} way
 */
function move(row, way) {
  if (way === "earlier") row.after(row.previousElementSibling ?? "");
  else row.before(row.nextElementSibling ?? "");
  draw();
  if (button(row, way).disabled) button(row, way === "earlier" ? "later" : "earlier").focus();
  announce(text("file-moved", { name: fileOf.get(row)?.name ?? "", number: [...list.children].indexOf(row) + 1, count: list.children.length }));
}

/** @param {HTMLElement} row */
function remove(row) {
  const neighbour = row.nextElementSibling ?? row.previousElementSibling;
  row.remove();
  draw();
  (neighbour ? button(neighbour, "remove") : byId("file")).focus();
  announce(text("file-removed", { name: fileOf.get(row)?.name ?? "" }));
}

/** @param {File} file */
export function listFile(file) {
  const row = copyOf("file-template");
  fileOf.set(row, file);
  find(".name", HTMLElement, row).textContent = file.name;
  for (const control of row.querySelectorAll("button")) control.setAttribute("aria-label", `${control.title}: ${file.name}`);
  button(row, "earlier").addEventListener("click", () => move(row, "earlier"));
  button(row, "later").addEventListener("click", () => move(row, "later"));
  button(row, "remove").addEventListener("click", () => remove(row));
  list.append(row);
  draw();
}
