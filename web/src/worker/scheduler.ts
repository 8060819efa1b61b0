import type { Runtime } from "engine";

type Work = (address: number) => unknown;

/** JavaScript Promise Integration, which lets WebAssembly wait. */
const integration = WebAssembly as unknown as {
  Suspending?: new (wait: (seconds: number) => Promise<void>) => WebAssembly.ImportValue;
  promising?: (work: Work) => Work;
};

const turnMilliseconds = 10;
const stackBytes = 1 << 20;

/** Runs `action` after the pending events. Unlike a timer, this is never throttled. */
export function later(action: () => void): void {
  const channel = new MessageChannel();
  channel.port1.onmessage = () => {
    channel.port1.close();
    action();
  };
  channel.port2.postMessage(null);
}

/**
 * Schedules the engine's background jobs on the worker's single thread. The jobs take turns, each
 * on its own stack, so that inputs and frames are handled in between. If the browser cannot suspend
 * WebAssembly, each job runs to its end, and only frames are drawn meanwhile.
 */
export class Scheduler {
  readonly canSuspend = integration.Suspending !== undefined;
  private runtime!: Runtime;
  private run!: Work;
  private ownStack = 0;
  private unfinished = 0;
  private readonly waiting: number[] = [];
  private turnEnds = Infinity;

  constructor(
    private readonly listener: {
      drawMeanwhile(): void;
      workEnded(): void;
      fail(error: unknown): void;
    },
  ) {}

  get isWorking(): boolean {
    return this.unfinished > 0;
  }

  imports(): WebAssembly.ModuleImports {
    const { Suspending } = integration;
    return {
      start_work: (work: number) => this.start(work),
      can_suspend: () => this.canSuspend,
      is_turn_over: () => performance.now() > this.turnEnds,
      suspend: Suspending
        ? new Suspending((seconds) => this.suspend(seconds))
        : (seconds: number) => this.waitWithoutSuspending(seconds),
    };
  }

  connect(runtime: Runtime, run: Work): void {
    this.runtime = runtime;
    this.run = integration.promising?.(run) ?? run;
    this.ownStack = runtime.stackSave();
  }

  /** Makes a call into the engine that must not be suspended. */
  outsideWork<Result>(call: () => Result): Result {
    const turnEnds = this.turnEnds;
    this.turnEnds = Infinity;
    if (this.canSuspend) this.runtime.stackRestore(this.ownStack);
    const result = call();
    this.turnEnds = turnEnds;
    return result;
  }

  private start(work: number): void {
    this.unfinished++;
    this.waiting.push(work);
    later(() => void this.runNext().catch((error: unknown) => this.listener.fail(error)));
  }

  private async runNext(): Promise<void> {
    const work = this.waiting.shift();
    if (work === undefined) return;
    this.beginTurn();
    if (this.canSuspend) {
      const stack = this.runtime._malloc(stackBytes);
      if (stack === 0) throw new RangeError("out of memory");
      this.runtime.stackRestore((stack + stackBytes) & ~15);
      await this.run(work);
      this.outsideWork(() => this.runtime._free(stack));
    } else {
      this.run(work);
    }
    this.unfinished--;
    this.listener.workEnded();
  }

  private beginTurn(): void {
    this.turnEnds = performance.now() + (this.canSuspend ? 1 : 10) * turnMilliseconds;
  }

  private async suspend(seconds: number): Promise<void> {
    const top = this.runtime.stackSave();
    await new Promise<void>((resume) =>
      seconds > 0 ? setTimeout(resume, 1000 * seconds) : later(resume),
    );
    this.runtime.stackRestore(top);
    this.beginTurn();
  }

  /**
   * Replaces suspending where the browser lacks it. Work only waits for other work, so that is run.
   */
  private waitWithoutSuspending(seconds: number): void {
    if (seconds > 0) void this.runNext().catch((error: unknown) => this.listener.fail(error));
    else this.listener.drawMeanwhile();
    this.beginTurn();
  }
}
