// This module runs in the browser and imports nothing, so it can also be served as it is.

export interface SigningOutcome {
  /** An approver who approves has `signed` too. */
  status: "signed" | "declined";
  documentId: string;
  signerId: string;
}

export interface EmbedOptions {
  /** The signing link, which your server gets from `signers.createLink`. Never give a browser the API key. */
  url: string;
  /** The element that the frame fills, or a selector for it. */
  container: Element | string;
  /** What a screen reader calls the frame. */
  title?: string | undefined;
  /** Called once, when the signer finishes. It is for your page: your server learns the outcome from a webhook. */
  onOutcome?: ((outcome: SigningOutcome) => void) | undefined;
}

export interface EmbeddedSigning {
  iframe: HTMLIFrameElement;
  /** Removes the frame, and stops listening. */
  destroy(): void;
}

const statuses = new Map<unknown, SigningOutcome["status"]>([
  ["paraph.signed", "signed"],
  ["paraph.declined", "declined"],
]);

/** Shows a signing page in a frame. The account's brand or the operator must list this page's origin. */
export function embedSigning({
  url,
  container,
  title = "Sign the document",
  onOutcome,
}: EmbedOptions): EmbeddedSigning {
  if (!/^https?:\/\//i.test(url)) throw new TypeError("url must be a signing link, starting with https://.");
  const { origin } = new URL(url);
  const parent = typeof container === "string" ? document.querySelector(container) : container;
  if (!parent) throw new TypeError(`The page has no container ${container} for the signing page.`);

  const iframe = document.createElement("iframe");
  iframe.src = url;
  iframe.title = title;
  // In a container with no height of its own, a frame would be 150 pixels high.
  const minHeight = parent.clientHeight > 0 ? "" : "min(40rem, 100vh)";
  Object.assign(iframe.style, { display: "block", width: "100%", height: "100%", minHeight, border: "0" });

  const listening = new AbortController();
  const listen = (event: MessageEvent) => {
    // The source tells two frames of one service apart. The origin rules out a page that the frame has moved on to.
    if (event.source !== iframe.contentWindow || event.origin !== origin) return;
    const status = statuses.get(event.data?.type);
    if (!status) return;
    listening.abort();
    onOutcome?.({ status, documentId: event.data.document_id, signerId: event.data.signer_id });
  };
  window.addEventListener("message", listen, { signal: listening.signal });
  parent.append(iframe);

  return {
    iframe,
    destroy() {
      listening.abort();
      iframe.remove();
    },
  };
}
