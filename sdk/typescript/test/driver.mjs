// Lets the scenarios in e2e/clients drive this client: one JSON command a line in, one JSON answer a line out.
import { writeFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import {
  APIError,
  ConnectionError,
  DocumentStoppedError,
  IntegrityError,
  Paraph,
  StorageError,
  verifyWebhook,
  WebhookVerificationError,
} from "paraph";

const client = (command) => new Paraph({ baseUrl: command.base_url, apiKey: command.key });

const actions = {
  send_file: (c) => client(c).documents.sendFile(c.path, c.params, { idempotencyKey: c.idempotency_key }),
  wait_sealed: async (c) => writeFile(c.path, await client(c).documents.waitForSealed(c.id)),
  retrieve: (c) => client(c).documents.retrieve(c.id),
  send: (c) => client(c).documents.send(c.id, c.params),
  delete: (c) => client(c).documents.delete(c.id),
  list: (c) => client(c).documents.list(c.params).toArray(),
  send_template: (c) => client(c).templates.send(c.id, c.params),
  verify_webhook: (c) => verifyWebhook(Buffer.from(c.body, "base64"), c.headers, c.secret),
};

function describe(error) {
  const { status, code, errors, retryAfter, document, signer } = error;
  if (error instanceof APIError) return { kind: "api", status, code, errors, retry_after: retryAfter };
  if (error instanceof StorageError) return { kind: "storage", status };
  if (error instanceof ConnectionError) return { kind: "connection" };
  if (error instanceof DocumentStoppedError) return { kind: "stopped", document, signer };
  if (error instanceof IntegrityError) return { kind: "integrity" };
  if (error instanceof WebhookVerificationError) return { kind: "signature" };
  throw error;
}

for await (const line of createInterface({ input: process.stdin })) {
  const command = JSON.parse(line);
  try {
    console.log(JSON.stringify({ result: (await actions[command.action](command)) ?? null }));
  } catch (error) {
    console.log(JSON.stringify({ error: { ...describe(error), message: error.message } }));
  }
}
