// Every page loads this before it shows, so that a hurried hand does a step once.
//
// The second click of a double click or double tap does not act, whatever is under the pointer by then, and nor does a held key.
// A control that is meant to be pressed quickly, or an element around it, has the attribute data-repeatable.
// A form that the browser sends is busy until its answer comes.

const doubleTapMs = 350;
const doubleTapPixels = 24;
const patienceMs = 10_000;
const controls = "button, a, label, summary, input, select, [role=button]";

/** @type {{x: number, y: number, at: number, control: Element | null} | undefined} The last click that acted. */
let first;
/** Safari counts no taps, so the press that leads to a click is measured. */
let secondTap = false;

// The next page can arrive between two taps. Its time starts with the first, so it needs only the place.
const placeKey = "paraph-last-click";
try {
  const [x, y] = sessionStorage.getItem(placeKey)?.split(" ").map(Number) ?? [];
  sessionStorage.removeItem(placeKey);
  if (x !== undefined && y !== undefined) first = { x, y, at: 0, control: null };
  addEventListener("pagehide", () => first?.at && sessionStorage.setItem(placeKey, `${first.x} ${first.y}`));
} catch {
  // A frame can be denied its storage.
}

/** @param {Event} event @param {string} selector */
function closest(event, selector) {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {Event} event Whether the first click has put something else under the pointer. */
function hitsAnother(event) {
  return closest(event, controls) !== first?.control;
}

/** @param {MouseEvent} event A click by keyboard or script has the count 0. */
function isSecond(event) {
  const second = event.detail > 1 || (event.detail === 1 && secondTap);
  return second && (hitsAnother(event) || !closest(event, "[data-repeatable]"));
}

addEventListener("pointerdown", (event) => {
  const follows = first !== undefined && event.timeStamp - first.at < doubleTapMs &&
    Math.hypot(event.clientX - first.x, event.clientY - first.y) < doubleTapPixels;
  secondTap = follows && event.pointerType !== "mouse";
  // A drawing pad acts on the press, before there is a click to count.
  if (follows && first?.control && !closest(event, controls)) event.stopImmediatePropagation();
}, true);

// The press would take the focus from where the first click put it, or open a list.
addEventListener("mousedown", (event) => {
  if (first?.control && isSecond(event) && hitsAnother(event)) swallow(event);
}, true);

addEventListener("click", (event) => {
  if (isSecond(event)) swallow(event);
  else if (event.detail > 0) first = { x: event.clientX, y: event.clientY, at: event.timeStamp, control: closest(event, controls) };
}, true);

addEventListener("keydown", (event) => {
  if (!event.repeat || closest(event, "textarea, [data-repeatable]")) return;
  if (event.key === "Enter" || (event.key === " " && closest(event, "button, summary, [type=checkbox]"))) swallow(event);
}, true);

/** @type {{form: HTMLFormElement, timer: number} | undefined} */
let sent;
const noAnswer = document.createElement("p");
noAnswer.className = "notice warn no-answer";
noAnswer.setAttribute("role", "alert");
noAnswer.textContent = document.getElementById("guard")?.dataset.noAnswer ?? "";

function release() {
  clearTimeout(sent?.timer);
  sent?.form.removeAttribute("aria-busy");
  sent = undefined;
  noAnswer.remove();
}

addEventListener("submit", (event) => {
  if (event.target === sent?.form) swallow(event);
}, true);

// This runs after the page's own listeners. A form that one of them sends is theirs to watch.
addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || !(form instanceof HTMLFormElement) || form.method !== "post") return;
  release();
  form.setAttribute("aria-busy", "true");
  const timer = setTimeout(() => {
    release();
    document.querySelector("main")?.append(noAnswer);
  }, patienceMs);
  sent = { form, timer };
});

// Back can bring the page back just as it was left.
addEventListener("pageshow", (event) => {
  if (event.persisted) release();
});
