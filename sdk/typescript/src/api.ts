import { randomUUID } from "node:crypto";
import { APIError } from "./errors.js";
import { List } from "./list.js";
import type { paths } from "./schema.js";
import type { Answer, Transport } from "./transport.js";
import type { Bytes, PageParams, RequestOptions } from "./types.js";

type Method = "get" | "post" | "put" | "patch" | "delete";

/** Such as "GET /documents/{document_id}". A route that the OpenAPI file lacks does not compile. */
type Route = {
  [P in keyof paths]: { [M in Method]: paths[P][M] extends object ? `${Uppercase<M>} ${P}` : never }[Method];
}[keyof paths];

type Operation<R> = R extends `${infer M} ${infer P extends keyof paths}` ? paths[P][Lowercase<M> & Method] : never;
type JSONOf<T> = T extends { content: { "application/json": infer Content } } ? Content : never;
type Body<R> = Operation<R> extends { requestBody?: infer B } ? JSONOf<B> : never;
type Result<R> = Operation<R> extends { responses: infer All } ? JSONOf<All[keyof All & (200 | 201 | 202)]> : never;
type Item<R> = Result<R> extends (infer T)[] ? T : never;
type Ids<R> = R extends `${string}{${string}}${infer Rest}` ? [string, ...Ids<Rest>] : [];

interface Content {
  type: string;
  data: string | Uint8Array;
}

const apiPath = "/api/v1";

/** Calls the API's routes with their generated types. It alone holds the key, and sends it only to the base URL. */
export class API {
  readonly #root: string;
  readonly #key: string;
  readonly #language: string;

  constructor(
    readonly transport: Transport,
    settings: { baseUrl: string | undefined; apiKey: string | undefined; language: string },
  ) {
    this.#root = cleanBaseUrl(settings.baseUrl) + apiPath;
    this.#key = cleanKey(settings.apiKey);
    this.#language = settings.language;
  }

