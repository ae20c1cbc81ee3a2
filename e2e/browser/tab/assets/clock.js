// Lets a test move a page's time on. A slow poll or a request's time limit fires only then, since on a busy machine
// it would strike between any two steps of a test. Other timers also run by themselves.
(() => {
  const real = { set: setTimeout.bind(window), clear: clearTimeout.bind(window), date: Date.now, now: performance.now.bind(performance) };
  const slowPollMs = 5000;
  /** @type {Map<number, {due: number, handle?: number, fire: () => void}>} */
  const timers = new Map();
  let skipped = 0;
  let lastID = 0;
  let passingUntil = 0;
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
   * @param {{repeats?: boolean, held?: boolean}} kind
   */
  function arm(id, act, ms, kind) {
    const fire = () => {
      clear(id);
      if (kind.repeats) arm(id, act, Math.max(ms, 1), kind);
      act();
    };
    timers.set(id, { due: now() + ms, handle: kind.held ? undefined : real.set(fire, ms), fire });
    return id;
  }

  /** @param {boolean} repeats */
  function setter(repeats) {
    /** @type {(act: Function, ms?: number, ...values: unknown[]) => number} */
    return (act, ms = 0, ...values) => arm(++lastID, () => act(...values), ms, { repeats, held: repeats && ms >= slowPollMs });
  }

  /** @param {number} ms */
  async function paraphPass(ms) {
    const end = (passingUntil = now() + ms);
    for (;;) {
      const [next] = [...timers.values()].sort((a, b) => a.due - b.due);
      if (!next || next.due > end) break;
      skipped += Math.max(next.due - now(), 0);
      next.fire();
      await new Promise((done) => real.set(done));
    }
    skipped += Math.max(end - now(), 0);
    for (const timer of timers.values()) {
      if (timer.handle === undefined) continue;
      real.clear(timer.handle);
      timer.handle = real.set(timer.fire, timer.due - now());
    }
  }

  Object.assign(window, { paraphPass, setTimeout: setter(false), setInterval: setter(true), clearTimeout: clear, clearInterval: clear });
  Date.now = () => real.date() + Math.round(skipped);
  performance.now = now;
  AbortSignal.timeout = (ms) => {
    const controller = new AbortController();
    // A request that starts while time is being moved on gets its whole limit afterwards, or it could never be answered.
    const limit = ms + Math.max(passingUntil - now(), 0);
    arm(++lastID, () => controller.abort(new DOMException("signal timed out", "TimeoutError")), limit, { held: true });
    return controller.signal;
  };
})();
