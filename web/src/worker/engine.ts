import start, { type Runtime } from "engine";
import { type Report, readPart } from "../parts.ts";
import { type Input, type Parts, type Source, textIn } from "../protocol.ts";
import type { Code } from "./code.ts";
import { decodePng, encodePng } from "./png.ts";
import type { Turns } from "./turns.ts";

interface Exports {
  memory: WebAssembly.Memory;
  open_page(content: number, size: number): number;
  take_input(page: number, json: number, size: number): void;
  send_frame(page: number, seconds: number): number;
  send_picture(page: number, isSvg: boolean): void;
  run_work(work: number): void;
}

/** As in src/web/host.h. */
const codeIsOnItsWay = -1;

const byteOrderMarks: Record<string, string> = { "255 254": "utf-16le", "254 255": "utf-16be" };

/** The WebAssembly module, and what src/web/host.h asks of its surroundings. */
export class Engine {
  private exports!: Exports;
  private runtime!: Runtime;
  private page = 0;
  private answer: Uint8Array = new Uint8Array();
  private message: Parts = new Map();

  constructor(
    private readonly turns: Turns,
    private readonly wake: () => void,
  ) {}

  async open(source: Source, code: Code, report: Report): Promise<void> {
    const [module, content] = await Promise.all([
      readPart(source, "engine.wasm", report).then((bytes) => WebAssembly.compile(bytes)),
      readPart(source, "content", report),
      code.open(),
    ]);
    const host = this.imports(code);
    this.runtime = await start({
      locateFile: (name) => name,
      instantiateWasm: (imports, done) => {
        const instance = new WebAssembly.Instance(module, { ...imports, host });
        this.exports = instance.exports as unknown as Exports;
        done(instance);
      },
    });
    this.turns.connect(this.runtime, this.exports.run_work);
    this.call(() => {
      this.page = this.withBytes(content, this.exports.open_page);
    });
  }

  take(input: Input): void {
    const json = new TextEncoder().encode(JSON.stringify(input));
    this.call(() =>
      this.withBytes(json, (at, size) => this.exports.take_input(this.page, at, size)),
    );
  }

  frame(seconds: number): { parts: Parts; secondsToNext: number } {
    let secondsToNext = 0;
    const parts = this.call(() => {
      secondsToNext = this.exports.send_frame(this.page, seconds);
    });
    return { parts, secondsToNext };
  }

  picture(isSvg: boolean): Parts {
    return this.call(() => this.exports.send_picture(this.page, isSvg));
  }

  private call(action: () => void): Parts {
    this.message = new Map();
    this.turns.outsideWork(action);
    if (this.message.has("problem")) throw new Error(textIn(this.message, "problem"));
    return this.message;
  }

  private bytesAt(address: number, size?: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.exports.memory.buffer, address, size);
  }

  private textAt(address: number): string {
    return new TextDecoder().decode(this.bytesAt(address, this.bytesAt(address).indexOf(0)));
  }

  private withBytes<Result>(
    bytes: Uint8Array,
    use: (address: number, size: number) => Result,
  ): Result {
    const address = this.runtime._malloc(bytes.length);
    this.bytesAt(address, bytes.length).set(bytes);
    const result = use(address, bytes.length);
    this.runtime._free(address);
    return result;
  }

  private imports(code: Code): WebAssembly.ModuleImports {
    const answer = (bytes: Uint8Array): number => {
      this.answer = bytes;
      return bytes.length;
    };
    return {
      ...this.turns.imports(),
      wake: this.wake,
      find_code: (key: number) => {
        const text = code.find(this.textAt(key));
        return text === undefined ? codeIsOnItsWay : answer(new TextEncoder().encode(text));
      },
      join_accents: (at: number, size: number) => {
        const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(this.bytesAt(at, size));
        return answer(new TextEncoder().encode(text.normalize("NFC")));
      },
      convert_to_utf8: (at: number, size: number) => {
        const bytes = this.bytesAt(at, size);
        const encoding = byteOrderMarks[`${bytes[0]} ${bytes[1]}`] ?? "windows-1252";
        return answer(new TextEncoder().encode(new TextDecoder(encoding).decode(bytes)));
      },
      decode_png: (at: number, size: number) => answer(decodePng(this.bytesAt(at, size).slice())),
      encode_png: (at: number, width: number, height: number) =>
        answer(encodePng(this.bytesAt(at, 4 * width * height), width, height)),
      copy_answer: (at: number) => this.bytesAt(at, this.answer.length).set(this.answer),
      add_to_message: (name: number, at: number, size: number) =>
        this.message.set(this.textAt(name), this.bytesAt(at, size).slice()),
    };
  }
}
