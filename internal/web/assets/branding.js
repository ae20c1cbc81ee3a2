// Shows a brand while it is being typed. The server makes each colour readable, so its style sheet is asked for.

const form = /** @type {HTMLFormElement} */ (document.getElementById("branding"));
const picker = /** @type {HTMLInputElement} */ (document.getElementById("picker"));
const shownLogo = /** @type {HTMLImageElement} */ (document.getElementById("preview-logo"));
const shownName = /** @type {HTMLElement} */ (document.getElementById("preview-name"));
const savedLogo = shownLogo.src;

/** @param {string} name */
const input = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** The sheet of the colour that is being tried. It comes after the page's own, which stays while this one loads. */
const trial = Object.assign(document.createElement("link"), { rel: "stylesheet" });

function showName() {
  shownName.textContent = input("name").value.trim() || input("name").placeholder;
}

function showColor() {
  const typed = (input("color").value.trim() || input("color").placeholder).replace(/[#;\s]/g, "").toLowerCase();
  if (!/^([0-9a-f]{3}){1,2}$/.test(typed)) return;
  const digits = typed.length === 3 ? typed.replace(/./g, "$&$&") : typed;
  picker.value = `#${digits}`;
  trial.href = `${form.dataset.colors}${digits}.css`;
  if (!trial.isConnected) document.head.append(trial);
}

/**
 * Says why a file cannot be sent. Past the limit, the gateway would refuse the whole form.
 * @param {File | undefined} file
 */
function objectionTo(file) {
  if (file?.type === "image/svg+xml") return form.dataset.svg;
  return file && file.size > Number(form.dataset.maxBytes) ? form.dataset.tooLarge : "";
}

function showLogo() {
  const file = input("logo").files?.[0];
  input("logo").setCustomValidity(objectionTo(file) ?? "");
  URL.revokeObjectURL(shownLogo.src);
  if (file && input("logo").reportValidity()) shownLogo.src = URL.createObjectURL(file);
  else shownLogo.src = (input("remove_logo")?.checked && form.dataset.stackLogo) || savedLogo;
}

input("name").addEventListener("input", showName);
input("color").addEventListener("input", showColor);
input("logo").addEventListener("change", showLogo);
input("remove_logo")?.addEventListener("change", showLogo);
picker.addEventListener("change", () => {
  input("color").value = picker.value;
  showColor();
});
picker.hidden = false;
showName();
showColor();
showLogo();