  async json<R extends Route>(route: R, ids: Ids<R>, options?: RequestOptions, body?: Body<R>): Promise<Result<R>> {
    const content = body === undefined ? undefined : { type: "application/json", data: JSON.stringify(body) };
    return decode(await this.#send(route, ids, options, { content }));
  }

  async csv<R extends Route>(
    route: R,
    ids: Ids<R>,
    options: RequestOptions | undefined,
    data: Content["data"],
  ): Promise<Result<R>> {
    return decode(await this.#send(route, ids, options, { content: { type: "text/csv; charset=utf-8", data } }));
  }

  async bytes<R extends Route>(route: R, ids: Ids<R>, options?: RequestOptions): Promise<Bytes> {
    return (await this.#send(route, ids, options, { carriesFile: true })).body;
  }

  async empty<R extends Route>(route: R, ids: Ids<R>, options?: RequestOptions): Promise<void> {
    await this.#send(route, ids, options, {});
  }

  list<R extends Route>(route: R, ids: Ids<R>, options?: RequestOptions, params: PageParams = {}): List<Item<R>> {
    return new List(async (cursor = params.cursor) => {
      const query = { ...params, limit: params.limit ?? 100, cursor };
      const answer = await this.#send(route, ids, options, { query });
      return { data: decode(answer), nextCursor: nextCursor(answer.headers) };
    });
  }

  #send(
    route: string,
    ids: string[],
    options: RequestOptions | undefined,
    {
      content,
      query = {},
      carriesFile = false,
    }: { content?: Content | undefined; query?: object; carriesFile?: boolean },
  ): Promise<Answer> {
    const [method = "", path = ""] = route.split(" ");
    const url = new URL(this.#root + fill(path, ids));
    url.search = encodeQuery(query);
    const headers = new Headers({
      Authorization: `Bearer ${this.#key}`,
      // An error that the gateway makes itself takes its type from this.
      Accept: "application/problem+json, */*",
      "Accept-Language": this.#language,
    });
    if (content) headers.set("Content-Type", content.type);
    if (method === "POST") headers.set("Idempotency-Key", idempotencyKey(options?.idempotencyKey));
    return this.transport.send({ method, url, headers, body: content?.data, carriesFile, refusal }, options ?? {});
  }
}

/** What the resources share. The member is hidden, so that printing a client shows none of its insides. */
export class Resource {
  readonly #api: API;

  constructor(api: API) {
    this.#api = api;
  }

  protected get api(): API {
    return this.#api;
  }
}

/** Its errors do not repeat the value, which may be a key in the wrong place. */
function cleanBaseUrl(given: string | undefined): string {
  if (!given) throw new TypeError("Give the service's address as new Paraph({ baseUrl }), or set PARAPH_BASE_URL.");
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash) {
    throw new TypeError("baseUrl must have the form https://host or https://host/stage.");
  }
  const path = url.pathname.replace(/\/+$/, "");
  return url.origin + (path.endsWith(apiPath) ? path.slice(0, -apiPath.length) : path);
}

function cleanKey(given: string | undefined): string {
  const key = given?.trim();
  if (!key) throw new TypeError("The API key is empty. Give it as apiKey, or leave that out and set PARAPH_API_KEY.");
  if (!/^[!-~]+$/.test(key)) throw new TypeError("The API key contains a space or another character that no key has.");
  return key;
}

function idempotencyKey(given: string = randomUUID()): string {
  if (!/^[ -~]{1,255}$/.test(given)) throw new TypeError("idempotencyKey must be 1 to 255 printable ASCII characters.");
  return given;
}

/** Keeps each id one segment. An empty one, or one of dots, would lead to another route. */
function fill(path: string, ids: string[]): string {
  const left = [...ids];
  return path.replace(/\{(\w+)\}/g, (_, name) => {
    const id = left.shift();
    if (typeof id !== "string" || /^\.*$/.test(id)) throw new TypeError(`${name} must be an id, as a string.`);
    return encodeURIComponent(id);
  });
}

function encodeQuery(params: object): string {
  const query = new URLSearchParams();
  const add = (name: string, value: unknown) => {
    if (value === undefined || value === null) return;
    if (value instanceof Date) query.set(name, value.toISOString());
    else if (typeof value !== "object" || Array.isArray(value)) query.set(name, String(value));
    else for (const [member, inner] of Object.entries(value)) add(`${name}[${member}]`, inner);
  };
  for (const [name, value] of Object.entries(params)) add(name, value);
  return query.toString();
}

/** Only the cursor is taken, since the link may name another host than the one that the key is meant for. */
function nextCursor(headers: Headers): string | undefined {
  const query = headers.get("Link")?.match(/<[^>?]*\?([^>]*)>\s*;\s*rel="?next"?/)?.[1];
  return new URLSearchParams(query).get("cursor") || undefined;
}

function parse(answer: Answer) {
  try {
    return JSON.parse(new TextDecoder().decode(answer.body));
  } catch {
    return undefined;
  }
}

function decode<T>(answer: Answer): T {
  const value = parse(answer);
  if (typeof value !== "object" || value === null) throw foreign(answer);
  return value;
}

function refusal(answer: Answer): APIError {
  const { code, detail, errors } = Object(parse(answer));
  if (typeof code !== "string") return foreign(answer);
  return new APIError(answer.status, answer.headers, {
    code,
    detail: typeof detail === "string" ? detail : "The API refused the request.",
    errors: Array.isArray(errors) ? errors : [],
  });
}

/** The body is left out: a proxy's page can repeat the request's headers. */
function foreign({ status, headers }: Answer): APIError {
  const what = status >= 300 && status < 400 ? "a redirect" : (headers.get("Content-Type") ?? "of no type");
  const advice =
    status >= 500 || status === 429 ? "Try again later." : "Check baseUrl, and any proxy before the service.";
  return new APIError(status, headers, { detail: `The answer is not the API's own, but ${what}. ${advice}` });
}
