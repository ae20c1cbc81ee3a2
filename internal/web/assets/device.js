// Takes a page off the screen when the device changes hands, for signing in person.
// The server has ended the session or the link by then, but another tab, or a page that Back restores, would still show what it had.

const { cookie, holder } = document.getElementById("device")?.dataset ?? {};
const pauseMs = 500;

/** Names the hand-over that is going on. It is empty while the host has the device. */
function handOver() {
  return document.cookie.split("; ").find((pair) => pair.startsWith(`${cookie}=`)) ?? "";
}

const atLoad = holder === "host" ? "" : handOver();
/** Whether this page is on its way to another, which a reload would stop. */
let isLeaving = false;

function look() {
  if (isLeaving || handOver() === atLoad) return;
  isLeaving = true;
  // Loading can fail, take long, or wait for an answer about unsaved changes.
  document.documentElement.hidden = true;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  document.title = "";
  location.replace(location.pathname + location.search);
}

document.getElementById("hand-over")?.addEventListener("submit", () => (isLeaving = true));
addEventListener("pageshow", (event) => {
  if (event.persisted) isLeaving = false;
  look();
});
document.addEventListener("visibilitychange", look);
setInterval(look, pauseMs);
