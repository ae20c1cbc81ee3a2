import { StorageError } from "./errors.js";
import type { LoadedFile } from "./files.js";
import type { Answer, Transport } from "./transport.js";
import type { Bytes, RequestOptions, Schemas } from "./types.js";

/** The answer of `documents.create` or `documents.createAndSend`. Its URLs are secrets. */
export type UploadTarget = Pick<Schemas["DocumentUploadOut"], "upload_url" | "upload_headers" | "more_uploads">;

export async function upload(transport: Transport, target: UploadTarget, files: LoadedFile[], options: RequestOptions) {
  const targets = [target, ...(target.more_uploads ?? [])];
  if (targets.length !== files.length) {
    throw new TypeError(`The document has ${targets.length} files, but ${files.length} were given.`);
  }
  for (const [i, { upload_url, upload_headers }] of targets.entries()) {
    const [url, headers] = [new URL(upload_url), new Headers(upload_headers)];
    await transport.send({ method: "PUT", url, headers, body: files[i]?.bytes, carriesFile: true, refusal }, options);
  }
}

export async function download(transport: Transport, url: string, options: RequestOptions): Promise<Bytes> {
  const request = { method: "GET", url: new URL(url), headers: new Headers(), carriesFile: true, refusal };
  return (await transport.send(request, options)).body;
}

/** Takes only two elements, since others repeat the URL's signature. */
function refusal({ status, body }: Answer): StorageError {
  const xml = new TextDecoder().decode(body);
  const element = (name: string) => xml.match(`<${name}>([^<]*)</${name}>`)?.[1];
  return new StorageError(status, element("Code"), element("Message") ?? "it gave no reason");
}
