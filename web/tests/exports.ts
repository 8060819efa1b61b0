// Exports pages and figures with the desktop program, and reads a page as a curious student would.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { inflateSync, zstdDecompressSync } from "node:zlib";
import { program, warpscope } from "./support.ts";

/** The bytes that PTX spells as lists of numbers, and those that a scene has in base64. */
function spelledIn(text: string): string {
  const lists = text.replaceAll(/(\\n|\\t|\s)*\.b8 /g, ",").match(/(\d+, ?)+\d+/g) ?? [];
  const blocks = [...text.matchAll(/base64 = '''([^']*)/g)];
  return Buffer.concat([
    ...lists.map((list) => Buffer.from(list.split(",").map(Number))),
    ...blocks.map(([, letters]) => Buffer.from(letters, "base64")),
  ]).toString("latin1");
}

export class Exports {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  address(name: string): string {
    return pathToFileURL(join(this.folder, name)).href;
  }

  async page(name: string, ...words: string[]): Promise<string> {
    await warpscope(this.folder, "export", ...words, "-o", name);
    return this.address(name);
  }

  async figure(...words: string[]): Promise<Buffer> {
    await warpscope(this.folder, "export", ...words, "-o", "desktop.svg");
    return readFileSync(join(this.folder, "desktop.svg"));
  }

  /** Fails unless the decoded page has all of `shown`, and neither a secret nor a local path. */
  assertCarries(name: string, shown: string[], secrets: string[]): void {
    const html = readFileSync(join(this.folder, name), "latin1");
    const parts = [...html.matchAll(/type="application\/octet-stream" id="([^"]*)">([^<]*)/g)];
    assert.ok(parts.length > 5);
    const unpacked = parts.map(([, id, letters]) => {
      const unpack = id.startsWith("code-") ? zstdDecompressSync : inflateSync;
      return unpack(Buffer.from(letters, "base64")).toString("latin1");
    });
    const all = [html, ...unpacked, ...unpacked.map(spelledIn)].join();
    const has = (text: string): boolean => all.includes(Buffer.from(text).toString("latin1"));
    assert.deepEqual([...secrets, this.folder, dirname(dirname(program))].filter(has), []);
    assert.deepEqual(shown.filter(has), shown);
  }
}
