import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { inspect } from "node:util";
import { Paraph } from "paraph";
import { apiKey, lost, problem, serve, silence } from "./server.mjs";

const ok = { json: { id: "d" } };

test("every operation of the API has a method, and the README names it", async (t) => {
  const { paths } = JSON.parse(await readFile(new URL("../../../docs/openapi.json", import.meta.url), "utf8"));
  const readme = await readFile(new URL("../README.md", import.meta.url), "utf8");
  const wanted = Object.entries(paths).flatMap(([path, item]) =>
    Object.entries(item)
      .filter(([, operation]) => operation.security?.length > 0)
      .map(([method]) => `${method.toUpperCase()} /api/v1${path}`),
  );
  const { paraph, requests } = await serve(t, [problem(403, "forbidden")]);
  for (const [name, resource] of Object.entries(paraph)) {
    const row = readme.split("\n").find((line) => line.startsWith(`| \`${name}\` |`));
    for (const method of Object.getOwnPropertyNames(Object.getPrototypeOf(resource))) {
      if (method === "constructor") continue;
      assert.ok(row.includes(`\`${method}\``), `${name}.${method}`);
      if (method === "sendFile" || method === "upload") continue;
      const result = resource[method]("ID", "ID");
      await assert.rejects(result.toArray?.() ?? result, { code: "forbidden" });
    }
  }
  const called = new Set(requests.map(({ method, url }) => `${method} ${url.split("?")[0]}`));
  assert.deepEqual([...called].sort(), wanted.map((route) => route.replace(/\{\w+\}/g, "ID")).sort());
});

test("a base URL can have a stage, a trailing slash and /api/v1", async (t) => {
  const { client, baseUrl, requests } = await serve(t, [ok]);
  for (const path of ["/prod", "/prod/", "/prod/api/v1", "/prod/api/v1/\n"]) {
    await client({ baseUrl: baseUrl + path }).documents.retrieve("a/b?c");
    assert.equal(requests.at(-1).url, "/prod/api/v1/documents/a%2Fb%3Fc");
  }
});

test("wrong settings are refused without being repeated", () => {
  const good = { baseUrl: "http://127.0.0.1", apiKey };
  const wrong = [
    { baseUrl: apiKey },
    { baseUrl: "localhost:8080" },
    { apiKey: `${apiKey}\nx` },
    { maxRetries: Number.NaN },
  ];
  for (const options of [apiKey, ...wrong.map((change) => ({ ...good, ...change }))]) {
    assert.throws(
      () => new Paraph(options),
      (error) => error instanceof TypeError && !inspect(error).includes(apiKey),
    );
  }
});

test("a key that is given as undefined does not fall back to the variable", async (t) => {
  const { baseUrl, requests } = await serve(t, [ok]);
  process.env.PARAPH_API_KEY = "svc_live_other";
  t.after(() => delete process.env.PARAPH_API_KEY);
  assert.throws(() => new Paraph({ baseUrl, apiKey: undefined }), /API key is empty/);
  await new Paraph({ baseUrl }).apiKeys.current();
  assert.equal(requests[0].headers.authorization, "Bearer svc_live_other");
});

test("an id that would lead to another route is refused", async (t) => {
  const { paraph, requests } = await serve(t, [ok]);
  for (const id of ["", ".", "..", undefined]) await assert.rejects(paraph.signers.delete("d", id), /signer_id/);
  assert.equal(requests.length, 0);
});

test("a POST keeps its idempotency key through every kind of retry", async (t) => {
  const failures = [
    lost,
    { status: 502, body: "<html>" },
    problem(409, "idempotency_key_in_use"),
    problem(429, "rate_limited"),
  ];
  const { paraph, requests } = await serve(t, [...failures, ok]);
  assert.deepEqual(await paraph.documents.send("d", { expiry_days: 3 }), ok.json);
  await paraph.documents.send("d");
  const keys = requests.map(({ headers }) => headers["idempotency-key"]);
  assert.deepEqual(keys.slice(0, 5), Array(5).fill(keys[0]));
  assert.notEqual(keys[5], keys[0]);
  await assert.rejects(paraph.documents.send("d", {}, { idempotencyKey: "訂單" }), /printable ASCII/);
});

test("retries end", async (t) => {
  const { client, requests } = await serve(t, [lost]);
  await assert.rejects(client({ maxRetries: 2 }).documents.retrieve("d"), { name: "ConnectionError" });
  assert.equal(requests.length, 3);
});

test("a long Retry-After is thrown, from a wait too", async (t) => {
  for (const value of ["3600", new Date(Date.now() + 7_200_000).toUTCString()]) {
    const { client, requests } = await serve(t, [problem(429, "rate_limited", { "Retry-After": value })]);
    const { documents } = client({ maxRetryDelay: undefined });
    await assert.rejects(documents.retrieve("d"), (error) => error.retryAfter >= 3600);
    await assert.rejects(documents.waitForSealed("d"), { code: "rate_limited" });
    assert.equal(requests.length, 2);
  }
});

