import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import {
  linkSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import {
  type Browser,
  type BrowserContextOptions,
  chromium,
  type Frame,
  type Page,
} from "playwright-core";

export const program = process.env.WARPSCOPE ?? "";
export const patience = 400_000;

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "warpscope-Übung-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs the desktop program with none of the user's settings. A finding is no failure. */
export function warpscope(cwd: string, ...words: string[]): Promise<string> {
  return run(program, cwd, words);
}

/**
 * Exports with a copy of the program that knows only the GPUs that `gpus` matches. A page carries
 * code for every GPU, and compiling the code that no test visits would take most of a test's time.
 * The copy's folder stays the same, because its path is part of some keys in the cache.
 */
export function exportForGpus(gpus: RegExp, output: string, ...words: string[]): Promise<string> {
  const build = dirname(program);
  const copy = join(build, "tests", `program-for-${basename(output)}`);
  rmSync(copy, { recursive: true, force: true });
  const mirror = (folder: string, isWanted: (name: string) => boolean): void => {
    mkdirSync(join(copy, folder), { recursive: true });
    for (const name of readdirSync(join(build, folder)).filter(isWanted))
      symlinkSync(join(build, folder, name), join(copy, folder, name));
  };
  mirror(".", (name) => name.endsWith(".so"));
  mirror("share/warpscope", (name) => name !== "assets" && name !== "host-compiler");
  mirror("share/warpscope/assets", (name) => name !== "gpus");
  mirror("share/warpscope/assets/gpus", (name) => gpus.test(name));
  // The program follows this link only once, and starts the compiler by the name that it finds.
  const compiler = "share/warpscope/host-compiler";
  symlinkSync(readlinkSync(join(build, compiler)), join(copy, compiler));
  // The program looks for its data beside its real file, so a symbolic link would not do.
  linkSync(program, join(copy, "warpscope"));
  return run(join(copy, "warpscope"), copy, ["export", ...words, "-o", output]);
}

async function run(file: string, cwd: string, words: string[]): Promise<string> {
  const env = { ...process.env, XDG_CONFIG_HOME: join(cwd, "config"), CUDA_VISIBLE_DEVICES: "" };
  const done = await promisify(execFile)(file, words, { cwd, env }).catch((failure) =>
    failure.code === 1 ? failure : Promise.reject(failure),
  );
  return done.stdout;
}

export function startBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath: process.env.CHROMIUM });
}

/** Returns true if it has dealt with the request for this file. */
export type Mishap = (name: string, response: ServerResponse) => boolean;

/** A plain server on this machine, with the folder under a sub-path. */
export async function serve(folder: string, mishap?: Mishap): Promise<string> {
  const prefix = "/courses/gpu/";
  const server = createServer(async ({ url = "" }, response) => {
    const name = url.startsWith(prefix) ? url.slice(prefix.length) || "index.html" : "missing";
    if (mishap?.(name, response)) return;
    const bytes = await readFile(join(folder, name)).catch(() => undefined);
    response.writeHead(
      bytes ? 200 : 404,
      name.endsWith(".html") ? { "Content-Type": "text/html" } : {},
    );
    response.end(bytes);
  });
  await new Promise<void>((done) => server.listen(0, "127.0.0.1", done).unref());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`;
}

export async function settled(frame: Page | Frame): Promise<void> {
  await frame.waitForSelector('body[aria-busy="false"]', { state: "attached", timeout: patience });
}

/** A tab, which notes each request and each uncaught error. */
export class Visit {
  readonly requests: string[] = [];
  readonly errors: string[] = [];
  readonly page: Page;

  private constructor(page: Page) {
    this.page = page;
    page.setDefaultTimeout(patience);
    page.context().on("request", (request) => this.requests.push(request.url()));
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (line) => line.type() === "error" && this.errors.push(line.text()));
  }

  static async begin(browser: Browser, options: BrowserContextOptions = {}): Promise<Visit> {
    const viewport = { width: 1280, height: 720 };
    return new Visit(await browser.newPage({ viewport, reducedMotion: "reduce", ...options }));
  }

  async open(address: string): Promise<this> {
    await this.page.goto(address);
    await settled(this.page);
    return this;
  }

  async follow(fragment: string): Promise<void> {
    await this.page.evaluate((hash) => {
      history.replaceState(null, "", `#${hash}`);
      dispatchEvent(new Event("hashchange"));
    }, fragment);
    await settled(this.page);
  }

  async press(key: string): Promise<void> {
    await this.page.locator("#picture").press(key);
    await settled(this.page);
  }

  async captions(): Promise<string> {
    return (await this.page.locator("#captions > *").allTextContents()).join("\n");
  }

  async status(): Promise<string> {
    return (await this.page.locator("#status-bar").textContent()) ?? "";
  }

  async problem(): Promise<string> {
    const shown = this.page.locator("#status-bar.problem, #messages .shown");
    return (await shown.allTextContents()).join("\n");
  }

  async saved(kind: "png" | "svg"): Promise<Buffer> {
    const download = this.page.waitForEvent("download");
    await this.page.locator(`[id="control-save.${kind}"]`).dispatchEvent("click");
    return readFileSync(await (await download).path());
  }

  /** Fails on any request but for `address` and what lies under it. */
  async end(address: string): Promise<void> {
    const strays = this.requests.filter(
      (url) => !/^(blob|data):/.test(url) && !url.startsWith(address),
    );
    assert.ok(this.requests.length > 0);
    assert.deepEqual(strays, []);
    assert.deepEqual(this.errors, []);
    await this.page.context().close();
  }
}
