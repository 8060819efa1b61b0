import { decode, encode } from "fast-png";

/** Returns the width and the height as 32-bit numbers, and then four bytes for each pixel. */
export function decodePng(bytes: Uint8Array): Uint8Array {
  const { width, height, channels, data } = decode(bytes);
  const result = new Uint8Array(8 + 4 * width * height).fill(255);
  new Int32Array(result.buffer).set([width, height]);
  const isGrey = channels < 3;
  for (let pixel = 0; pixel < width * height; pixel++) {
    const from = pixel * channels;
    for (let colour = 0; colour < 3; colour++)
      result[8 + 4 * pixel + colour] = data[from + (isGrey ? 0 : colour)] ?? 0;
    if (channels % 2 === 0) result[11 + 4 * pixel] = data[from + channels - 1] ?? 0;
  }
  return result;
}

export function encodePng(data: Uint8Array, width: number, height: number): Uint8Array {
  return encode({ width, height, data });
}
