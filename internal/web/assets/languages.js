// The menu of languages. Its links work without this script, which keeps what a switch would lose.

import { ifPossible } from "./storage.js";

const menu = /** @type {HTMLDetailsElement} */ (document.getElementById("languages"));
const typedName = `paraph.typed.${location.pathname}`;
const inputs = () => [...document.querySelectorAll("input")].filter(({ form, name, type }) => form?.method === "post" && name && type !== "hidden");

for (const link of menu.querySelectorAll("a")) {
  link.addEventListener("click", () => {
    const url = new URL(location.href);
    url.searchParams.set("lang", link.lang);
    link.search = url.search;
    const typed = inputs().map(({ name, value }) => [name, value]);
    if (typed.length) ifPossible(() => sessionStorage.setItem(typedName, JSON.stringify(Object.fromEntries(typed))));
  });
}

ifPossible(() => {
  const typed = JSON.parse(sessionStorage.getItem(typedName) ?? "{}");
  sessionStorage.removeItem(typedName);
  for (const input of inputs()) input.value ||= typed[input.name] ?? "";
});

addEventListener("pointerdown", ({ target }) => {
  if (target instanceof Node && !menu.contains(target)) menu.open = false;
});
menu.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  menu.open = false;
  menu.querySelector("summary")?.focus();
});
