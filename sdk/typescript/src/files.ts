import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { types } from "node:util";
import type { Schemas } from "./types.js";

/** A string is a path. */
export type FileContent = string | URL | Uint8Array | ArrayBuffer | Blob;

/** A PDF or a DOCX. Unless you give a `filename`, it is named after its path or its `File`, or else "document". */
export type FileInput = FileContent | { filename: string; content: FileContent };

export interface LoadedFile {
  description: Schemas["FileIn"];
  bytes: Uint8Array;
}

const pdf = { extension: "pdf", type: "application/pdf" } as const;
const docx = {
  extension: "docx",
  type: "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
} as const;

export async function loadFiles(input: FileInput | readonly FileInput[]): Promise<[LoadedFile, ...LoadedFile[]]> {
  const [first, ...more] = await Promise.all([input].flat().map(load));
  if (!first) throw new TypeError("Give at least one file.");
  return [first, ...more];
}

async function load(input: FileInput): Promise<LoadedFile> {
  const named = typeof input === "object" && input !== null && "content" in input;
  const { name, bytes } = await read(named ? input.content : input);
  const kind = kindOf(bytes);
  const filename = (named && input.filename) || name || `document.${(kind ?? pdf).extension}`;
  if (bytes.length === 0) throw new TypeError(`The file ${filename} is empty.`);
  const file_revision = createHash("sha256").update(bytes).digest("hex");
  const description = { filename, size_bytes: bytes.length, file_revision, ...(kind && { content_type: kind.type }) };
  return { description, bytes };
}

async function read(content: FileContent): Promise<{ name?: string | undefined; bytes: Uint8Array }> {
  if (typeof content === "string" || content instanceof URL) {
    const path = content instanceof URL ? fileURLToPath(content) : content;
    return { name: basename(path), bytes: await readFile(path) };
  }
  if (types.isUint8Array(content)) return { bytes: content };
  if (types.isAnyArrayBuffer(content)) return { bytes: new Uint8Array(content) };
  if (typeof content?.arrayBuffer !== "function") {
    throw new TypeError("A file must be a path, bytes, a Blob, or { filename, content } with one of those.");
  }
  return { name: (content as Partial<File>).name, bytes: new Uint8Array(await content.arrayBuffer()) };
}

/** Goes by the content, since bytes and temporary files have no extension. For other files the API goes by the name. */
function kindOf(bytes: Uint8Array) {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (buffer.toString("latin1", 0, 2) === "PK") return buffer.includes("word/document") ? docx : undefined;
  return buffer.subarray(0, 1024).includes("%PDF-") ? pdf : undefined;
}
