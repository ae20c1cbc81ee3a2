// Saves the draft by itself, one request at a time, and says what stands in the way.

import { dropBackup, readBackup, writeBackup } from "./editor-backup.js";
import { call, Refusal } from "./editor-call.js";
import { byId, show, text } from "./editor-dom.js";
import { changed, changes, documentURL, draft, isBlank, load, nameOf, numberOf, start } from "./editor-draft.js";
import { fillForm, readForm } from "./editor-form.js";
import { showPictures } from "./editor-sheets.js";

/** @typedef {import("./editor-call.js").Fault} Fault */
/** @typedef {import("./editor-draft.js").Arrangement & {form?: import("./editor-form.js").Form}} Arrangement */
/** @typedef {Arrangement & {mistakes: Fault[], pictures: string}} Stored The draft as the server answers with it. */

export const draftURL = `${documentURL}/draft`;
// Typing waits longer, since each saved name or address is a line in the audit trail.
const pauseMs = { edit: 800, typing: 2000 };
const retryMs = 3000;
const firstForm = /** @type {Required<Arrangement>} */ (start.arrangement).form;

/** The server's revision that the draft here builds on. */
export let revision = "";
/** The content that the server is known to have. */
let saved = "";
/**
 * A save that got no answer. It goes first, since the server may have it and would take a later one for stale.
 * @type {Arrangement | undefined}
 */
let unanswered;
/** @type {Stored | undefined} */
let stored;
/** The kind of trouble that is shown, if any. */
export let trouble = "";
let timer = 0;
let queue = Promise.resolve(true);

/** @returns {Arrangement} */
function snapshot() {
  const hasChoice = (/** @type {import("./editor-draft.js").Signer} */ s) => s.verification || s.language || s.action || s.delivery || s.allow_forwarding;
  const signers = draft.signers.filter((signer) => !isBlank(signer) || hasChoice(signer));
  return structuredClone({ revision, signers, fields: draft.fields, form: readForm() });
}

/** @param {Arrangement} arrangement */
const content = ({ signers, fields, form }) => JSON.stringify([signers, fields, form]);

const isUnsaved = () => unanswered !== undefined || content(snapshot()) !== saved;

/** Saves what there is to save, and reports whether the server now has it all. */
export function save() {
  clearTimeout(timer);
  queue = queue.then(saveInTurn);
  return queue;
}

/** Saves even if nothing has changed here, which brings to light a change made elsewhere or an ended session. */
export async function confirmSaved() {
  queue = queue.then(() => {
    unanswered ??= snapshot();
    return true;
  });
  return (await save()) ? stored : undefined;
}

async function saveInTurn() {
  try {
    while (isUnsaved()) {
      unanswered ??= snapshot();
      const sent = unanswered;
      stored = /** @type {Stored} */ (await call(draftURL, sent, () => trouble || showTrouble("slow", text("slow"))));
      revision = stored.revision;
      showPictures(stored.pictures);
      saved = content(sent);
      unanswered = undefined;
    }
    if (trouble === "stale" || trouble === "sent") return false;
    showTrouble("");
    return true;
  } catch (error) {
    await explain(Refusal.from(error));
    return false;
  } finally {
    takeStock();
  }
}

/** @param {Refusal} refusal Shows it, and tries again if that can help. */
export async function explain(refusal) {
  if (refusal.code === "offline" || refusal.code === "unauthenticated") {
    unanswered ??= snapshot();
    saveIn(retryMs);
    return showTrouble(refusal.code, text(refusal.code));
  }
  const refused = unanswered ?? snapshot();
  unanswered = undefined;
  if (content(refused) !== content(snapshot())) return saveIn(0);
  if (refusal.code === "conflict") return explainConflict(refusal);
  const signerId = markMistakes(refusal.faults, refused).find(numberOf);
  showTrouble("refused", signerId ? text("invalid", { signer: nameOf(signerId) }) : refusal.message);
}

/**
 * @param {Fault[]} faults
 * @param {Arrangement} refused
 * @returns {string[]} The ids of the signers and fields that the faults name.
 */
export function markMistakes(faults, refused) {
  const ids = [];
  for (const { loc, msg } of faults) {
    const [list, index, member] = (loc ?? []).slice(loc?.[0] === "body" ? 1 : 0);
    const wrong = (list === "signers" || list === "fields") && refused[list][Number(index)];
    if (!wrong) continue;
    draft.mistakes.set(wrong.id, { member: String(member), message: msg });
    ids.push(wrong.id);
  }
  changed("view");
  return ids;
}

/** @param {Refusal} refusal Finds out what a conflict was about, and shows it. */
async function explainConflict(refusal) {
  const theirs = await call(draftURL).catch(Refusal.from);
  if (theirs instanceof Refusal) {
    saveIn(retryMs);
    return showTrouble("offline", text("offline"));
  }
  if (theirs.editable && theirs.revision === revision) return showTrouble("refused", refusal.message);
  const kind = theirs.editable ? "stale" : "sent";
  showTrouble(kind, text(kind));
  byId("take-theirs").onclick = () => resolve(theirs, false);
  byId("keep-mine").onclick = () => resolve(theirs, true);
}

/**
 * @param {Stored} theirs
 * @param {boolean} keepMine
 */
function resolve(theirs, keepMine) {
  revision = theirs.revision;
  saved = content(theirs);
  showPictures(theirs.pictures);
  if (!keepMine) open(theirs);
  showTrouble("");
  byId(byId("send-dialog").hasAttribute("open") ? "send-title" : "tool-signer").focus();
  save();
}

/** @param {Arrangement} arrangement */
function open(arrangement) {
  fillForm(arrangement.form ?? firstForm);
  byId("moved-in").hidden = !load(arrangement);
}

/**
 * @param {string} kind
 * @param {string} [message]
 */
function showTrouble(kind, message = "") {
  trouble = kind;
  byId("trouble").hidden = !kind;
  show(byId("trouble-text"), message);
  for (const way of byId("trouble").querySelectorAll("[data-for]")) {
    way.toggleAttribute("hidden", way.getAttribute("data-for") !== kind);
  }
  takeStock();
}

/** Brings the backup and the word on saving up to date. */
function takeStock() {
  const unsaved = isUnsaved();
  if (unsaved && trouble !== "sent") writeBackup(snapshot());
  else dropBackup();
  const state = trouble ? "unsaved" : unsaved ? "saving" : "saved";
  for (const word of [byId("saved"), byId("send-saved")]) {
    word.dataset.state = state;
    word.textContent = text(state);
  }
}

/** @param {number} ms */
function saveIn(ms) {
  clearTimeout(timer);
  timer = setTimeout(save, ms);
}

/** @param {"edit" | "typing"} kind */
export function saveSoon(kind) {
  takeStock();
  saveIn(pauseMs[kind]);
}

export function startSaving() {
  const backup = readBackup();
  revision = (backup ?? start.arrangement).revision;
  saved = content(start.arrangement);
  open(backup ?? start.arrangement);
  if (!isUnsaved()) revision = start.arrangement.revision;
  takeStock();
  save();

  changes.addEventListener("edit", () => saveSoon("edit"));
  changes.addEventListener("typing", () => saveSoon("typing"));
  document.addEventListener("visibilitychange", save);
  addEventListener("online", save);
  // These links lead to pages that show what the server has.
  for (const link of document.querySelectorAll("a[data-saves-first]")) {
    link.addEventListener("click", async (event) => {
      event.preventDefault();
      if (await save()) location.assign(link.getAttribute("href") ?? "");
    });
  }
}
