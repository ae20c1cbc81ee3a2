import { Resource } from "../api.js";
import type { List } from "../list.js";
import type { PageParams, RequestOptions, Schemas } from "../types.js";

export class Batches extends Resource {
  /** Sends a template once for each row. The rows are JSON, or the text or the bytes of a CSV file. */
  create(
    templateId: string,
    rows: Schemas["BatchIn"] | string | Uint8Array,
    options?: RequestOptions,
  ): Promise<Schemas["BatchOut"]> {
    const route = "POST /templates/{template_id}/batches";
    return typeof rows === "string" || ArrayBuffer.isView(rows)
      ? this.api.csv(route, [templateId], options, rows)
      : this.api.json(route, [templateId], options, rows);
  }

  list(params?: PageParams, options?: RequestOptions): List<Schemas["BatchOut"]> {
    return this.api.list("GET /batches", [], options, params);
  }

  retrieve(id: string, options?: RequestOptions): Promise<Schemas["BatchDetailOut"]> {
    return this.api.json("GET /batches/{batch_id}", [id], options);
  }

  /** What became of each row, as CSV. */
  async results(id: string, options?: RequestOptions): Promise<string> {
    return new TextDecoder().decode(await this.api.bytes("GET /batches/{batch_id}/results", [id], options));
  }

  /** Sends no further rows. */
  stop(id: string, options?: RequestOptions): Promise<Schemas["BatchOut"]> {
    return this.api.json("POST /batches/{batch_id}/stop", [id], options);
  }
}
