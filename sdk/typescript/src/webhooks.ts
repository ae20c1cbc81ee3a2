import { Buffer } from "node:buffer";
import { createHmac, timingSafeEqual } from "node:crypto";
import { types } from "node:util";
import { WebhookVerificationError } from "./errors.js";
import type { webhooks } from "./schema.js";

/**
 * The body of a delivery. Comparing `type` narrows `data`. The service may add types, so let others pass.
 * An event can arrive more than once, always with the same `id`, and out of order.
 */
export type WebhookEvent = webhooks[keyof webhooks]["post"]["requestBody"]["content"]["application/json"];

/** A request's headers as Fetch, Node or Lambda gives them, or the value of the signature header. */
export type WebhookHeaders = Headers | Record<string, string | string[] | undefined> | string | null | undefined;

export interface VerifyOptions {
  /** How far the signature's time may be from `now`, either way. The default is 300. */
  toleranceSeconds?: number | undefined;
  /** When the delivery arrived, if it has waited in a queue since. */
  now?: Date | undefined;
}

/**
 * Returns a delivery's event if Paraph signed it, and otherwise throws a {@link WebhookVerificationError}.
 *
 * @param body The body exactly as it arrived.
 * @param secret The endpoint's secret. While you change it, give the old and the new one.
 */
export function verifyWebhook(
  body: string | Uint8Array | ArrayBuffer,
  headers: WebhookHeaders,
  secret: string | undefined | readonly (string | undefined)[],
  { toleranceSeconds = 300, now = new Date() }: VerifyOptions = {},
): WebhookEvent {
  // Anyone can sign with an empty secret, which is what an unset variable gives.
  const secrets = [secret].flat().flatMap((one) => one?.trim() || []);
  if (secrets.length === 0) throw new WebhookVerificationError("no_secret");
  const bytes = rawBytes(body);
  const signatures = signatureHeaders(headers).flatMap(parseSignature);
  if (signatures.length === 0) throw new WebhookVerificationError("no_signature");

  const match = signatures.find(({ time, digests }) =>
    secrets.some((key) => {
      const expected = createHmac("sha256", key).update(`${time}.`).update(bytes).digest();
      return digests.some((digest) => timingSafeEqual(digest, expected));
    }),
  );
  if (!match) throw new WebhookVerificationError("mismatch");
  const fresh = Math.abs(now.getTime() / 1000 - Number(match.time)) <= toleranceSeconds;
  if (!fresh) throw new WebhookVerificationError("stale");
  return parseEvent(bytes);
}

function rawBytes(body: unknown): Uint8Array {
  if (typeof body === "string") return Buffer.from(body);
  if (types.isUint8Array(body)) return body;
  if (types.isAnyArrayBuffer(body)) return new Uint8Array(body);
  throw new WebhookVerificationError("not_raw");
}

/** The header's prefix is the operator's choice. One that a proxy added does no harm, since it cannot match. */
function signatureHeaders(headers: WebhookHeaders): string[] {
  if (!headers) return [];
  if (typeof headers === "string") return [headers];
  const entries = Symbol.iterator in headers ? [...headers] : Object.entries(headers);
  return entries.filter(([name]) => /-signature$/i.test(name)).map(([, value]) => String(value));
}

function parseSignature(header: string): { time: string; digests: Uint8Array[] }[] {
  const parts = header.split(",").map((part) => part.trim());
  const time = parts.find((part) => /^t=\d+$/.test(part))?.slice("t=".length);
  const digests = parts
    .filter((part) => /^v1=[0-9a-f]{64}$/.test(part))
    .map((part) => Buffer.from(part.slice("v1=".length), "hex"));
  return time && digests.length > 0 ? [{ time, digests }] : [];
}

function parseEvent(bytes: Uint8Array): WebhookEvent {
  try {
    const event = JSON.parse(new TextDecoder().decode(bytes));
    if (typeof event.type === "string") return event;
  } catch {
    // Refused below.
  }
  throw new WebhookVerificationError("not_event");
}
