// Refuses a file that is too large before it is sent, since the gateway would answer for it in words of its own.

const input = /** @type {HTMLInputElement} */ (document.getElementById("rows-file"));

input.addEventListener("change", () => {
  const tooLarge = (input.files?.[0]?.size ?? 0) > Number(input.dataset.maxBytes);
  input.setCustomValidity(tooLarge ? input.dataset.tooLarge ?? "" : "");
  if (tooLarge) input.reportValidity();
});
