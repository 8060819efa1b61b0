// Runs tests/platform/contract.cpp as WebAssembly, with the host functions of a page's worker.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";

const [engine = "", data = ""] = process.argv.slice(2);

// Node cannot run the worker's TypeScript as it is.
const { outputFiles } = buildSync({
  stdin: {
    contents: 'export * from "./platform.ts"; export * from "./scheduler.ts";',
    resolveDir: join(import.meta.dirname, "../src/worker"),
  },
  bundle: true,
  format: "esm",
  write: false,
});
const { Platform, Scheduler } = await import(
  `data:text/javascript,${encodeURIComponent(outputFiles[0]?.text ?? "")}`
);
// Emscripten's loader expects to be in a worker.
Object.assign(globalThis, { self: { location: { href: "" } } });
const { default: start } = await import(pathToFileURL(join(engine, "contract.mjs")).href);
const module = new WebAssembly.Module(readFileSync(join(engine, "contract.wasm")));

for (const browser of ["a browser that can suspend WebAssembly", "an older browser"]) {
  await test(`the platform's contract holds in ${browser}`, async (context) => {
    if (browser === "an older browser")
      Object.assign(WebAssembly, { Suspending: undefined, promising: undefined });
    let work = Promise.withResolvers<void>();
    const scheduler = new Scheduler({
      drawMeanwhile: () => {},
      workEnded: () => scheduler.isWorking || work.resolve(),
      fail: (error: unknown) => work.reject(error),
    });
    assert.equal(scheduler.canSuspend, browser !== "an older browser");
    const platform = new Platform(scheduler);
    await platform.load(start, module, {});
    const { FS } = platform.runtime;
    FS.mkdirTree("/data/translations");
    FS.writeFile("/data/translations/de.mo", readFileSync(join(data, "translations/de.mo")));

    const { check_name, start_check, text_of } = platform.exports;
    assert.notEqual(check_name(0), 0);
    for (let index = 0; check_name(index) !== 0; index++) {
      await context.test(platform.textAt(check_name(index)), async () => {
        work = Promise.withResolvers<void>();
        const outcome = scheduler.outsideWork(() => start_check(index));
        await work.promise;
        assert.equal(platform.textAt(text_of(outcome)), "passed");
      });
    }
  });
}
