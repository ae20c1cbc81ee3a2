import { API } from "./api.js";
import { APIKeys } from "./resources/api-keys.js";
import { Batches } from "./resources/batches.js";
import { Documents } from "./resources/documents.js";
import { Fields } from "./resources/fields.js";
import { PublicLinks } from "./resources/public-links.js";
import { Signers } from "./resources/signers.js";
import { Templates } from "./resources/templates.js";
import { TestHelpers } from "./resources/test-helpers.js";
import { WebhookEndpoints } from "./resources/webhook-endpoints.js";
import { Transport, type TransportOptions } from "./transport.js";

export interface ParaphOptions extends TransportOptions {
  /** If the member is left out: the variable `PARAPH_API_KEY`. */
  apiKey?: string | undefined;
  /** The service's address, with or without `/api/v1`. By default, the variable `PARAPH_BASE_URL`. */
  baseUrl?: string | undefined;
  /** The language of an error's `detail` and of the audit report: `en`, the default, or `de`. */
  language?: string | undefined;
}

/** A client for one API key. It is for servers: whoever has the key can read and send the account's documents. */
export class Paraph {
  readonly apiKeys: APIKeys;
  readonly batches: Batches;
  readonly documents: Documents;
  readonly fields: Fields;
  readonly publicLinks: PublicLinks;
  readonly signers: Signers;
  readonly templates: Templates;
  readonly testHelpers: TestHelpers;
  readonly webhookEndpoints: WebhookEndpoints;

  constructor(options: ParaphOptions = {}) {
    if (typeof options !== "object") throw new TypeError("Give the settings as new Paraph({ apiKey, baseUrl }).");
    const api = new API(new Transport(options), {
      // A test key from an unset variable must not fall back to a key that may be live.
      apiKey: "apiKey" in options ? options.apiKey : process.env.PARAPH_API_KEY,
      baseUrl: options.baseUrl ?? process.env.PARAPH_BASE_URL,
      language: options.language ?? "en",
    });
    this.apiKeys = new APIKeys(api);
    this.batches = new Batches(api);
    this.documents = new Documents(api);
    this.fields = new Fields(api);
    this.publicLinks = new PublicLinks(api);
    this.signers = new Signers(api);
    this.templates = new Templates(api);
    this.testHelpers = new TestHelpers(api);
    this.webhookEndpoints = new WebhookEndpoints(api);
  }
}
