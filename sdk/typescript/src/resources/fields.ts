import { Resource } from "../api.js";
import type { Bytes, RequestOptions, Schemas } from "../types.js";

export class Fields extends Resource {
  /** `x` and `y` are in points from the page's top left corner, and pages count from 1. */
  create(
    documentId: string,
    params: Schemas["SignatureFieldCreateIn"],
    options?: RequestOptions,
  ): Promise<Schemas["SignatureFieldOut"]> {
    return this.api.json("POST /documents/{document_id}/signature-fields", [documentId], options, params);
  }

  list(documentId: string, options?: RequestOptions): Promise<Schemas["SignatureFieldOut"][]> {
    return this.api.json("GET /documents/{document_id}/signature-fields", [documentId], options);
  }

  update(
    documentId: string,
    id: string,
    params: Schemas["SignatureFieldUpdateIn"],
    options?: RequestOptions,
  ): Promise<Schemas["SignatureFieldOut"]> {
    return this.api.json(
      "PATCH /documents/{document_id}/signature-fields/{field_id}",
      [documentId, id],
      options,
      params,
    );
  }

  delete(documentId: string, id: string, options?: RequestOptions): Promise<void> {
    return this.api.empty("DELETE /documents/{document_id}/signature-fields/{field_id}", [documentId, id], options);
  }

  /** The file that a signer put into an `attachment` field. */
  downloadAttachment(documentId: string, id: string, options?: RequestOptions): Promise<Bytes> {
    return this.api.bytes("GET /documents/{document_id}/signature-fields/{field_id}/file", [documentId, id], options);
  }
}
