// This file is only compiled. Each expected error is a mistake that the types must catch.
import type { IncomingMessage } from "node:http";
import { APIError, Paraph, verifyWebhook } from "paraph";

const paraph = new Paraph();

// @ts-expect-error A signer needs an address.
await paraph.documents.sendFile("a.pdf", { signers: [{ name: "Jo" }] });
// @ts-expect-error There is no such delivery.
await paraph.documents.send("id", { delivery: "fax" });
// @ts-expect-error There is no such status.
paraph.documents.list({ status: "open" });

declare const request: IncomingMessage;
const event = verifyWebhook(Buffer.alloc(0), request.headers, process.env.SECRET);
if (event.type === "signer.signed") event.data.signer_id satisfies string;
// @ts-expect-error A ping is about no document.
if (event.type === "webhook.ping") event.data.document_id;

export const isNew = (error: unknown) => error instanceof APIError && error.code === "a_code_added_later";
export const download = new Response(await paraph.documents.waitForSealed("id"));
