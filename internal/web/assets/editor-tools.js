// The bar that adds fields.

import { byId, find, show, text } from "./editor-dom.js";
import { addField, approves, changed, changes, draft, numberOf, select, start } from "./editor-draft.js";
import { focusField, measureBars, placeInView, revealField } from "./editor-sheets.js";
import { offerSigners, paint } from "./editor-signers.js";

const tools = byId("tools");
const signer = find("#tool-signer", HTMLSelectElement);
const palette = byId("kinds");
const kinds = [...palette.querySelectorAll("button")];
const unfold = byId("all-kinds");

/** @param {boolean} open An upright phone has room for one row of field types, which scrolls until it is unfolded. */
function openPalette(open) {
  unfold.setAttribute("aria-expanded", String(open));
  palette.classList.toggle("open", open);
}

/**
 * A pointer goes on to choose the place. A key cannot, so its field appears at once.
 * @param {string} type
 * @param {MouseEvent} event
 */
function choose(type, event) {
  if (palette.classList.contains("open")) {
    openPalette(false);
    palette.scrollLeft = byId(`add-${type}`).offsetLeft - palette.offsetLeft;
  }
  const byKey = event.detail === 0;
  if (byKey) {
    const field = addField(type, placeInView());
    select(field);
    focusField(field);
    revealField(field);
    return;
  }
  draft.aim = draft.aim === type ? "" : type;
  draft.selected = undefined;
  changed("view");
  if (tools.getBoundingClientRect().top > innerHeight / 2) tools.scrollIntoView();
}

function draw() {
  const isFull = draft.fields.length >= start.max_fields;
  offerSigners(signer, draft.signerId);
  paint(tools, draft.signerId);
  show(byId("tool-number"), String(numberOf(draft.signerId)));
  for (const kind of kinds) {
    kind.disabled = isFull || draft.signers.every(approves);
    kind.setAttribute("aria-pressed", String(draft.aim === kind.value));
  }
  show(byId("hint"), draft.aim ? text("aim") : text(isFull ? "full" : "choose", { count: start.max_fields }));
}

export function startTools() {
  changes.addEventListener("view", draw);
  signer.addEventListener("change", () => {
    draft.signerId = signer.value;
    changed("view");
  });
  for (const kind of kinds) kind.addEventListener("click", (event) => choose(kind.value, event));
  unfold.addEventListener("click", () => openPalette(!palette.classList.contains("open")));
  const bars = new ResizeObserver(measureBars);
  bars.observe(tools);
  bars.observe(byId("inspector"));
}
