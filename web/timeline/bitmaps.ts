// A track's lanes as pixels, one across for each column. A frame only has to stretch them.
import type { Track } from "../data/types.ts";
import { channelsOf, INSTANT_INKS } from "../palette.ts";
import type { Row } from "./rows.ts";

/** So that the smallest share can still be seen. */
const FAINTEST_SHADE = 0.25;

/** A busy log has a tick in every column, and they must not shout down the states. */
const TICK_OPACITY = 0.6;

function pixelOf(colour: string, opacity: number = 1): number {
  const bytes = channelsOf(colour).map((value, channel) => value * (channel === 3 ? opacity : 1));
  return new Uint32Array(bytes.buffer)[0] ?? 0;
}

class Bitmap {
  readonly image: ImageData;
  // Reading these from the image is a call into the browser, which is too slow for each column.
  readonly width: number;
  readonly height: number;
  readonly #pixels: Uint32Array;

  constructor(columns: number, height: number) {
    this.width = columns;
    this.height = height;
    this.image = new ImageData(columns, height);
    this.#pixels = new Uint32Array(this.image.data.buffer);
  }

  /** `from` and `to` count up from the bottom. */
  fill(column: number, from: number, to: number, pixel: number): void {
    const { width, height } = this;
    for (let y = height - Math.min(to, height); y < height - from; y++) {
      this.#pixels[y * width + column] = pixel;
    }
  }
}

interface Lane {
  readonly values: Float32Array;
  readonly colour: string;
  readonly pixel: number;
}

/** Each lane that has anything gets at least `least` pixels, at the cost of the tallest. */
function stack(bitmap: Bitmap, lanes: readonly Lane[], scale: number, least: number): void {
  const { width, height } = bitmap;
  const sizes = new Int32Array(lanes.length);
  for (let column = 0; column < width; column++) {
    let total = 0;
    let exact = 0;
    let tallest = 0;
    for (let i = 0; i < lanes.length; i++) {
      const share = (height * (lanes[i]?.values[column] ?? 0)) / scale;
      const size = share > 0 ? Math.max(least, Math.round(exact + share) - Math.round(exact)) : 0;
      sizes[i] = size;
      total += size;
      exact += share;
      tallest = size > (sizes[tallest] ?? 0) ? i : tallest;
    }
    const excess = exact < height + 1 ? Math.max(0, total - height) : 0;
    for (let i = 0, bottom = 0; i < lanes.length; i++) {
      const top = bottom + (sizes[i] ?? 0) - (i === tallest ? excess : 0);
      bitmap.fill(column, bottom, top, lanes[i]?.pixel ?? 0);
      bottom = top;
    }
  }
}

function shade(bitmap: Bitmap, lane: Lane): void {
  const steps = 16;
  const pixels = Array.from({ length: steps + 1 }, (_, step) =>
    pixelOf(lane.colour, FAINTEST_SHADE + ((1 - FAINTEST_SHADE) * step) / steps),
  );
  lane.values.forEach((share, column) => {
    const pixel = share > 0 ? pixels[Math.round(Math.min(share, 1) * steps)] : 0;
    bitmap.fill(column, 0, bitmap.height, pixel ?? 0);
  });
}

function paintLanes(bitmap: Bitmap, row: Row, track: Track, scale: number): void {
  const lanes = Object.entries(row.inks).flatMap(([name, { colour }]) => {
    const values = track.lanes[name];
    return values ? [{ values, colour, pixel: pixelOf(colour) }] : [];
  });
  const least = Math.max(1, Math.floor(devicePixelRatio));
  if (row.style === "stack") {
    stack(bitmap, lanes, scale, least);
    return;
  }
  for (const lane of lanes) {
    if (row.style === "shade") {
      shade(bitmap, lane);
    } else {
      stack(bitmap, [lane], scale, least);
    }
  }
}

function paintTicks(bitmap: Bitmap, track: Track): void {
  const pixels = INSTANT_INKS.map((ink) => pixelOf(ink.colour, TICK_OPACITY));
  track.lanes.instants?.forEach((bits, column) => {
    const lowestBit = 31 - Math.clz32(bits & -bits);
    bitmap.fill(column, 0, 1, pixels[lowestBit] ?? 0);
  });
}

const cache: WeakMap<Track, Map<string, { key: string; picture: OffscreenCanvas }>> = new WeakMap();

function cached(track: Track, use: string, key: string, make: () => Bitmap): OffscreenCanvas {
  const pictures = cache.get(track) ?? new Map();
  cache.set(track, pictures);
  if (pictures.get(use)?.key !== key) {
    const { image } = make();
    const picture = new OffscreenCanvas(image.width, image.height);
    picture.getContext("2d")?.putImageData(image, 0, 0);
    pictures.set(use, { key, picture });
  }
  return pictures.get(use).picture;
}

/** `height` is in the screen's own pixels. */
export function lanesPicture(
  row: Row,
  track: Track,
  columns: number,
  height: number,
  scale: number,
): OffscreenCanvas {
  return cached(track, row.id, `${height}/${scale}`, () => {
    const bitmap = new Bitmap(columns, Math.max(1, height));
    paintLanes(bitmap, row, track, scale);
    return bitmap;
  });
}

export function ticksPicture(track: Track, columns: number): OffscreenCanvas {
  return cached(track, "ticks", "", () => {
    const bitmap = new Bitmap(columns, 1);
    paintTicks(bitmap, track);
    return bitmap;
  });
}
