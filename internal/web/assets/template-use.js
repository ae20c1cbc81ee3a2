// On the form that sends a template, Enter goes on to the next entry. Only the button sends.

const form = document.getElementById("use");

form?.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.key !== "Enter" || event.isComposing || !(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
  event.preventDefault();
  // The button is left out, or one Enter too many would send.
  const entries = [...form.querySelectorAll("input:not([type=hidden], [type=radio]:not(:checked)), select, textarea")];
  const next = entries[entries.indexOf(target) + 1];
  if (next instanceof HTMLElement) next.focus();
});
