// Calls the dashboard's JSON routes.

/** @typedef {{loc: (string | number)[] | null, msg: string}} Fault */

/** A call that did not succeed. With the code "offline" it may or may not have taken effect. */
export class Refusal extends Error {
  /** @param {{code: string, detail?: string, errors?: Fault[]}} problem */
  constructor(problem) {
    super(problem.errors?.[0].msg ?? problem.detail);
    this.code = problem.code;
    this.faults = problem.errors ?? [];
  }

  /** @param {unknown} error Anything but a refusal is a fault in the script, and is thrown on. */
  static from(error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

// Longer than the gateway waits for a function.
export const patienceMs = 35_000;
const slowMs = 6000;

/**
 * @param {string} url
 * @param {object} [body] With one the call is a POST.
 * @param {() => void} [whenSlow] Called if the answer keeps the user waiting. The call goes on.
 * @returns {Promise<any>}
 */
export async function call(url, body, whenSlow) {
  const slow = setTimeout(() => whenSlow?.(), slowMs);
  let response, answer;
  try {
    response = await fetch(url, {
      method: body ? "POST" : "GET",
      // Refusals come in German or English only, so a page in another language asks for English.
      headers: { Accept: "application/json", "Accept-Language": `${document.documentElement.lang}, en;q=0.5`, "Content-Type": "application/json" },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(patienceMs),
    });
    answer = await response.json();
  } catch {
    throw new Refusal({ code: "offline" });
  } finally {
    clearTimeout(slow);
  }
  if (response.ok) return answer;
  const passing = response.status === 429 || (response.status >= 500 && response.status !== 503);
  throw new Refusal(passing || !answer.code ? { code: "offline" } : answer);
}
