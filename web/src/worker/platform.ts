import type { Runtime, default as Start } from "engine";
import { decodePng, encodePng } from "./png.ts";
import type { Scheduler } from "./scheduler.ts";

interface PlatformExports {
  memory: WebAssembly.Memory;
  run_work(work: number): void;
}

const byteOrderMarks: Record<string, string> = { "255 254": "utf-16le", "254 255": "utf-16be" };

/** A WebAssembly module that is built on the browser's platform, as in src/base/browser/host.h. */
export class Platform<Exports> {
  exports!: Exports & PlatformExports;
  runtime!: Runtime;
  private lastAnswer: Uint8Array = new Uint8Array();

  constructor(private readonly scheduler: Scheduler) {}

  /** `imports` are the host functions that the module needs besides those of the platform. */
  async load(
    start: typeof Start,
    module: WebAssembly.Module,
    imports: WebAssembly.ModuleImports,
  ): Promise<void> {
    const host = { ...this.imports(), ...imports };
    this.runtime = await start({
      locateFile: (name) => name,
      instantiateWasm: (system, done) => {
        const instance = new WebAssembly.Instance(module, { ...system, host });
        this.exports = instance.exports as unknown as Exports & PlatformExports;
        done(instance);
      },
    });
    this.scheduler.connect(this.runtime, this.exports.run_work);
  }

  /** Keeps the answer of a host function until the module copies it, and returns its size. */
  answer(content: Uint8Array | string): number {
    this.lastAnswer = typeof content === "string" ? new TextEncoder().encode(content) : content;
    return this.lastAnswer.length;
  }

  bytesAt(address: number, size?: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.exports.memory.buffer, address, size);
  }

  textAt(address: number): string {
    return new TextDecoder().decode(this.bytesAt(address, this.bytesAt(address).indexOf(0)));
  }

  /** Copies `bytes` into the module's memory for the duration of `use`. */
  withBytes<Result>(bytes: Uint8Array, use: (address: number, size: number) => Result): Result {
    const address = this.runtime._malloc(bytes.length);
    this.bytesAt(address, bytes.length).set(bytes);
    const result = use(address, bytes.length);
    this.runtime._free(address);
    return result;
  }

  private imports(): WebAssembly.ModuleImports {
    return {
      ...this.scheduler.imports(),
      convert_to_utf8: (at: number, size: number) => {
        const bytes = this.bytesAt(at, size);
        const encoding = byteOrderMarks[`${bytes[0]} ${bytes[1]}`] ?? "windows-1252";
        return this.answer(new TextDecoder(encoding).decode(bytes));
      },
      join_accents: (at: number, size: number) => {
        const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(this.bytesAt(at, size));
        return this.answer(text.normalize("NFC"));
      },
      decode_png: (at: number, size: number) => {
        try {
          return this.answer(decodePng(this.bytesAt(at, size).slice()));
        } catch {
          return 0;
        }
      },
      encode_png: (at: number, width: number, height: number) =>
        this.answer(encodePng(this.bytesAt(at, 4 * width * height), width, height)),
      copy_answer: (at: number) => this.bytesAt(at, this.lastAnswer.length).set(this.lastAnswer),
    };
  }
}
