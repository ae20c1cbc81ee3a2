import { Resource } from "../api.js";
import type { List } from "../list.js";
import type { Document, PageParams, RequestOptions, Schemas } from "../types.js";

export class Templates extends Resource {
  create(params: Schemas["TemplateIn"], options?: RequestOptions): Promise<Schemas["TemplateOut"]> {
    return this.api.json("POST /templates", [], options, params);
  }

  list(params?: PageParams, options?: RequestOptions): List<Schemas["TemplateOut"]> {
    return this.api.list("GET /templates", [], options, params);
  }

  retrieve(id: string, options?: RequestOptions): Promise<Schemas["TemplateOut"]> {
    return this.api.json("GET /templates/{template_id}", [id], options);
  }

  replace(id: string, params: Schemas["TemplateReplaceIn"], options?: RequestOptions): Promise<Schemas["TemplateOut"]> {
    return this.api.json("PUT /templates/{template_id}", [id], options, params);
  }

  delete(id: string, options?: RequestOptions): Promise<void> {
    return this.api.empty("DELETE /templates/{template_id}", [id], options);
  }

  /** Makes a document and requests its sending. `documents.waitUntilSent` waits for that. */
  send(id: string, params: Schemas["TemplateSendIn"], options?: RequestOptions): Promise<Document> {
    return this.api.json("POST /templates/{template_id}/send", [id], options, params);
  }
}
