// The current field's name in the bar, and the room that the bar takes from the pages.

import { one, setVariables } from "./sign-dom.js";

/** @import { Field } from "./sign-fields.js" */

const bar = one(".guide", HTMLElement);

function measureBar() {
  setVariables(document.documentElement, { "bar-height": bar.offsetHeight });
}

/**
 * A checkbox or radio button has no room for its name, nor has a field that lies on print, and no field has for the word "optional".
 * @param {Field | undefined} field
 */
export function showCaption(field) {
  const needsWords = field?.type.input === "tick" || field?.element.querySelector(".inline:focus") || (field?.open && (field.optional || !field.showsName));
  one("#caption", HTMLElement).hidden = !needsWords;
  one("#caption-name", HTMLElement).textContent = field?.name ?? "";
  one("#caption-optional", HTMLElement).hidden = !field?.optional;
  measureBar(); // at once, since the field is scrolled to next
}

/** @param {Field} field */
export function isUnderBar(field) {
  return field.element.getBoundingClientRect().bottom > bar.getBoundingClientRect().top;
}

new ResizeObserver(measureBar).observe(bar);
