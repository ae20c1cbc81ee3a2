import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { Paraph } from "paraph";

export const apiKey = "svc_test_neverToBeSeen";

/** As a reply, it closes the connection with no answer. */
export const lost = Symbol("lost");

/** As a reply, it leaves the request unanswered. */
export const silence = Symbol("silence");

export const problem = (status, code, headers = {}) => ({ status, headers, json: { code, detail: "Refused." } });

/** Starts a server for one test. `reply` is a function of the request, or a list whose last entry repeats. */
export async function serve(t, reply) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const request = {
      method: incoming.method,
      url: incoming.url,
      headers: incoming.headers,
      body: await buffer(incoming),
    };
    requests.push(request);
    const answer = Array.isArray(reply) ? (reply[requests.length - 1] ?? reply.at(-1)) : reply(request);
    if (answer === lost) response.destroy();
    else if (answer !== silence) {
      response.writeHead(answer.status ?? 200, answer.headers).end(answer.body ?? JSON.stringify(answer.json));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const baseUrl = `http://127.0.0.1:${server.address().port}`;
  const client = (options) => new Paraph({ baseUrl, apiKey, maxRetryDelay: 1, ...options });
  return { baseUrl, requests, client, paraph: client() };
}
