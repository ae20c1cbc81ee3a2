import { Resource } from "../api.js";
import type { RequestOptions, Schemas } from "../types.js";

/** A template's public link lets anyone who has it sign a copy. */
export class PublicLinks extends Resource {
  create(
    templateId: string,
    params?: Schemas["PublicLinkIn"],
    options?: RequestOptions,
  ): Promise<Schemas["PublicLinkOut"]> {
    return this.api.json("POST /templates/{template_id}/link", [templateId], options, params);
  }

  retrieve(templateId: string, options?: RequestOptions): Promise<Schemas["PublicLinkOut"]> {
    return this.api.json("GET /templates/{template_id}/link", [templateId], options);
  }

  delete(templateId: string, options?: RequestOptions): Promise<void> {
    return this.api.empty("DELETE /templates/{template_id}/link", [templateId], options);
  }
}
