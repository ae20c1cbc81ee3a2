/**
 * Storage can be full or turned off. A page then works without it.
 * @template T
 * @param {() => T} use
 */
export function ifPossible(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}
