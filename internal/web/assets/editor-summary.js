// What the send dialog says of the draft: who gets it, until when they can sign, and what looks like a slip.

import { byId, show, text } from "./editor-dom.js";
import { approves, draft, fieldsOf, isWithPrevious, nameOf, start, usesForm } from "./editor-draft.js";
import { readForm } from "./editor-form.js";
import { groupsIn } from "./editor-groups.js";
import { paint } from "./editor-signers.js";

/** @typedef {import("./editor-draft.js").Signer} Signer */
/** @typedef {{expiry: number, reminder: number}} Days */

const limits = /** @type {typeof start & {max_days: number, max_reminders: number}} */ (start);
const language = navigator.languages.find((tag) => tag.startsWith(document.documentElement.lang)) ?? document.documentElement.lang;
const dayMs = 24 * 60 * 60 * 1000;

/** @param {number} days */
const dateIn = (days) => new Date(Date.now() + days * dayMs).toLocaleDateString(language, { dateStyle: "long" });

/** @param {number} days */
const spelled = (days) => days.toLocaleString(language, { style: "unit", unit: "day", unitDisplay: "long" });

/** @returns {Days | undefined} Nothing if sending would refuse them. */
function readDays() {
  const form = readForm();
  const [expiry, reminder] = [form.expiry_days, form.reminder_days].map((typed) => (/^\+?\d*$/.test(typed.trim()) ? Number(typed) : NaN));
  return reminder < expiry && expiry <= limits.max_days ? { expiry, reminder } : undefined;
}

/**
 * How long a turn can last. Each reminder starts the time again, and only a signer who gets mail is reminded.
 * @param {Signer} signer
 * @param {Days} days
 */
function longestTurn(signer, { expiry, reminder }) {
  const isReminded = (signer.delivery || start.defaults.delivery || "email") === "email";
  return expiry + (isReminded ? limits.max_reminders * reminder : 0);
}

/** @param {Days} days */
function lastDay(days) {
  /** @type {number[]} */
  const steps = [];
  for (const [i, signer] of draft.signers.entries()) {
    steps.push(Math.max(longestTurn(signer, days), (isWithPrevious(i) && steps.pop()) || 0));
  }
  const dates = { date: dateIn(steps[0]), end: dateIn(steps.reduce((sum, step) => sum + step)) };
  const ending = text(steps.length > 1 ? "last-day-steps" : "last-day", dates);
  const longest = Math.max(...steps);
  if (longest === days.expiry) return ending;
  return `${ending} ${text("reminders-extend", { count: limits.max_reminders, days: spelled(days.expiry), longest: spelled(longest) })}`;
}

/** @type {(tag: string, className: string, textContent: string) => HTMLElement} */
const element = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });

/**
 * @param {Signer} signer
 * @param {number} index
 * @param {Days | undefined} days
 */
function recipient(signer, index, days) {
  const name = signer.name.trim() ? `${signer.name} (${signer.email.trim()})` : signer.email;
  const words = element("span", "", isWithPrevious(index) ? text("together", { signer: name }) : name);
  if (days) {
    const turn = longestTurn(signer, days);
    const isFirst = draft.signers.slice(0, index).every((_, i) => isWithPrevious(i + 1));
    words.append(element("span", "muted small", isFirst ? text("until-date", { date: dateIn(turn) }) : text("days-from-turn", { days: spelled(turn) })));
  }
  const item = document.createElement("li");
  item.append(element("span", "number", String(index + 1)), words);
  paint(item, signer.id);
  return item;
}

export function drawRecipients() {
  const days = readDays();
  byId("recipients").replaceChildren(...draft.signers.map((signer, i) => recipient(signer, i, days)));
  show(byId("last-day"), days ? lastDay(days) : "");
}

/** @param {string[]} addresses The signers', as the server has tidied them. */
export function drawWarnings(addresses) {
  const warnings = [];
  for (const email of new Set(addresses)) {
    const numbers = addresses.flatMap((other, i) => (other === email ? String(i + 1) : []));
    if (numbers.length > 1) warnings.push(text("same-address", { email, numbers: new Intl.ListFormat(language).format(numbers) }));
  }
  for (const signer of draft.signers) {
    if (!approves(signer) && !fieldsOf(signer).some(({ type }) => type === "signature")) warnings.push(text("no-signature", { signer: nameOf(signer.id) }));
  }
  for (const [first, second] of groupsIn(draft.fields)) {
    if (!second && !first.form) warnings.push(text("group-alone", { name: first.name ?? "" }));
  }
  if (start.has_form && !usesForm()) warnings.push(text("form-unused"));
  byId("send-warnings").replaceChildren(...warnings.map((warning) => element("li", "", warning)));
  byId("send-warnings").hidden = warnings.length === 0;
}
