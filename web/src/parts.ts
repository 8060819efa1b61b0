// A page's parts are inside a single file, or else are downloaded from a site's folder.

import type { Source } from "./protocol.ts";

type Bytes = Uint8Array<ArrayBuffer>;
/** Decodes a part. It throws if the bytes are damaged, or are a proxy's error page. */
export type Unpack<Part> = (packed: Bytes) => Part | Promise<Part>;
/** Is called when the download of a part starts to fail, and when it has recovered. */
export type DownloadListener = (name: string, isFailing: boolean) => void;

/**
 * A part cannot be loaded, and trying again cannot help: it is damaged, or the site has no server.
 */
export class NotLoaded extends Error {}

/** A download that brings no byte for this long is given up. */
const stallMilliseconds = 8000;
/** A brief failure is not worth a message, so the first attempts follow these pauses. */
const firstPauses = [0, 200, 800];
export const retryMilliseconds = 3000;

function sleep(milliseconds: number): Promise<void> {
  return new Promise((wake) => setTimeout(wake, milliseconds));
}

export function partInside(inside: Record<string, string>, name: string): Bytes {
  const letters = atob(inside[name] ?? "?");
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

async function fetchWhole(address: string, cache: RequestCache): Promise<Bytes> {
  const stall = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const restartTimer = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => stall.abort(), stallMilliseconds);
  };
  try {
    restartTimer();
    const response = await fetch(address, { cache, signal: stall.signal });
    const reader = response.body?.getReader();
    if (!response.ok || !reader) throw new Error(`${address} has the status ${response.status}`);
    const chunks: Bytes[] = [];
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      chunks.push(chunk.value);
      restartTimer();
    }
    return new Uint8Array(await new Blob(chunks).arrayBuffer());
  } finally {
    clearTimeout(timer);
  }
}

/** Makes a few quick attempts, and returns undefined if all fail or one of them stalls. */
export async function download<Part>(
  folder: string,
  name: string,
  unpack: Unpack<Part>,
): Promise<Part | undefined> {
  const start = performance.now();
  for (const pause of firstPauses) {
    await sleep(pause);
    try {
      // The browser may have cached the damaged answer.
      return await unpack(await fetchWhole(`${folder}${name}.bin`, pause ? "reload" : "default"));
    } catch {
      if (performance.now() - start >= stallMilliseconds) break;
    }
  }
  return undefined;
}

/** Loads a part that the page cannot start without. A download is repeated until it succeeds. */
export async function unpackPart<Part>(
  source: Source,
  name: string,
  unpack: Unpack<Part>,
  report: DownloadListener,
): Promise<Part> {
  if ("inside" in source) {
    try {
      return await unpack(partInside(source.inside, name));
    } catch (cause) {
      throw new NotLoaded(name, { cause });
    }
  }
  if (source.folder.startsWith("file:")) throw new NotLoaded(name);
  for (;;) {
    const part = await download(source.folder, name, unpack);
    report(name, part === undefined);
    if (part !== undefined) return part;
    await sleep(retryMilliseconds);
  }
}

async function inflate(packed: Bytes): Promise<Bytes> {
  const unpacked = new Response(packed).body?.pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(unpacked).arrayBuffer());
}

export function readPart(source: Source, name: string, report: DownloadListener): Promise<Bytes> {
  return unpackPart(source, name, inflate, report);
}
