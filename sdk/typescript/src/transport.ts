import { APIError, ConnectionError, hasCode, StorageError, TimeoutError } from "./errors.js";
import { sleep, withDeadline } from "./time.js";
import type { Bytes, RequestOptions } from "./types.js";

export interface TransportOptions {
  /** Milliseconds for each attempt: by default one minute, and ten for an upload or a download. */
  timeout?: number | undefined;
  /** How often a request is repeated after a failure that may pass. The default is 4. */
  maxRetries?: number | undefined;
  /** The longest pause before a repeat, 30,000 ms by default. If `Retry-After` asks for more, the call throws. */
  maxRetryDelay?: number | undefined;
  /** Makes every request, those to the storage too. */
  fetch?: typeof fetch | undefined;
}

export interface Outgoing {
  method: string;
  url: URL;
  headers: Headers;
  body?: string | Uint8Array | undefined;
  carriesFile: boolean;
  /** Turns an answer that is not 2xx into an error. */
  refusal: (answer: Answer) => Error;
}

export interface Answer {
  status: number;
  headers: Headers;
  body: Bytes;
}

const minute = 60_000;
const firstRetryDelay = 250;

/** Makes requests and repeats them. Each must be safe to repeat, which for a POST takes an idempotency key. */
export class Transport {
  readonly #timeout: number | undefined;
  readonly #maxRetries: number;
  readonly #maxRetryDelay: number;
  readonly #fetch: typeof fetch | undefined;

  constructor({ timeout, maxRetries = 4, maxRetryDelay = 30_000, fetch }: TransportOptions) {
    if (!(maxRetries >= 0 && maxRetryDelay >= 0)) {
      throw new TypeError("maxRetries and maxRetryDelay must be numbers, 0 or more.");
    }
    this.#timeout = timeout;
    this.#maxRetries = maxRetries;
    this.#maxRetryDelay = maxRetryDelay;
    this.#fetch = fetch;
  }

  async send(request: Outgoing, options: RequestOptions): Promise<Answer> {
    let mayHaveRun = false;
    for (let retries = 0; ; retries++) {
      try {
        const answer = await this.#attempt(request, options);
        if (answer.status >= 200 && answer.status < 300) return answer;
        const refusal = request.refusal(answer);
        // A DELETE takes no idempotency key: if an attempt worked and its answer was lost, the next finds nothing.
        if (request.method === "DELETE" && mayHaveRun && hasCode(refusal, "not_found")) return answer;
        throw refusal;
      } catch (error) {
        options.signal?.throwIfAborted();
        const asked = this.pauseAfter(error);
        if (asked === undefined || retries >= this.#maxRetries) throw error;
        mayHaveRun ||= !neverRan(error);
        const backoff = (firstRetryDelay * 2 ** retries * (1 + Math.random())) / 2;
        await sleep(Math.min(asked + backoff, this.#maxRetryDelay), options.signal);
      }
    }
  }

  /** The milliseconds that must pass before another try, or undefined if the error is to be thrown. */
  pauseAfter(error: unknown): number | undefined {
    const asked = error instanceof APIError ? (error.retryAfter ?? 0) * 1000 : 0;
    return mayPass(error) && asked <= this.#maxRetryDelay ? asked : undefined;
  }

  /** Reads the whole answer, so that a download that breaks off is repeated and never returned in part. */
  #attempt({ method, url, headers, body, carriesFile }: Outgoing, options: RequestOptions): Promise<Answer> {
    const timeout = options.timeout ?? this.#timeout ?? (carriesFile ? 10 * minute : minute);
    const late = () => new TimeoutError(`No answer from ${url.host} within ${timeout} ms.`);
    return withDeadline(timeout, options.signal, late, async (signal) => {
      try {
        // Following a redirect would turn a POST into a GET, and take the request to another address.
        const init = { method, headers, body: (body ?? null) as BodyInit | null, redirect: "manual", signal } as const;
        const response = await (this.#fetch ?? fetch)(url.href, init);
        const bytes = new Uint8Array(await response.arrayBuffer());
        return { status: response.status, headers: response.headers, body: bytes };
      } catch (error) {
        throw new ConnectionError(url.host, reasonOf(error));
      }
    });
  }
}

function mayPass(error: unknown): boolean {
  if (error instanceof APIError || error instanceof StorageError) {
    // The storage sends RequestTimeout with the status 400.
    if (error.code === "idempotency_key_in_use" || error.code === "RequestTimeout") return true;
    return error.status === 408 || error.status === 429 || error.status >= 500;
  }
  if (error instanceof ConnectionError) return !/CERT|UNABLE_TO_VERIFY/.test(error.reason);
  return error instanceof TimeoutError;
}

function neverRan(error: unknown): boolean {
  if (error instanceof APIError) return error.status === 429;
  return error instanceof ConnectionError && /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|CONNECT_TIMEOUT/.test(error.reason);
}

/** The error itself is not passed on, since it can hold the request or its pre-signed URL. */
function reasonOf(error: unknown): string {
  const { code, message = "unknown" } = Object(Object(error).cause ?? error);
  return typeof code === "string" ? code : String(message).replace(/https?:\/\/\S+/g, "the URL");
}