test("a DELETE that finds nothing succeeds only if an earlier attempt may have worked", async (t) => {
  const missing = problem(404, "not_found");
  await (await serve(t, [lost, missing])).paraph.documents.delete("d");
  const { paraph } = await serve(t, [problem(429, "rate_limited"), missing]);
  await assert.rejects(paraph.documents.delete("d"), { code: "not_found" });

  const proxied = await serve(t, [{ status: 502 }, { status: 404, body: "<html>" }]);
  await assert.rejects(proxied.paraph.documents.delete("d"), { status: 404, code: undefined });

  const failures = [new TypeError("fetch failed", { cause: { code: "ECONNREFUSED" } })];
  const unconnected = (await serve(t, [missing])).client({
    fetch: (...request) => (failures.length > 0 ? Promise.reject(failures.pop()) : fetch(...request)),
  });
  await assert.rejects(unconnected.documents.delete("d"), { code: "not_found" });
});

test("a refusal has its code, its field errors and the request's id", async (t) => {
  const errors = [{ loc: ["body", "signers", 0, "email"], msg: "Not an address.", type: "value_error" }];
  const json = { code: "validation_error", detail: "Invalid.", errors };
  const { paraph, requests } = await serve(t, [{ status: 422, headers: { "X-Request-Id": "r1" }, json }]);
  const message = "Invalid. (422 validation_error); body.signers.0.email: Not an address.";
  await assert.rejects(paraph.documents.send("d"), { ...json, status: 422, requestId: "r1", message });
  assert.equal(requests.length, 1);
});

test("an answer that is not the API's is an APIError, and a redirect is not followed", async (t) => {
  const elsewhere = await serve(t, [ok]);
  for (const status of [200, 307, 403]) {
    for (const body of [`<html>${apiKey}</html>`, "null", ""]) {
      const { paraph } = await serve(t, [
        { status, body, headers: { Location: elsewhere.baseUrl, "X-Amzn-Requestid": "g" } },
      ]);
      const error = await paraph.documents.retrieve("d").catch((thrown) => thrown);
      assert.deepEqual([error.name, error.status, error.code, error.requestId], ["APIError", status, undefined, "g"]);
      assert.ok(!inspect(error).includes(apiKey));
    }
  }
  assert.equal(elsewhere.requests.length, 0);
});

test("printing a client shows no key", async (t) => {
  const { paraph } = await serve(t, [ok]);
  const printed = inspect([paraph, paraph.documents.list()], { depth: null, showHidden: true, getters: true });
  assert.ok(!(printed + JSON.stringify(paraph)).includes(apiKey));
});

test("an attempt times out", async (t) => {
  const { paraph } = await serve(t, [silence]);
  await assert.rejects(paraph.documents.retrieve("d", { timeout: 5 }), { name: "TimeoutError" });
});

test("a signal ends a request and a pause, with its reason", async (t) => {
  for (const answer of [silence, problem(503, "internal_error", { "Retry-After": "3600" })]) {
    const [controller, reason] = [new AbortController(), new Error("enough")];
    const { client, requests } = await serve(t, () => {
      setTimeout(() => controller.abort(reason), 20);
      return answer;
    });
    const { documents } = client({ maxRetryDelay: Infinity, timeout: Infinity });
    await assert.rejects(documents.retrieve("d", { signal: controller.signal }), (error) => error === reason);
    await assert.rejects(documents.retrieve("d", { signal: controller.signal }), (error) => error === reason);
    assert.equal(requests.length, 1);
    assert.deepEqual(getEventListeners(controller.signal, "abort"), []);
  }
});

test("a list keeps its filter and its host, passes empty pages, and fetches no more than is read", async (t) => {
  const elsewhere = await serve(t, [ok]);
  const next = (cursor) => ({ Link: `<${elsewhere.baseUrl}/documents?cursor=${cursor}>; rel="next"` });
  const pages = [{ json: [1, 2], headers: next("a%2Bb") }, { json: [], headers: next("c") }, { json: [3] }];
  const { paraph, requests } = await serve(t, [...pages, ...pages]);
  const filter = { status: ["draft", "signed"], metadata: { "a&b": "c d" }, created_after: new Date(0), q: undefined };
  const list = paraph.documents.list(filter);
  assert.deepEqual(await list.toArray(), [1, 2, 3]);
  assert.deepEqual(Object.fromEntries(new URLSearchParams(requests[1].url.split("?")[1])), {
    status: "draft,signed",
    "metadata[a&b]": "c d",
    created_after: "1970-01-01T00:00:00.000Z",
    limit: "100",
    cursor: "a+b",
  });
  for await (const item of list) if (item === 2) break;
  assert.deepEqual([requests.length, elsewhere.requests.length], [4, 0]);
});

test("a batch is JSON or CSV", async (t) => {
  const { paraph, requests } = await serve(t, [ok]);
  for (const rows of [{ rows: [] }, "email\n", Buffer.from("name\n")]) await paraph.batches.create("t", rows);
  assert.deepEqual(
    requests.map(({ headers, body }) => `${headers["content-type"]} ${body}`),
    ['application/json {"rows":[]}', "text/csv; charset=utf-8 email\n", "text/csv; charset=utf-8 name\n"],
  );
});
