import { Resource } from "../api.js";
import type { RequestOptions, Schemas, Signer } from "../types.js";

export class Signers extends Resource {
  create(documentId: string, params: Schemas["SignerCreateIn"], options?: RequestOptions): Promise<Signer> {
    return this.api.json("POST /documents/{document_id}/signers", [documentId], options, params);
  }

  list(documentId: string, options?: RequestOptions): Promise<Signer[]> {
    return this.api.json("GET /documents/{document_id}/signers", [documentId], options);
  }

  /** Once sending is requested, only `email` and `name` can be corrected. */
  update(documentId: string, id: string, params: Schemas["SignerUpdateIn"], options?: RequestOptions): Promise<Signer> {
    return this.api.json("PATCH /documents/{document_id}/signers/{signer_id}", [documentId, id], options, params);
  }

  /** Removes the signer and their fields from a draft. */
  delete(documentId: string, id: string, options?: RequestOptions): Promise<void> {
    return this.api.empty("DELETE /documents/{document_id}/signers/{signer_id}", [documentId, id], options);
  }

  reorder(documentId: string, params: Schemas["SignerReorderIn"], options?: RequestOptions): Promise<Signer[]> {
    return this.api.json("PUT /documents/{document_id}/signers/order", [documentId], options, params);
  }

  /** Makes a signing link for a signer who is on turn, and ends their earlier one. Whoever holds it can sign. */
  createLink(
    documentId: string,
    id: string,
    params?: Schemas["SigningLinkIn"],
    options?: RequestOptions,
  ): Promise<Schemas["SigningLinkOut"]> {
    return this.api.json("POST /documents/{document_id}/signers/{signer_id}/link", [documentId, id], options, params);
  }

  /** Mails a new link, and restarts the deadline. */
  resend(documentId: string, id: string, options?: RequestOptions): Promise<Signer> {
    return this.api.json("POST /documents/{document_id}/signers/{signer_id}/resend", [documentId, id], options);
  }

  /** Puts an expired signer on turn again. */
  reopen(
    documentId: string,
    id: string,
    params?: Schemas["SignerReopenIn"],
    options?: RequestOptions,
  ): Promise<Signer> {
    return this.api.json("POST /documents/{document_id}/signers/{signer_id}/reopen", [documentId, id], options, params);
  }
}
