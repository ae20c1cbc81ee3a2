// Lets a test move a page's time on. Until it does, timers run as they always do.
(() => {
  const real = { set: setTimeout.bind(window), clear: clearTimeout.bind(window), date: Date.now, now: performance.now.bind(performance) };
  /** @type {Map<number, {due: number, handle: number, fire: () => void}>} */
  const timers = new Map();
  let skipped = 0;
  let lastID = 0;
  const now = () => real.now() + skipped;

  /** @param {number} id */
  function clear(id) {
    real.clear(timers.get(id)?.handle);
    timers.delete(id);
  }

  /**
   * @param {number} id
   * @param {() => void} act
   * @param {number} ms
   * @param {boolean} repeats
   */
  function arm(id, act, ms, repeats) {
    const fire = () => {
      clear(id);
      if (repeats) arm(id, act, Math.max(ms, 1), true);
      act();
    };
    timers.set(id, { due: now() + ms, handle: real.set(fire, ms), fire });
    return id;
  }

  /** @param {boolean} repeats */
  function setter(repeats) {
    /** @type {(act: Function, ms?: number, ...values: unknown[]) => number} */
    return (act, ms = 0, ...values) => arm(++lastID, () => act(...values), ms, repeats);
  }

  /** @param {number} ms */
  async function paraphPass(ms) {
    const end = now() + ms;
    for (;;) {
      const [next] = [...timers.values()].sort((a, b) => a.due - b.due);
      if (!next || next.due > end) break;
      skipped += Math.max(next.due - now(), 0);
      next.fire();
      await new Promise((done) => real.set(done));
    }
    skipped += Math.max(end - now(), 0);
    for (const timer of timers.values()) {
      real.clear(timer.handle);
      timer.handle = real.set(timer.fire, timer.due - now());
    }
  }

  Object.assign(window, { paraphPass, setTimeout: setter(false), setInterval: setter(true), clearTimeout: clear, clearInterval: clear });
  Date.now = () => real.date() + Math.round(skipped);
  performance.now = now;
  AbortSignal.timeout = (ms) => {
    const controller = new AbortController();
    setTimeout(() => controller.abort(new DOMException("signal timed out", "TimeoutError")), ms);
    return controller.signal;
  };
})();
