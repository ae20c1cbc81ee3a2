import { Resource } from "../api.js";
import type { RequestOptions, Schemas, Signer } from "../types.js";

/** These act for a signer who is on turn, and need a test key. */
export class TestHelpers extends Resource {
  /** Signs or approves, with a sample in each required field that you leave out. */
  sign(
    documentId: string,
    signerId: string,
    params?: Schemas["TestSignIn"],
    options?: RequestOptions,
  ): Promise<Signer> {
    return this.api.json(
      "POST /test/documents/{document_id}/signers/{signer_id}/sign",
      [documentId, signerId],
      options,
      params,
    );
  }

  decline(
    documentId: string,
    signerId: string,
    params?: Schemas["TestDeclineIn"],
    options?: RequestOptions,
  ): Promise<Signer> {
    return this.api.json(
      "POST /test/documents/{document_id}/signers/{signer_id}/decline",
      [documentId, signerId],
      options,
      params,
    );
  }

  /** Ends the signer's deadline now. */
  expire(documentId: string, signerId: string, options?: RequestOptions): Promise<Signer> {
    return this.api.json(
      "POST /test/documents/{document_id}/signers/{signer_id}/expire",
      [documentId, signerId],
      options,
    );
  }

  /** The one-time code that live mode would mail. */
  code(documentId: string, signerId: string, options?: RequestOptions): Promise<Schemas["CodeOut"]> {
    return this.api.json("GET /test/documents/{document_id}/signers/{signer_id}/code", [documentId, signerId], options);
  }
}
