import { NotLoaded } from "../parts.ts";
import type { Input, Source, ToPage, ToWorker } from "../protocol.ts";
import { CodeStore } from "./code_store.ts";
import { Engine } from "./engine.ts";
import { later, Scheduler } from "./scheduler.ts";

function post(message: ToPage): void {
  const buffers = "parts" in message ? [...message.parts.values()].map((part) => part.buffer) : [];
  postMessage(message, { transfer: buffers });
}

function report(error: unknown, hasEnded = false): void {
  const failure =
    error instanceof NotLoaded
      ? "not-loaded"
      : error instanceof WebAssembly.CompileError
        ? "too-old"
        : "stopped";
  post({
    kind: "failure",
    failure,
    hasEnded,
    details: error instanceof Error ? error.message : String(error),
  });
}

function reportDownload(name: string, isFailing: boolean): void {
  post({ kind: "download", name, isFailing });
}

/** Returns whether `input` makes the queued input `before` obsolete, as a pointer's move does. */
function replaces(input: Input, before: Input | undefined): boolean {
  if (input.kind === "use")
    return before?.kind === "use" && before.id === input.id && input.value !== "";
  return (input.kind === "point" || input.kind === "room") && before?.kind === input.kind;
}

/** Drawing a frame delays the work, so results that arrive close together share one frame. */
const millisecondsBetweenResults = 200;

/** Draws a frame whenever something has changed and the page has painted the previous frame. */
class FrameLoop {
  private readonly scheduler: Scheduler = new Scheduler({
    drawMeanwhile: () => this.isDue && this.draw(),
    workEnded: () => this.requestForResult(),
    fail: (error) => this.stop(error),
  });
  private readonly engine = new Engine(this.scheduler, () => this.requestForResult());
  private code!: CodeStore;
  private readonly inputs: Input[] = [];
  /** For each picture that is to be saved once it is complete, this says whether it is an SVG. */
  private readonly saves: boolean[] = [];
  private mustResume = false;
  private inputsReceived = 0;
  private inputsTaken = 0;
  private isDue = false;
  private mayDraw = false;
  private lastFrame = 0;
  private resultTimer: ReturnType<typeof setTimeout> | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;

  handle(message: ToWorker): void {
    if (message.kind === "start") {
      this.start(message.source, message.inputs).catch((error: unknown) => this.stop(error));
    } else if (message.kind === "input") {
      this.add(message.input);
    } else if (message.kind === "save") {
      if (!this.saves.includes(message.isSvg)) this.saves.push(message.isSvg);
      this.request();
    } else {
      this.mayDraw = true;
      if (this.isDue) this.request();
    }
  }

  private async start(source: Source, inputs: Input[]): Promise<void> {
    this.code = new CodeStore(source, reportDownload, (hasArrived) => {
      this.mustResume ||= hasArrived;
      this.request();
    });
    for (const input of inputs) this.add(input);
    await this.engine.open(source, this.code, reportDownload);
    this.mayDraw = true;
    this.step();
  }

  private add(input: Input): void {
    if (replaces(input, this.inputs.at(-1))) this.inputs.pop();
    this.inputs.push(input);
    this.inputsReceived++;
    // The scene may no longer need the code that it waits for. If it does, it asks again.
    if (["use", "key", "link", "click"].includes(input.kind) && this.code.stopWaiting())
      this.mustResume = true;
    this.request();
  }

  private request(): void {
    this.isDue = true;
    if (this.mayDraw) later(() => this.step());
  }

  private requestForResult(): void {
    const wait = this.lastFrame + millisecondsBetweenResults - performance.now();
    if (!this.scheduler.isWorking || wait <= 0) this.request();
    else this.resultTimer ??= setTimeout(() => this.request(), wait);
  }

  private step(): void {
    if (!this.isDue || !this.mayDraw) return;
    this.attempt(() => {
      for (const input of this.inputs.splice(0)) this.engine.take(input);
      if (this.mustResume) this.engine.take({ kind: "resume" });
      this.mustResume = false;
      this.inputsTaken = this.inputsReceived;
      this.draw();
    });
  }

  private draw(): void {
    const now = performance.now();
    const seconds = this.timer === undefined ? 0 : (now - this.lastFrame) / 1000;
    this.lastFrame = now;
    this.isDue = this.inputs.length > 0 || this.mustResume;
    this.mayDraw = false;
    const { parts, secondsToNext } = this.engine.frame(seconds);
    clearTimeout(this.resultTimer);
    this.resultTimer = undefined;
    clearTimeout(this.timer);
    this.timer = Number.isFinite(secondsToNext)
      ? setTimeout(() => this.request(), 1000 * secondsToNext)
      : undefined;
    const isWorking = this.scheduler.isWorking || this.isDue || this.code.isDownloading;
    if (!isWorking && !this.code.isAwaited) {
      for (const isSvg of this.saves.splice(0))
        post({ kind: "picture", parts: this.engine.picture(isSvg) });
    }
    post({
      kind: "frame",
      parts,
      inputsTaken: this.inputsTaken,
      isWorking: isWorking || secondsToNext === 0,
      isSaving: this.saves.length > 0,
    });
  }

  private attempt(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.stop(error);
    }
  }

  /**
   * Ends the worker, because the engine's memory may be corrupt. The page keeps its last picture.
   */
  private stop(error: unknown): void {
    report(error, true);
    close();
  }
}

const frames = new FrameLoop();
addEventListener("message", (event: MessageEvent<ToWorker>) => frames.handle(event.data));
