// Puts what was typed back into a form whose step was not done, because the session had ended.

const { action, values } = document.getElementById("undone")?.dataset ?? {};
/** @type {Record<string, string[]> | null} */
const typed = JSON.parse(values ?? "null");
const form = [...document.forms].find((form) => form.method === "post" && form.getAttribute("action") === action);

if (form && typed) {
  for (const control of form.elements) {
    if (!(control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement || control instanceof HTMLSelectElement)) continue;
    const sent = typed[control.name] ?? [];
    if (control instanceof HTMLInputElement && ["checkbox", "radio"].includes(control.type)) control.checked = sent.includes(control.value);
    else if (control.type !== "hidden" && sent.length > 0) control.value = sent[0];
  }
  form.closest("details")?.setAttribute("open", "");
}
