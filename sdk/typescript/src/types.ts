import type { components, operations } from "./schema.js";

/** Every request and answer of the API, by its name in the reference: `Schemas["TemplateOut"]`. */
export type Schemas = components["schemas"];

export type Document = Schemas["DocumentDetailOut"];
export type Signer = Schemas["SignerOut"];

/** A `Uint8Array` that `Response` and `Blob` accept. TypeScript before 5.7 cannot read `Uint8Array<ArrayBuffer>`. */
export type Bytes = ReturnType<Uint8Array["slice"]>;

/** The service may add codes, so any string is possible. */
export type ErrorCode = Schemas["Problem"]["code"] | (string & {});

export interface PageParams {
  /** How many items each request fetches, from 1 to 1,000. It is 100 by default, and does not end the iteration. */
  limit?: number | undefined;
  /** The `nextCursor` of an earlier page. */
  cursor?: string | undefined;
}

type DocumentQuery = NonNullable<operations["list-documents"]["parameters"]["query"]>;

export interface DocumentListParams extends PageParams, Pick<DocumentQuery, "q" | "metadata"> {
  status?: Document["status"] | readonly Document["status"][];
  created_after?: Date | string;
  created_before?: Date | string;
}

export interface RequestOptions {
  /**
   * Replaces the random key of a POST. With a key of your own, such as an order number, the call can be repeated
   * safely for 24 hours, even after your program has restarted.
   */
  idempotencyKey?: string | undefined;
  /** Milliseconds for each attempt. */
  timeout?: number | undefined;
  /** Ends the call, which then throws the signal's reason. */
  signal?: AbortSignal | undefined;
}

export interface WaitOptions {
  /** Milliseconds for the whole call: ten minutes by default, and `Infinity` for no limit. */
  timeout?: number | undefined;
  /** Ends the call, which then throws the signal's reason. */
  signal?: AbortSignal | undefined;
}
