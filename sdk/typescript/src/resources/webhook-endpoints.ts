import { Resource } from "../api.js";
import type { List } from "../list.js";
import type { PageParams, RequestOptions, Schemas } from "../types.js";

/** These need a live key. */
export class WebhookEndpoints extends Resource {
  /** No later read shows the answer's `secret`. */
  create(params: Schemas["WebhookCreateIn"], options?: RequestOptions): Promise<Schemas["WebhookSecretOut"]> {
    return this.api.json("POST /webhooks", [], options, params);
  }

  list(options?: RequestOptions): Promise<Schemas["WebhookOut"][]> {
    return this.api.json("GET /webhooks", [], options);
  }

  retrieve(id: string, options?: RequestOptions): Promise<Schemas["WebhookOut"]> {
    return this.api.json("GET /webhooks/{webhook_id}", [id], options);
  }

  update(id: string, params: Schemas["WebhookUpdateIn"], options?: RequestOptions): Promise<Schemas["WebhookOut"]> {
    return this.api.json("PATCH /webhooks/{webhook_id}", [id], options, params);
  }

  delete(id: string, options?: RequestOptions): Promise<void> {
    return this.api.empty("DELETE /webhooks/{webhook_id}", [id], options);
  }

  /** The new secret applies at once, to pending retries too. */
  rotateSecret(id: string, options?: RequestOptions): Promise<Schemas["WebhookSecretOut"]> {
    return this.api.json("POST /webhooks/{webhook_id}/rotate-secret", [id], options);
  }

  /** Sends a `webhook.ping` event. */
  ping(id: string, options?: RequestOptions): Promise<Schemas["DeliveryOut"]> {
    return this.api.json("POST /webhooks/{webhook_id}/test", [id], options);
  }

  listDeliveries(id: string, params?: PageParams, options?: RequestOptions): List<Schemas["DeliveryOut"]> {
    return this.api.list("GET /webhooks/{webhook_id}/deliveries", [id], options, params);
  }

  retryDelivery(id: string, deliveryId: string, options?: RequestOptions): Promise<Schemas["DeliveryOut"]> {
    return this.api.json("POST /webhooks/{webhook_id}/deliveries/{delivery_id}/retry", [id, deliveryId], options);
  }
}
