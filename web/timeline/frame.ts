// What one drawing of the timeline has to go by. Lengths are CSS pixels.
import { lengthOf } from "../data/sheets.ts";
import type { Range } from "../data/types.ts";
import type { Theme } from "../palette.ts";
import type { Heading, Slot } from "./layout.ts";
import type { Stock } from "./stock.ts";

export type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

export interface Frame {
  readonly view: Range;
  readonly width: number;
  readonly height: number;
  readonly fixedHeight: number;
  readonly slots: readonly Slot[];
  readonly headings: readonly Heading[];
  readonly stock: Stock;
  readonly theme: Theme;
}

/** Far outside the view, a canvas loses precision. */
const OVERHANG = 10_000;

export function xOf(frame: Pick<Frame, "view" | "width">, time: number): number {
  const x = ((time - frame.view.from) / lengthOf(frame.view)) * frame.width;
  return Math.max(-OVERHANG, Math.min(x, frame.width + OVERHANG));
}

export function timeAt(frame: Pick<Frame, "view" | "width">, x: number): number {
  return frame.view.from + (x / frame.width) * lengthOf(frame.view);
}

/** The nearest edge between the screen's own pixels. */
export function sharp(length: number): number {
  return Math.round(length * devicePixelRatio) / devicePixelRatio;
}

/** Give a canvas the screen's own pixels, and a context that counts in CSS pixels. */
export function contextOf(canvas: HTMLCanvasElement, width: number, height: number): Context {
  const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) {
    Object.assign(canvas, { width: across, height: down });
  }
  const context = canvas.getContext("2d", { alpha: false });
  if (!context) {
    throw new Error("this browser cannot draw on a canvas");
  }
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.imageSmoothingEnabled = false;
  context.textBaseline = "middle";
  return context;
}

/** As much of a text as fits, going by the usual width of a character. */
export function fitted(text: string, width: number): string {
  const room = Math.floor(width / 6.4);
  if (text.length <= room) {
    return text;
  }
  return room < 4 ? "" : `${text.slice(0, room - 1)}…`;
}

/** A text on a plate, so that it can be read over anything. `x` is its left edge. */
export function drawTag(
  context: Context,
  text: string,
  x: number,
  y: number,
  colours: { ink: string; plate: string },
): void {
  context.fillStyle = colours.plate;
  context.beginPath();
  context.roundRect(x, y - 7, context.measureText(text).width + 8, 14, 3);
  context.fill();
  context.fillStyle = colours.ink;
  context.fillText(text, x + 4, y + 0.5);
}
