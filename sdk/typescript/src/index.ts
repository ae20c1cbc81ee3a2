export { Paraph, Paraph as default, type ParaphOptions } from "./client.js";
export {
  APIError,
  ConnectionError,
  DocumentStoppedError,
  IntegrityError,
  ParaphError,
  StorageError,
  TimeoutError,
  WebhookVerificationError,
} from "./errors.js";
export type { FileContent, FileInput } from "./files.js";
export type { List, Page } from "./list.js";
export type { SendFileOptions, SendFileParams } from "./resources/documents.js";
export type { components, operations, paths, webhooks } from "./schema.js";
export type { UploadTarget } from "./storage.js";
export * from "./types.js";
export { type VerifyOptions, verifyWebhook, type WebhookEvent, type WebhookHeaders } from "./webhooks.js";
