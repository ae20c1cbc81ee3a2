import assert from "node:assert/strict";
import { File } from "node:buffer";
import { createHash } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import { lost, problem, serve } from "./server.mjs";

const pdf = Buffer.from("%PDF-1.7 one");
const docx = Buffer.from("PK\x03\x04 word/document.xml");
const docxType = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
const documentWith = (status, signer = "pending", more = {}) => ({
  json: { id: "d", status, signers: [{ id: "s", status: signer }], ...more },
});

/** Starts an API that takes one document, and a storage on another origin. */
async function service(t, { stored = [{ body: "" }], document = documentWith("pending") } = {}) {
  const storage = await serve(t, stored);
  const target = (i) => ({
    upload_url: `${storage.baseUrl}/${i}?Signature=secret`,
    upload_headers: { "X-File": `${i}` },
  });
  const api = await serve(t, ({ url, body }) => {
    if (!url.endsWith("/create-and-send")) return document;
    return {
      json: { document_id: "d", ...target(0), more_uploads: JSON.parse(body).more_files?.map((_, i) => target(i + 1)) },
    };
  });
  return { ...api, uploads: storage.requests };
}

test("sendFile takes every kind of file, and uploads each without the key", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "paraph-"));
  t.after(() => rm(folder, { recursive: true }));
  const path = join(folder, "Vertrag für Jo");
  await writeFile(path, pdf);
  const cases = [
    [path, "Vertrag für Jo", pdf],
    [pathToFileURL(path), "Vertrag für Jo", pdf],
    [Buffer.concat([docx, pdf]).subarray(docx.length), "document.pdf", pdf],
    [new Uint8Array(docx).buffer, "document.docx", docx],
    [new Blob([pdf]), "document.pdf", pdf],
    [new File([docx], "offer.docx"), "offer.docx", docx],
    [{ filename: "nda.pdf", content: path }, "nda.pdf", pdf],
  ];
  const { paraph, requests, uploads } = await service(t);
  const sent = await paraph.documents.sendFile(
    cases.map(([file]) => file),
    { signers: [] },
    { idempotencyKey: "order-1" },
  );

  assert.equal(sent.status, "pending");
  assert.equal(requests[0].headers["idempotency-key"], "order-1");
  assert.notEqual(requests[1].headers["idempotency-key"], "order-1");
  const { signers: _, more_files, ...first } = JSON.parse(requests[0].body);
  for (const [i, [, filename, bytes]] of cases.entries()) {
    const content_type = bytes === pdf ? "application/pdf" : docxType;
    const file_revision = createHash("sha256").update(bytes).digest("hex");
    assert.deepEqual([first, ...more_files][i], { filename, content_type, size_bytes: bytes.length, file_revision });
    const { body, headers } = uploads[i];
    assert.deepEqual([body, headers["x-file"], headers.authorization], [bytes, `${i}`, undefined]);
  }
});

test("sendFile makes no document of what is not a file", async (t) => {
  const { paraph, requests } = await service(t);
  const cases = [
    [[], /at least one/],
    [new Uint8Array(), /is empty/],
    [undefined, /must be a path/],
    ["missing.pdf", /ENOENT/],
  ];
  for (const [file, error] of cases) await assert.rejects(paraph.documents.sendFile(file, { signers: [] }), error);
  assert.equal(requests.length, 0);
});

test("a failed upload names the document, and not the URL", async (t) => {
  const refused = {
    status: 403,
    body: "<Error><Code>AccessDenied</Code><Message>No.</Message><Signature>secret</Signature></Error>",
  };
  for (const [answer, name, code] of [
    [refused, "StorageError", "AccessDenied"],
    [lost, "ConnectionError"],
  ]) {
    const { paraph } = await service(t, { stored: [answer] });
    const error = await paraph.documents.sendFile(pdf, { signers: [] }).catch((thrown) => thrown);
    assert.deepEqual([error.name, error.code, error.documentId], [name, code, "d"]);
    assert.doesNotMatch(inspect(error), /secret/);
  }
});

test("sendFile throws the cause of a failure, and returns a document that was declined since", async (t) => {
  const document = documentWith("failed", "pending", {
    failure_code: "pdf_unusable",
    failure_detail: "It has a password.",
  });
  const failing = await service(t, { document });
  await assert.rejects(failing.paraph.documents.sendFile(pdf, { signers: [] }), {
    code: "pdf_unusable",
    message: /password/,
  });
  const { paraph } = await service(t, { document: documentWith("declined", "declined") });
  assert.equal((await paraph.documents.sendFile(pdf, { signers: [] })).status, "declined");
});

test("sendFile returns the draft to a key that may send but not read", async (t) => {
  const { baseUrl: upload_url } = await serve(t, [{ body: "" }]);
  const document = { id: "d", status: "draft" };
  const created = { json: { document_id: "d", document, upload_url, upload_headers: {} } };
  const refused = problem(403, "insufficient_scope");
  const { paraph } = await serve(t, [created, { json: document }, refused]);
  assert.deepEqual(await paraph.documents.sendFile(pdf, { signers: [] }), document);

  const incomplete = await serve(t, [created, refused]);
  await assert.rejects(incomplete.paraph.documents.sendFile(pdf, { signers: [] }), { code: "insufficient_scope" });
});

const signed = documentWith("signed", "signed");
const completed = {
  json: [{ event: "document.completed", details: { sealed_sha256: createHash("sha256").update(pdf).digest("hex") } }],
};

test("waitForSealed outlasts an outage and a seal that is still being made", async (t) => {
  const answers = [lost, signed, { json: [] }, signed, completed, problem(404, "not_found"), { body: pdf }];
  const { client } = await serve(t, answers);
  const thirtyDays = 30 * 86_400_000;
  const sealed = await client({ maxRetries: 0 }).documents.waitForSealed("d", { timeout: thirtyDays });
  assert.deepEqual(sealed, new Uint8Array(pdf));
});

test("waitForSealed refuses a damaged file", async (t) => {
  const cases = [
    [{ body: "%PDF-1.7 two" }, { name: "IntegrityError" }],
    [problem(500, "internal_error"), { code: "internal_error" }],
  ];
  for (const [answer, error] of cases) {
    const { paraph } = await serve(t, [signed, completed, answer]);
    await assert.rejects(paraph.documents.waitForSealed("d"), error);
  }
});

test("waitForSealed ends when no seal can come", async (t) => {
  const cases = [
    ["declined", documentWith("declined", "declined"), "s"],
    ["expired", documentWith("pending", "expired"), "s"],
    ["cancelled", documentWith("cancelled", "expired")],
    ["failed", documentWith("failed")],
    ["failed", documentWith("draft", "pending", { failure_detail: "It has a password." })],
    ["archived", documentWith("archived")],
  ];
  for (const [reason, document, signer] of cases) {
    const { paraph } = await serve(t, [document]);
    const error = await paraph.documents.waitForSealed("d").catch((thrown) => thrown);
    assert.deepEqual([error.name, error.reason, error.signer?.id], ["DocumentStoppedError", reason, signer]);
  }
});

test("waitForSealed gives up at its timeout", async (t) => {
  const { paraph } = await serve(t, [documentWith("pending")]);
  await assert.rejects(paraph.documents.waitForSealed("d", { timeout: 30 }), {
    name: "TimeoutError",
    message: /Gave up/,
  });
});
