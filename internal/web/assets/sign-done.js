// The page after signing or declining. It hands a fresh outcome to the sender's site, and watches an unfinished document for its end.

import { data, root } from "./sign-dom.js";
import { fromForm, link, onReturn, reloadUnless, takeFinished } from "./sign-link.js";
import { forget, takeDeciding } from "./sign-storage.js";

const state = data(root, "state");
const longestPause = 60_000;

function look() {
  return reloadUnless((visit) => (state === "waiting" ? visit.document.status === "pending" : !visit.document.sealed));
}

/** @param {number} pause in milliseconds */
function watch(pause) {
  setTimeout(async () => {
    if (!document.hidden) await look();
    watch(Math.min(pause * 1.3, longestPause));
  }, pause);
}

/** Tells the page around this frame. The browser delivers the message only if that page has the origin named. */
function tellEmbedder() {
  const status = data(root, "status");
  if (parent === window || (status !== "signed" && status !== "declined")) return;
  const message = { type: `paraph.${status}`, document_id: data(root, "document"), signer_id: data(root, "signer") };
  for (const origin of new Set(data(root, "embedders").split(" "))) {
    if (origin) parent.postMessage(message, origin);
  }
}

const [finished, late] = [takeFinished(), takeDeciding()];
forget();
if (!finished && late !== undefined) {
  location.replace(link + fromForm(late)); // the signer reloaded the form while it waited for this outcome
} else if (finished) {
  tellEmbedder();
  const onward = document.querySelector("#continue");
  // A notice of something that came too late has to be read first.
  if (onward instanceof HTMLAnchorElement && !document.querySelector("#late")) location.replace(onward.href);
}
if (state === "waiting" || state === "sealing") {
  watch(state === "sealing" ? 700 : 10_000);
  onReturn(look);
}
