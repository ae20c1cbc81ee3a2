import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { test } from "node:test";
import { verifyWebhook } from "paraph";

const secret = "svc_whsec_one";
const event = { id: "evt_1", type: "not.yet.known", data: { note: "ä" } };
const body = JSON.stringify(event, null, 1);
const time = 1_772_442_001;
const at = (offset) => ({ now: new Date((time + offset) * 1000) });
const digest = (key, text = body) => createHmac("sha256", key).update(`${time}.${text}`).digest("hex");
const signature = `t=${time},v1=${digest(secret)}`;

test("a delivery verifies in every form in which servers hand it over", () => {
  const headers = [
    signature,
    { "svc-signature": signature },
    { "X-Proxy-Signature": `t=${time},v1=${digest("other")}`, "Acme-Signature": [signature] },
    new Headers({ "Acme-Signature": signature }),
    `t=${time}, v1=${digest("other")}, v1=${digest(secret)}`,
  ];
  for (const raw of [body, Buffer.from(body), new TextEncoder().encode(body).buffer]) {
    for (const given of headers) assert.deepEqual(verifyWebhook(raw, given, secret, at(0)), event);
  }
});

test("any of several secrets will do, and the tolerance holds both ways", () => {
  assert.deepEqual(verifyWebhook(body, signature, [undefined, "old", `${secret}\n`], at(300)), event);
  assert.deepEqual(verifyWebhook(body, signature, secret, at(-300)), event);
  assert.deepEqual(verifyWebhook(body, signature, secret, { ...at(600), toleranceSeconds: 600 }), event);
});

test("each refusal says why", () => {
  const cases = [
    ["no_secret", body, `t=${time},v1=${digest("")}`, ""],
    ["no_secret", body, signature, [undefined]],
    ["not_raw", event, signature, secret],
    ["not_raw", undefined, signature, secret],
    ["no_signature", body, undefined, secret],
    ["no_signature", body, {}, secret],
    ["no_signature", body, signature.slice(0, -2), secret],
    ["mismatch", JSON.stringify(event), signature, secret],
    ["mismatch", body, signature, "svc_whsec_two"],
    ["mismatch", body, signature.replace(time, time + 1), secret],
    ["stale", body, signature, secret, at(301)],
    ["stale", body, signature, secret, at(-301)],
    ["stale", body, signature, secret, { ...at(0), toleranceSeconds: Number.NaN }],
    ["not_event", "null", `t=${time},v1=${digest(secret, "null")}`, secret],
  ];
  for (const [reason, raw, headers, key, options = at(0)] of cases) {
    assert.throws(() => verifyWebhook(raw, headers, key, options), { name: "WebhookVerificationError", reason });
  }
});
