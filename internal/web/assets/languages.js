// The menu of languages. Its links work without this script, which keeps what a switch would lose.

const menu = /** @type {HTMLDetailsElement} */ (document.getElementById("languages"));
const typedName = `paraph.typed.${location.pathname}`;
const inputs = () => [...document.querySelectorAll("input")].filter(({ form, name, type }) => form?.method === "post" && name && type !== "hidden");

/** @param {() => void} use may fail, since storage can be full or turned off */
function ifPossible(use) {
  try {
    use();
  } catch {
    // The form then starts empty.
  }
}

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
