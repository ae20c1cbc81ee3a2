// This file is only compiled. Each expected error is a mistake that the types must catch.
import { APIError, Paraph, verifyWebhook } from "paraph";

const paraph = new Paraph();

// @ts-expect-error A signer needs an address.
await paraph.documents.sendFile("a.pdf", { signers: [{ name: "Jo" }] });
// @ts-expect-error There is no such delivery.
await paraph.documents.send("id", { delivery: "fax" });
// @ts-expect-error There is no such status.
paraph.documents.list({ status: "open" });

const event = verifyWebhook("", "", "");
if (event.type === "signer.signed") event.data.signer_id satisfies string;
// @ts-expect-error A ping is about no document.
if (event.type === "webhook.ping") event.data.document_id;

export const isNew = (error: unknown) => error instanceof APIError && error.code === "a_code_added_later";
