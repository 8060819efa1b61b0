import start from "engine";
import { type DownloadListener, readPart } from "../parts.ts";
import { type Input, type Parts, type Source, textIn } from "../protocol.ts";
import type { CodeStore } from "./code_store.ts";
import { Platform } from "./platform.ts";
import type { Scheduler } from "./scheduler.ts";

interface Exports {
  open_page(content: number, size: number): number;
  take_input(page: number, json: number, size: number): void;
  send_frame(page: number, seconds: number): number;
  send_picture(page: number, isSvg: boolean): void;
}

/** Equals host::code_is_on_its_way in src/web/host.h. */
const codeIsOnItsWay = -1;

/** Wraps the WebAssembly module, and implements the host functions of src/web/host.h. */
export class Engine {
  private readonly platform: Platform<Exports>;
  private page = 0;
  private message: Parts = new Map();

  constructor(
    private readonly scheduler: Scheduler,
    private readonly wake: () => void,
  ) {
    this.platform = new Platform(scheduler);
  }

  async open(source: Source, code: CodeStore, report: DownloadListener): Promise<void> {
    const [module, content] = await Promise.all([
      readPart(source, "engine.wasm", report).then((bytes) => WebAssembly.compile(bytes)),
      readPart(source, "content", report),
      code.open(),
    ]);
    await this.platform.load(start, module, this.imports(code));
    this.call(() => {
      this.page = this.platform.withBytes(content, this.platform.exports.open_page);
    });
  }

  take(input: Input): void {
    const json = new TextEncoder().encode(JSON.stringify(input));
    this.call(() =>
      this.platform.withBytes(json, (at, size) =>
        this.platform.exports.take_input(this.page, at, size),
      ),
    );
  }

  frame(seconds: number): { parts: Parts; secondsToNext: number } {
    let secondsToNext = 0;
    const parts = this.call(() => {
      secondsToNext = this.platform.exports.send_frame(this.page, seconds);
    });
    return { parts, secondsToNext };
  }

  picture(isSvg: boolean): Parts {
    return this.call(() => this.platform.exports.send_picture(this.page, isSvg));
  }

  private call(action: () => void): Parts {
    this.message = new Map();
    this.scheduler.outsideWork(action);
    if (this.message.has("problem")) throw new Error(textIn(this.message, "problem"));
    return this.message;
  }

  private imports(code: CodeStore): WebAssembly.ModuleImports {
    const { platform } = this;
    return {
      wake: this.wake,
      find_code: (key: number) => {
        const text = code.find(platform.textAt(key));
        return text === undefined ? codeIsOnItsWay : platform.answer(text);
      },
      add_to_message: (name: number, at: number, size: number) =>
        this.message.set(platform.textAt(name), platform.bytesAt(at, size).slice()),
    };
  }
}
