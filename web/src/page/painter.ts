import { type Parts, textIn } from "../protocol.ts";

/** The fonts, in the order of the engine's enum Font. */
export const fontNames = ["regular", "bold", "mono", "italic", "symbols"] as const;

/** The kinds of shapes, in the order of DisplayList::Kind in src/web/display_list.h. */
const kinds = ["box", "line", "text", "picture", "clip", "endOfClip"] as const;

type Rect = [x: number, y: number, width: number, height: number];

class Reader {
  private at = 0;
  constructor(private readonly numbers: Float64Array) {}

  get isAtEnd(): boolean {
    return this.at >= this.numbers.length;
  }
  number(): number {
    return this.numbers[this.at++] ?? 0;
  }
  rect(): Rect {
    return [this.number(), this.number(), this.number(), this.number()];
  }
}

function colourOf(rgba: number): string {
  return `#${rgba.toString(16).padStart(8, "0")}`;
}

/**
 * Paints the engine's display lists. It keeps the last list's bitmaps, which the next may reuse.
 */
export class Painter {
  private pictures = new Map<number, HTMLCanvasElement>();
  /** The context's current fill and font. Setting either costs more than drawing most shapes. */
  private current: { fill?: number; font?: string } = {};
  private readonly context: CanvasRenderingContext2D;

  constructor(private readonly canvas: HTMLCanvasElement) {
    const context = canvas.getContext("2d", { alpha: false });
    if (!context) throw new Error("no canvas");
    this.context = context;
  }

  paint(parts: Parts, scale: number): void {
    const list = new Reader(new Float64Array(parts.get("shapes")?.buffer ?? new ArrayBuffer(0)));
    const [width, height] = [list.number(), list.number()];
    this.begin(width, height, scale);
    const known = this.takePictures(parts);
    const texts = textIn(parts, "texts").split("\n").values();
    this.context.save();
    this.current = {};
    while (!list.isAtEnd) {
      const kind = kinds[list.number()];
      if (kind === "box") this.box(list);
      else if (kind === "line") this.line(list);
      else if (kind === "text") this.text(list, texts.next().value ?? "");
      else if (kind === "picture") this.picture(list, known);
      else this.clip(kind === "clip" ? list.rect() : undefined);
    }
    this.context.restore();
  }

  private begin(width: number, height: number, scale: number): void {
    const [columns, rows] = [Math.round(width * scale), Math.round(height * scale)];
    if (this.canvas.width !== columns) this.canvas.width = columns;
    if (this.canvas.height !== rows) this.canvas.height = rows;
    this.context.setTransform(scale, 0, 0, scale, 0, 0);
    // The engine has placed the letters by their widths alone.
    this.context.fontKerning = "none";
    this.context.lineJoin = "round";
  }

  private takePictures(parts: Parts): Map<number, HTMLCanvasElement> {
    const known = this.pictures;
    this.pictures = new Map();
    for (const [name, bytes] of parts) {
      const [word, number, width] = name.split(" ");
      if (word !== "picture" || bytes.length === 0) continue;
      const pixels = new ImageData(new Uint8ClampedArray(bytes.buffer), Number(width));
      const picture = Object.assign(document.createElement("canvas"), {
        width: pixels.width,
        height: pixels.height,
      });
      picture.getContext("2d")?.putImageData(pixels, 0, 0);
      known.set(Number(number), picture);
    }
    return known;
  }

  private fillWith(colour: number): void {
    if (this.current.fill !== colour) this.context.fillStyle = colourOf(colour);
    this.current.fill = colour;
  }

  /** A width of 0 fills the path. */
  private finishPath(colour: number, width: number): void {
    if (width > 0) {
      this.context.strokeStyle = colourOf(colour);
      this.context.lineWidth = width;
      this.context.stroke();
    } else {
      this.fillWith(colour);
      this.context.fill();
    }
  }

  private box(list: Reader): void {
    const [rect, colour, width, radius] = [
      list.rect(),
      list.number(),
      list.number(),
      list.number(),
    ];
    if (width === 0 && radius <= 0) {
      this.fillWith(colour);
      this.context.fillRect(...rect);
      return;
    }
    this.context.beginPath();
    this.context.roundRect(...rect, Math.max(radius, 0));
    this.finishPath(colour, width);
  }

  private line(list: Reader): void {
    const [colour, width, points] = [list.number(), list.number(), list.number()];
    this.context.beginPath();
    for (let i = 0; i < points; i++) this.context.lineTo(list.number(), list.number());
    this.finishPath(colour, width);
  }

  private text(list: Reader, words: string): void {
    this.fillWith(list.number());
    const [x, y, font, size, width] = [
      list.number(),
      list.number(),
      list.number(),
      list.number(),
      list.number(),
    ];
    const style = `${size}px warpscope-${fontNames[font]}, warpscope-symbols, sans-serif`;
    if (this.current.font !== style) this.context.font = style;
    this.current.font = style;
    this.context.fillText(words, x, y, width + 0.5);
  }

  private picture(list: Reader, known: Map<number, HTMLCanvasElement>): void {
    const [rect, number, isSmooth] = [list.rect(), list.number(), list.number()];
    const picture = known.get(number);
    if (!picture) return;
    this.pictures.set(number, picture);
    this.context.imageSmoothingEnabled = isSmooth === 1;
    this.context.drawImage(picture, ...rect);
  }

  private clip(rect: Rect | undefined): void {
    this.context.restore();
    this.context.save();
    this.current = {};
    if (!rect) return;
    this.context.beginPath();
    this.context.rect(...rect);
    this.context.clip();
  }
}
