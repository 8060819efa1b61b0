// Bundles the front end and the engine's loader.   node web/build.ts ENGINE_FOLDER OUTPUT_FOLDER

import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";

const [engine = "", output = ""] = process.argv.slice(2);
const here = import.meta.dirname;

mkdirSync(output, { recursive: true });
const { metafile } = await build({
  absWorkingDir: here,
  entryPoints: { page: "src/page/main.ts", worker: "src/worker/main.ts", style: "src/page.css" },
  outdir: resolve(output),
  alias: { engine: resolve(engine, "engine.js") },
  define: { "import.meta.url": '""' },
  target: ["chrome99", "firefox113", "safari16.4"],
  bundle: true,
  minify: true,
  metafile: true,
  logLevel: "warning",
});

// A page is passed on, and so carries the notices of what is in it.
const packages = new Set(
  Object.keys(metafile.inputs).flatMap((file) => /^node_modules\/[^/]+/.exec(file) ?? []),
);
const notices = [
  readFileSync(join(here, "notices.txt"), "utf8"),
  readFileSync(join(here, "../LICENSE"), "utf8"),
];
for (const folder of [...packages].sort()) {
  for (const name of readdirSync(join(here, folder)).filter((file) => /^licen[cs]e/i.test(file))) {
    notices.push(`${folder.split("/")[1]}:\n${readFileSync(join(here, folder, name), "utf8")}`);
  }
}
writeFileSync(join(output, "licences.txt"), notices.join("\n"));
copyFileSync(join(here, "src/page.html"), join(output, "page.html"));
// Last, because an export takes it for a sign that all is there.
copyFileSync(join(engine, "engine.wasm"), join(output, "engine.wasm"));
