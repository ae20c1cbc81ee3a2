import { Resource } from "../api.js";
import type { RequestOptions, Schemas } from "../types.js";

export class APIKeys extends Resource {
  /** Describes the client's own key. */
  current(options?: RequestOptions): Promise<Schemas["CurrentKeyOut"]> {
    return this.api.json("GET /api-keys/current", [], options);
  }
}
