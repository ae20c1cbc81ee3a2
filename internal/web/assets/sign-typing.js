// Asks the service whether it can draw typed text. Only it knows its fonts.

import { data, one, root } from "./sign-dom.js";
import { headers } from "./sign-link.js";

const drawablePattern = data(one("#text-dialog", HTMLElement), "surelyDrawable");
const surelyDrawable = new RegExp(drawablePattern, "u");
const pauseMilliseconds = 300;
// Without an answer the text is taken, since signing checks it again.
const patienceMilliseconds = 4000;

/** Keeps what the service has said of the text in one dialog. */
export class TypingCheck {
  /** @type {Map<string, string>} */
  #refusals = new Map();
  #pause = 0;
  #confirming = false;
  #typed;
  #onRefusal;

  /**
   * @param {() => {id: string, text: string} | undefined} typed gives the field and its text, while the dialog is open
   * @param {() => void} onRefusal
   */
  constructor(typed, onRefusal) {
    this.#typed = typed;
    this.#onRefusal = onRefusal;
  }

  /** Why the text as it is now was refused, or "". */
  get refusal() {
    return this.#refusals.get(this.#key()) ?? "";
  }

  /** Asks once the typing pauses. */
  soon() {
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.#settled() || this.#ask(), pauseMilliseconds);
  }

  /**
   * Goes on unless the text is refused, or has been changed or left while the service was asked.
   * @param {HTMLElement} button shows the wait
   * @param {() => void} then
   */
  async confirm(button, then) {
    if (this.#confirming) return;
    clearTimeout(this.#pause);
    const key = this.#key();
    if (!this.#settled()) {
      this.#confirming = button.classList.toggle("working", true);
      await this.#ask();
      this.#confirming = button.classList.toggle("working", false);
    }
    if (key === this.#key() && !this.refusal) then();
  }

  #key() {
    return JSON.stringify(this.#typed() ?? null);
  }

  #settled() {
    return surelyDrawable.test(this.#typed()?.text ?? "") || this.#refusals.has(this.#key());
  }

  async #ask() {
    const body = this.#key();
    try {
      const response = await fetch(`${data(root, "link")}/check`, {
        method: "POST",
        headers: { ...headers, "Content-Type": "application/json" },
        body,
        signal: AbortSignal.timeout(patienceMilliseconds),
      });
      if (response.ok) this.#refusals.set(body, (await response.json()).refusal);
    } catch {
      // Offline, or too slow.
    }
    if (this.refusal) this.#onRefusal();
  }
}
