import { Resource } from "../api.js";
import { hasCode, ParaphError } from "../errors.js";
import { type FileInput, loadFiles } from "../files.js";
import type { List } from "../list.js";
import { download, type UploadTarget, upload } from "../storage.js";
import type { Bytes, Document, DocumentListParams, RequestOptions, Schemas, WaitOptions } from "../types.js";
import { Wait } from "../wait.js";

/** What `createAndSend` takes, less what the files tell. */
export interface SendFileParams extends Omit<Schemas["CreateAndSendIn"], keyof Schemas["FileIn"] | "more_files"> {
  /** The document's name, if it is not to be the first file's. */
  filename?: string | undefined;
}

export interface SendFileOptions extends WaitOptions, Pick<RequestOptions, "idempotencyKey"> {}

export class Documents extends Resource {
  /**
   * Makes a document from a PDF or a DOCX, or from several in order, uploads them, and waits until it is sent.
   * A file that cannot be used throws a `DocumentStoppedError`. A key that may not read documents cannot wait,
   * and gets the draft, which is sent as soon as it is ready.
   *
   * Called again with the same `idempotencyKey`, it goes on with the same document, however far it came before.
   * With a changed file, that key is refused.
   */
  async sendFile(
    file: FileInput | readonly FileInput[],
    params: SendFileParams,
    options: SendFileOptions = {},
  ): Promise<Document> {
    const files = await loadFiles(file);
    const [first, ...more] = files;
    const body = {
      ...params,
      ...first.description,
      filename: params.filename ?? first.description.filename,
      ...(more.length > 0 && { more_files: more.map(({ description }) => description) }),
    };
    const wait = new Wait(this, this.api.transport);
    let documentId: string | undefined;
    try {
      return await wait.within(options, async (signal) => {
        const created = await this.createAndSend(body, { idempotencyKey: options.idempotencyKey, signal });
        documentId = created.document_id;
        await upload(this.api.transport, created, files, { signal });
        await this.complete(documentId, { signal });
        return wait.untilSent(documentId, signal).catch((error) => {
          if (!hasCode(error, "insufficient_scope")) throw error;
          return created.document;
        });
      });
    } catch (error) {
      if (documentId && error instanceof ParaphError) error.documentId = documentId;
      throw error;
    }
  }

  /** Waits until a document has left `draft`. If it fails instead, this throws a `DocumentStoppedError`. */
  waitUntilSent(id: string, options: WaitOptions = {}): Promise<Document> {
    const wait = new Wait(this, this.api.transport);
    return wait.within(options, (signal) => wait.untilSent(id, signal));
  }

  /**
   * Waits until everyone has signed, and returns the sealed PDF once it has the hash that the audit trail records.
   * It throws a `DocumentStoppedError` if the document fails, is declined or is cancelled, or if a signer expires.
   */
  waitForSealed(id: string, options: WaitOptions = {}): Promise<Bytes> {
    const wait = new Wait(this, this.api.transport);
    return wait.within(options, (signal) => wait.untilSealed(id, signal));
  }

  /** Makes a draft. Go on with `upload` and `complete`, add signers and fields, and `send` it. */
  create(params: Schemas["DocumentUploadIn"], options?: RequestOptions): Promise<Schemas["DocumentUploadOut"]> {
    return this.api.json("POST /documents", [], options, params);
  }

  /** Makes a document that is sent after `upload` and `complete`. `sendFile` does all three. */
  createAndSend(params: Schemas["CreateAndSendIn"], options?: RequestOptions): Promise<Schemas["CreateAndSendOut"]> {
    return this.api.json("POST /documents/create-and-send", [], options, params);
  }

  /** Puts a new document's files into the storage, which never sees the API key. */
  async upload(
    target: UploadTarget,
    file: FileInput | readonly FileInput[],
    options: RequestOptions = {},
  ): Promise<void> {
    await upload(this.api.transport, target, await loadFiles(file), options);
  }

  /** Says that the files are uploaded. A later upload changes nothing. */
  complete(id: string, options?: RequestOptions): Promise<Schemas["DocumentOut"]> {
    return this.api.json("POST /documents/{document_id}/complete", [id], options);
  }

  /** Sends a draft now if its file is ready, and otherwise as soon as it is. */
  send(id: string, params?: Schemas["SendDocumentIn"], options?: RequestOptions): Promise<Schemas["DocumentOut"]> {
    return this.api.json("POST /documents/{document_id}/send", [id], options, params);
  }

  retrieve(id: string, options?: RequestOptions): Promise<Document> {
    return this.api.json("GET /documents/{document_id}", [id], options);
  }

  /** Newest first. */
  list(params?: DocumentListParams, options?: RequestOptions): List<Schemas["DocumentOut"]> {
    return this.api.list("GET /documents", [], options, params);
  }

  /** Ends a pending document. Signers who were invited by mail are told the reason. */
  cancel(id: string, params: Schemas["CancelIn"], options?: RequestOptions): Promise<Document> {
    return this.api.json("POST /documents/{document_id}/cancel", [id], options, params);
  }

  /** Erases a draft, or a document that failed, was declined or was cancelled. */
  delete(id: string, options?: RequestOptions): Promise<void> {
    return this.api.empty("DELETE /documents/{document_id}", [id], options);
  }

  /** The fields of the PDF's own form. */
  form(id: string, options?: RequestOptions): Promise<Schemas["FormFieldOut"][]> {
    return this.api.json("GET /documents/{document_id}/form", [id], options);
  }

  /** What the signers entered. */
  values(id: string, options?: RequestOptions): Promise<Schemas["ValueOut"][]> {
    return this.api.json("GET /documents/{document_id}/values", [id], options);
  }

  /** A link to the PDF that signers see. Until that exists, the code is `not_ready`. */
  downloadLink(id: string, options?: RequestOptions): Promise<Schemas["DownloadOut"]> {
    return this.api.json("GET /documents/{document_id}/download", [id], options);
  }

  /** The file behind `downloadLink`. */
  async download(id: string, options: RequestOptions = {}): Promise<Bytes> {
    const { url } = await this.downloadLink(id, options);
    return download(this.api.transport, url, options);
  }

  /** The sealed PDF. Until it exists, the code is `not_found`. `waitForSealed` waits for it. */
  downloadSealed(id: string, options?: RequestOptions): Promise<Bytes> {
    return this.api.bytes("GET /documents/{document_id}/download/sealed", [id], options);
  }

  /** The certificate of completion, as a sealed PDF. */
  certificate(id: string, options?: RequestOptions): Promise<Bytes> {
    return this.api.bytes("GET /documents/{document_id}/certificate", [id], options);
  }

  /** The evidence bundle, a ZIP file that `paraph verify` checks offline. */
  evidence(id: string, options?: RequestOptions): Promise<Bytes> {
    return this.api.bytes("GET /documents/{document_id}/evidence", [id], options);
  }

  /** What happened, oldest first. */
  auditTrail(id: string, options?: RequestOptions): Promise<Schemas["AuditEntryOut"][]> {
    return this.api.json("GET /documents/{document_id}/audit", [id], options);
  }

  /** The audit trail as a PDF. */
  auditReport(id: string, options?: RequestOptions): Promise<Bytes> {
    return this.api.bytes("GET /documents/{document_id}/audit/report", [id], options);
  }
}
