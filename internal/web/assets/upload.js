// Takes picked or dropped files, and opens their draft. One file goes at once; several wait in a list to be put in order.

import { Refusal } from "./editor-call.js";
import { announce, byId, find, show, text } from "./editor-dom.js";
import { isWord, lackOfRoom, objection } from "./upload-check.js";
import { listedFiles, listFile } from "./upload-list.js";
import { leftDraft, transfer } from "./upload-transfer.js";
import { markRepeatedName, markVariables, readVariables, startVariables, wantsVariables } from "./upload-variables.js";

const picker = find("#file", HTMLInputElement);
const several = find("#several", HTMLInputElement);
const drop = byId("drop");
const choices = byId("choices");

/** The file that went at once, for another try. @type {File | undefined} */
let single;

/** @param {FileList | null | undefined} list */
async function take(list) {
  const files = [...(list ?? [])];
  picker.value = "";
  if (files.length === 0 || choices.hidden) return;
  const objections = await Promise.all(files.map(objection));
  if (choices.hidden) return; // another file was taken meanwhile
  const waits = files.length > 1 || several.checked || wantsVariables() || listedFiles().length > 0;
  single = waits || objections[0] ? undefined : files[0];
  if (single) return upload();
  files.forEach((file, i) => {
    objections[i] ||= lackOfRoom(file, listedFiles());
    if (!objections[i]) listFile(file);
  });
  byId("again").hidden = true;
  show(byId("refusal"), objections.filter(Boolean).join("\n"));
  announce(listedFiles().map(({ name }) => name).join(", "));
}

async function upload() {
  if (choices.hidden || markRepeatedName()) return;
  showBusy(true);
  try {
    const files = single ? [single] : listedFiles();
    const draft = await transfer({ files, variables: files.some(isWord) ? readVariables() : {} });
    location.replace(`${draft}/edit`);
  } catch (error) {
    showBusy(false);
    explain(Refusal.from(error));
  }
}

/** @param {Refusal} refusal */
function explain({ code, message, faults }) {
  if (markVariables(faults) && !single) return;
  const place = faults[0]?.loc ?? [];
  const culprit = listedFiles()[place.includes("more_files") ? Number(place.at(-2)) + 1 : place.includes("filename") ? 0 : -1];
  show(byId("refusal"), code === "offline" ? text("offline") : culprit ? `${culprit.name}: ${message}` : message);
  byId("again").hidden = false;
  byId("start").hidden = true;
  byId("log-in").hidden = code !== "unauthenticated";
  Object.assign(byId("discard"), { hidden: !leftDraft(), href: `${leftDraft()}/delete` });
  byId("retry").focus();
}

/** @param {boolean} busy */
function showBusy(busy) {
  choices.hidden = busy;
  byId("transfer").hidden = !busy;
  byId("start").hidden = busy || listedFiles().length === 0;
  byId("again").hidden = byId("refusal").hidden = true;
}

function drawList() {
  const isEmpty = listedFiles().length === 0;
  choices.classList.toggle("collecting", !isEmpty);
  byId("listed").hidden = byId("start").hidden = isEmpty;
  byId("several-choice").hidden = !isEmpty;
  byId("again").hidden = byId("refusal").hidden = true;
  byId("choose").classList.toggle("primary", isEmpty);
  byId("choose").textContent = text(isEmpty ? "choose" : "choose-more");
}

startVariables();
picker.addEventListener("change", () => take(picker.files));
byId("files").addEventListener("change", drawList);
byId("start").addEventListener("click", upload);
byId("retry").addEventListener("click", upload);

// The whole window takes the files, since a near miss would otherwise open one in place of this page.
addEventListener("dragover", (event) => {
  event.preventDefault();
  drop.classList.add("over");
});
addEventListener("dragleave", () => drop.classList.remove("over"));
addEventListener("drop", (event) => {
  event.preventDefault();
  drop.classList.remove("over");
  take(event.dataTransfer?.files);
});
