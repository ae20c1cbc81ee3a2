/** setTimeout fires at once if it is given more, which is less than 25 days. */
const longestTimer = 2 ** 31 - 1;

/** Throws the signal's reason if it ends first. */
export function sleep(milliseconds: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      cancel();
      reject(signal?.reason);
    };
    const cancel = after(milliseconds, () => {
      signal?.removeEventListener("abort", abort);
      resolve();
    });
    signal?.addEventListener("abort", abort, { once: true });
  });
}

/** Gives `work` a signal that ends with the caller's, or with the error of `late` once the time is over. */
export async function withDeadline<T>(
  milliseconds: number,
  signal: AbortSignal | undefined,
  late: () => Error,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  if (!(milliseconds > 0)) throw new TypeError("timeout must be a number of milliseconds above 0, or Infinity.");
  signal?.throwIfAborted();
  const controller = new AbortController();
  const abort = () => controller.abort(signal?.reason);
  const cancel = after(milliseconds, () => controller.abort(late()));
  signal?.addEventListener("abort", abort);
  try {
    return await work(controller.signal);
  } catch (error) {
    controller.signal.throwIfAborted();
    throw error;
  } finally {
    cancel();
    signal?.removeEventListener("abort", abort);
  }
}

function after(milliseconds: number, act: () => void): () => void {
  let timer: ReturnType<typeof setTimeout>;
  const start = (left: number) => {
    timer = left > longestTimer ? setTimeout(start, longestTimer, left - longestTimer) : setTimeout(act, left);
  };
  start(milliseconds);
  return () => clearTimeout(timer);
}
