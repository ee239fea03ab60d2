import { closeSync, mkdirSync, openSync, readSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { PNG } from 'pngjs';
import { intersect } from './geometry.js';

/** Reads Xvfb's frame buffer, an XWD file with four bytes to a pixel: blue, green, red and one unused. */
export function readScreen(file, rect) {
  const descriptor = openSync(file);
  const read = (position, length) => {
    const bytes = Buffer.allocUnsafe(length);
    readSync(descriptor, bytes, { position });
    return bytes;
  };
  try {
    const header = read(0, 100);
    const [headerSize, width, height, stride, colours] = [0, 4, 5, 12, 19].map((field) =>
      header.readUInt32BE(field * 4),
    );
    const screen = { x: 0, y: 0, width, height };
    const part = intersect(screen, rounded(rect ?? screen));
    return new Image(read(headerSize + colours * 12 + part.y * stride, part.height * stride), stride, part);
  } finally {
    closeSync(descriptor);
  }
}

const rounded = (rect) => Object.fromEntries(Object.entries(rect).map(([key, value]) => [key, Math.round(value)]));

class Image {
  #bytes;
  #stride;

  constructor(bytes, stride, rect) {
    Object.assign(this, rect);
    this.#bytes = bytes;
    this.#stride = stride;
  }

  pixel(x, y) {
    [x, y] = [Math.floor(x), Math.floor(y)];
    const inside = x >= this.x && y >= this.y && x < this.x + this.width && y < this.y + this.height;
    if (!inside) throw new RangeError(`${x},${y} is outside the screenshot`);
    const at = (y - this.y) * this.#stride + x * 4;
    return [this.#bytes[at + 2], this.#bytes[at + 1], this.#bytes[at]];
  }

  /** The smallest rectangle around all pixels of that colour, or undefined. */
  boundsOf([r, g, b], tolerance = 0) {
    let [left, top, right, bottom] = [Infinity, Infinity, -1, -1];
    this.#each((red, green, blue, x, y) => {
      if (Math.max(Math.abs(red - r), Math.abs(green - g), Math.abs(blue - b)) > tolerance) return;
      [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), y];
    });
    return right < 0 ? undefined : { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
  }

  /** Each distinct colour as `[r, g, b]`, the commonest first. */
  colours() {
    const counts = new Map();
    this.#each((red, green, blue) => {
      const colour = (red << 16) | (green << 8) | blue;
      counts.set(colour, (counts.get(colour) ?? 0) + 1);
    });
    return [...counts].sort((a, b) => b[1] - a[1]).map(([colour]) => [colour >> 16, (colour >> 8) & 255, colour & 255]);
  }

  save(file) {
    const png = new PNG({ width: this.width, height: this.height });
    let at = 0;
    this.#each(
      (red, green, blue) => (at = png.data.writeUInt32BE(((red << 24) | (green << 16) | (blue << 8) | 255) >>> 0, at)),
    );
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, PNG.sync.write(png, { filterType: 2 }));
  }

  #each(visit) {
    const bytes = this.#bytes;
    for (let y = this.y; y < this.y + this.height; y++) {
      for (let x = this.x, at = (y - this.y) * this.#stride + x * 4; x < this.x + this.width; x++, at += 4) {
        visit(bytes[at + 2], bytes[at + 1], bytes[at], x, y);
      }
    }
  }
}
