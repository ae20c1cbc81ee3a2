// Tells the link of a language from the menu, which then holds for the later pages and mail of its holder.

const [link] = /^.*\/sign\/[^/]+/.exec(location.pathname) ?? [];
const language = document.documentElement.lang;

function tell() {
  // If it fails, this page is in the language all the same, and signing names the words that it showed.
  const body = JSON.stringify({ language });
  fetch(`${link}/language`, { method: "POST", headers: { "Content-Type": "application/json" }, body, keepalive: true }).catch(() => undefined);
}

if (link && new URLSearchParams(location.search).get("lang") === language) tell();
