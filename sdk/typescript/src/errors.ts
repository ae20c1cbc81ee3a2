import type { Document, ErrorCode, Schemas, Signer } from "./types.js";

/** The base of this package's errors. None holds the API key or the URL of an upload or a download. */
export class ParaphError extends Error {
  override name = "ParaphError";
  /** Set if `sendFile` had made its document before it failed. */
  declare documentId?: string;
}

/** A refusal by the API, or an answer from something that stands in front of it. Branch on `code`. */
export class APIError extends ParaphError {
  override name = "APIError";
  readonly status: number;
  /** Undefined if the answer is not the API's own, such as a proxy's error page. */
  readonly code: ErrorCode | undefined;
  /** For people. Its wording can change. */
  readonly detail: string;
  /** With `validation_error`, each value that is wrong. */
  readonly errors: Schemas["InvalidValue"][];
  /** What the operator needs to find the request in the logs. */
  readonly requestId: string | undefined;
  /** The seconds that the answer asked you to wait. */
  readonly retryAfter: number | undefined;

  constructor(
    status: number,
    headers: Headers,
    problem: { code?: string | undefined; detail: string; errors?: Schemas["InvalidValue"][] },
  ) {
    const { code, detail, errors = [] } = problem;
    const faults = errors.map(({ loc, msg }) => `${loc?.join(".")}: ${msg}`).filter((text) => !detail.includes(text));
    super([`${detail} (${code ? `${status} ${code}` : status})`, ...faults].join("; "));
    this.status = status;
    this.code = code;
    this.detail = detail;
    this.errors = errors;
    this.requestId = headers.get("X-Request-Id") || headers.get("X-Amzn-Requestid") || undefined;
    this.retryAfter = secondsUntil(headers.get("Retry-After"));
  }
}

export function hasCode(error: unknown, code: ErrorCode): boolean {
  return error instanceof APIError && error.code === code;
}

function secondsUntil(retryAfter: string | null): number | undefined {
  if (!retryAfter) return undefined;
  const seconds = /^[\d.]+$/.test(retryAfter) ? Number(retryAfter) : (Date.parse(retryAfter) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, Math.ceil(seconds));
}

/** A refusal by the storage behind an upload or download URL. Its `code` is the storage's, such as `AccessDenied`. */
export class StorageError extends ParaphError {
  override name = "StorageError";

  constructor(
    readonly status: number,
    readonly code: string | undefined,
    detail: string,
  ) {
    super(`The storage refused the file: ${detail} (${code ? `${status} ${code}` : status})`);
  }
}

/** No complete answer arrived. The request may have been carried out. */
export class ConnectionError extends ParaphError {
  override name = "ConnectionError";

  /** @param reason The system's word for it, such as `ECONNREFUSED`. */
  constructor(
    host: string,
    readonly reason: string,
  ) {
    super(`No answer from ${host}: ${reason}`);
  }
}

/** A request or a wait ran out of time. What it asked for may still happen. */
export class TimeoutError extends ParaphError {
  override name = "TimeoutError";
}

const stops = {
  failed: "The document failed",
  declined: "A signer declined the document",
  expired: "A signer's deadline has passed. Reopen the signer to go on",
  cancelled: "The document was cancelled",
  archived: "The document was archived without a seal",
};

/** The document will not be sealed as it stands. The message names no signer, so that it can be logged. */
export class DocumentStoppedError extends ParaphError {
  override name = "DocumentStoppedError";
  /** The document's `failure_code`. */
  readonly code: ErrorCode | undefined;

  /** @param signer The one who declined or ran out of time. */
  constructor(
    readonly reason: keyof typeof stops,
    readonly document: Document,
    readonly signer?: Signer | undefined,
  ) {
    const { failure_code: code, failure_detail: detail } = document;
    super(`${stops[reason]}${detail ? `: ${detail}` : "."}${code ? ` (${code})` : ""}`);
    this.code = code ?? undefined;
  }
}

/** A downloaded file is not the one that the audit trail records. */
export class IntegrityError extends ParaphError {
  override name = "IntegrityError";
}

const rejections = {
  no_secret: "The webhook secret is empty. Pass the secret that you got when you created the endpoint.",
  not_raw:
    "The body must be the bytes or the text that arrived, not parsed JSON. " +
    'In Express, use express.raw({ type: "application/json" }). With a Request, use await request.arrayBuffer().',
  no_signature: "The signature header is missing or malformed.",
  mismatch: "The signature does not match. Check the secret, and that the body was not parsed and written again.",
  stale: "The signature's time is too far from this machine's clock.",
  not_event: "The signed body is not an event.",
};

/** A webhook delivery must not be trusted. */
export class WebhookVerificationError extends ParaphError {
  override name = "WebhookVerificationError";

  constructor(readonly reason: keyof typeof rejections) {
    super(rejections[reason]);
  }
}
