import { createHash } from "node:crypto";
import { DocumentStoppedError, hasCode, IntegrityError, TimeoutError } from "./errors.js";
import type { Documents } from "./resources/documents.js";
import { sleep, withDeadline } from "./time.js";
import type { Transport } from "./transport.js";
import type { Bytes, Document, WaitOptions } from "./types.js";

const defaultTimeout = 600_000;
const firstPause = 150;
const longestPause = 2000;

/** One call that waits for a document, with one deadline for all of its requests. */
export class Wait {
  readonly #documents: Documents;
  readonly #transport: Transport;
  #lastSeen = "";

  constructor(documents: Documents, transport: Transport) {
    this.#documents = documents;
    this.#transport = transport;
  }

  within<T>({ timeout = defaultTimeout, signal }: WaitOptions, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const late = () => new TimeoutError(`Gave up waiting for the document after ${timeout} ms.${this.#lastSeen}`);
    return withDeadline(timeout, signal, late, work);
  }

  async untilSent(id: string, signal: AbortSignal): Promise<Document> {
    const document = await this.#poll(id, signal, (d) => (d.status !== "draft" || d.failure_detail ? d : undefined));
    if (hasFailed(document)) throw new DocumentStoppedError("failed", document);
    return document;
  }

  async untilSealed(id: string, signal: AbortSignal): Promise<Bytes> {
    const recorded = await this.#poll(id, signal, async (document) => {
      throwIfStopped(document);
      if (document.status !== "signed" && document.status !== "archived") return undefined;
      const trail = await this.#documents.auditTrail(id, { signal });
      return trail.find((entry) => entry.event === "document.completed")?.details.sealed_sha256;
    });
    const pdf = await this.#repeat(
      signal,
      () => this.#documents.downloadSealed(id, { signal }).catch(unlessNotFound),
      isDamage,
    );
    const actual = createHash("sha256").update(pdf).digest("hex");
    if (actual !== recorded) {
      throw new IntegrityError(`The sealed file has the SHA-256 ${actual}, but the audit trail records ${recorded}.`);
    }
    return pdf;
  }

  #poll<T>(id: string, signal: AbortSignal, look: (d: Document) => Promise<T | undefined> | T | undefined): Promise<T> {
    return this.#repeat(signal, async () => {
      const document = await this.#documents.retrieve(id, { signal });
      this.#lastSeen = ` Its status was ${document.status}.`;
      return look(document);
    });
  }

  /** Repeats until there is a result. It outlasts an outage of the service. */
  async #repeat<T>(
    signal: AbortSignal,
    attempt: () => Promise<T | undefined>,
    isFinal?: (error: unknown) => boolean,
  ): Promise<T> {
    for (let pause = firstPause; ; pause = Math.min(pause * 1.25, longestPause)) {
      let asked: number | undefined = 0;
      try {
        const result = await attempt();
        if (result !== undefined) return result;
      } catch (error) {
        asked = this.#transport.pauseAfter(error);
        if (asked === undefined || isFinal?.(error)) throw error;
        this.#lastSeen = ` The last request failed: ${error}`;
      }
      await sleep(Math.max(pause, asked), signal);
    }
  }
}

function unlessNotFound(error: unknown): undefined {
  if (!hasCode(error, "not_found")) throw error;
}

/** From the sealed file's route, this code can mean that the stored file failed its check, which no wait repairs. */
function isDamage(error: unknown): boolean {
  return hasCode(error, "internal_error");
}

/** A draft whose file proves unusable before sending is requested stays a draft. */
function hasFailed({ status, failure_detail }: Document): boolean {
  return status === "failed" || (status === "draft" && Boolean(failure_detail));
}

function throwIfStopped(document: Document): void {
  const { status, signers } = document;
  if (status === "cancelled") throw new DocumentStoppedError(status, document);
  if (hasFailed(document)) throw new DocumentStoppedError("failed", document);
  for (const reason of ["declined", "expired"] as const) {
    const signer = signers.find((s) => s.status === reason);
    if (signer || status === reason) throw new DocumentStoppedError(reason, document, signer);
  }
  if (status === "archived" && signers.some((s) => s.status !== "signed")) {
    throw new DocumentStoppedError(status, document);
  }
}
