import { decompress } from "fzstd";
import {
  type DownloadListener,
  download,
  NotLoaded,
  partInside,
  retryMilliseconds,
  unpackPart,
} from "../parts.ts";
import type { Source } from "../protocol.ts";

type Table = Record<string, string>;

/** Says which part holds the code for each key. src/export/page/code_store.cpp writes the index. */
interface Index {
  numbers: Record<string, number>;
  /** This many of the first parts are loaded at the start, as the engine cannot wait for them. */
  neededAtOnce: number;
}

const mostTablesKept = 12;

function unpackJson<Value>(packed: Uint8Array): Value {
  return JSON.parse(new TextDecoder().decode(decompress(packed))) as Value;
}

/**
 * The compiled code that the page carries. A site's part is downloaded when it is first needed,
 * while the page goes on, and a download that fails is repeated for as long as the part is awaited.
 */
export class CodeStore {
  private numbers: Record<string, number> = {};
  private readonly downloaded = new Map<number, Uint8Array>();
  /** The unpacked parts. The most recently used part comes last. */
  private readonly tables = new Map<number, Table>();
  private readonly awaited = new Set<number>();
  private readonly inFlight = new Set<number>();
  private readonly failing = new Set<number>();

  constructor(
    private readonly source: Source,
    private readonly report: DownloadListener,
    private readonly onDownloadEnded: (hasArrived: boolean) => void,
  ) {}

  get isAwaited(): boolean {
    return this.awaited.size > 0;
  }

  /** Whether an awaited part is being downloaded, and has not failed yet. */
  get isDownloading(): boolean {
    return [...this.awaited].some((number) => !this.failing.has(number));
  }

  async open(): Promise<void> {
    const index = await unpackPart(this.source, "code-index", unpackJson<Index>, this.report);
    this.numbers = index.numbers;
    if ("inside" in this.source) return;
    await Promise.all(
      Array.from({ length: index.neededAtOnce }, (_, number) =>
        unpackPart(this.source, `code-${number}`, (bytes) => this.take(number, bytes), this.report),
      ),
    );
  }

  /** Returns "" for code that the page lacks, and undefined for code that is being downloaded. */
  find(key: string): string | undefined {
    const number = this.numbers[key];
    if (number === undefined) return "";
    if ("folder" in this.source && !this.downloaded.has(number)) {
      this.awaited.add(number);
      void this.fetch(this.source.folder, number);
      return undefined;
    }
    return this.keep(number, this.tables.get(number) ?? this.unpack(number))[key] ?? "";
  }

  /** Returns whether any part was awaited. */
  stopWaiting(): boolean {
    const wasAwaited = this.isAwaited;
    for (const number of this.failing) this.noteFailure(number, false);
    this.awaited.clear();
    return wasAwaited;
  }

  private unpack(number: number): Table {
    const name = `code-${number}`;
    try {
      const inside = "inside" in this.source ? this.source.inside : {};
      return unpackJson(this.downloaded.get(number) ?? partInside(inside, name));
    } catch (cause) {
      throw new NotLoaded(name, { cause });
    }
  }

  private keep(number: number, table: Table): Table {
    this.tables.delete(number);
    this.tables.set(number, table);
    for (const old of [...this.tables.keys()].slice(0, -mostTablesKept)) this.tables.delete(old);
    return table;
  }

  private take(number: number, packed: Uint8Array): Table {
    const table = this.keep(number, unpackJson(packed));
    this.downloaded.set(number, packed);
    this.awaited.delete(number);
    return table;
  }

  private noteFailure(number: number, isFailing: boolean): void {
    if (isFailing) this.failing.add(number);
    else this.failing.delete(number);
    this.report(`code-${number}`, isFailing);
  }

  private async fetch(folder: string, number: number): Promise<void> {
    if (this.inFlight.has(number) || !this.awaited.has(number)) return;
    this.inFlight.add(number);
    const table = await download(folder, `code-${number}`, (bytes) => this.take(number, bytes));
    this.inFlight.delete(number);
    this.noteFailure(number, this.awaited.has(number));
    this.onDownloadEnded(table !== undefined);
    if (table === undefined) setTimeout(() => void this.fetch(folder, number), retryMilliseconds);
  }
}
