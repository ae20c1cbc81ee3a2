// Runs the npm package oidc-provider on loopback, with a login form that takes any address.
// Usage: node provider.mjs PACKAGE_FILE. It prints its issuer, and then reads the client's redirect URL from standard input.

import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const { default: Provider } = await import(pathToFileURL(process.argv[2]).href);

const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
// To a browser, localhost is another site than the stack's 127.0.0.1.
const issuer = `http://localhost:${server.address().port}`;
const input = createInterface({ input: process.stdin }).on("close", () => process.exit());
console.log(issuer);
const [redirectURL] = await once(input, "line");

const provider = new Provider(issuer, {
  clients: [{ client_id: "paraph", client_secret: "a-client-secret", redirect_uris: [redirectURL] }],
  claims: { email: ["email", "email_verified"] },
  cookies: { keys: ["a-cookie-key"] },
  pkce: { required: () => true },
  // The built-in pages load a font from the internet.
  features: { devInteractions: { enabled: false } },
  renderError: (context, out) => (context.body = out),
  findAccount: (_, id) => ({ accountId: id, claims: () => ({ sub: id, email: id, email_verified: true }) }),
});

const form = `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>Provider</title>
<link rel="icon" href="data:,"><form method="post"><input id="provider-login" name="login"><button>Continue</button></form>`;

async function interact(request, response) {
  if (request.method === "GET") return response.setHeader("Content-Type", "text/html").end(form);
  const accountId = new URLSearchParams(await text(request)).get("login");
  const grant = new provider.Grant({ accountId, clientId: "paraph" });
  grant.addOIDCScope("openid email");
  await provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
}

const serve = provider.callback();
server.on("request", (request, response) => {
  if (request.url === "/") response.setHeader("Content-Type", "text/html").end(form);
  else if (request.url.startsWith("/interaction/")) interact(request, response);
  else serve(request, response);
});
console.log("ready");
