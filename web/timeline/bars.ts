// The intervals that are wide enough to be told apart: runs, waits, collections and spans.
import { lengthOf, type Piece } from "../data/sheets.ts";
import type { Bar } from "../data/types.ts";
import { formatDuration } from "../format.ts";
import { nameColour, textColourOn, threadColour } from "../palette.ts";
import { type Context, type Frame, fitted, sharp, xOf } from "./frame.ts";
import { LOWEST_WITH_TEXT, type Slot } from "./layout.ts";
import type { Row } from "./rows.ts";

const NARROWEST = 3;
const TICK_HEIGHT = 4;
const LOWEST_WITH_TICKS = 16;

/** The strip along the top of a cap's row that has its instant events. */
export function tickHeightOf(slot: Slot): number {
  return slot.row.kind === "cap" && slot.height >= LOWEST_WITH_TICKS ? TICK_HEIGHT : 0;
}

/** The part of a row that its lanes and bars fill. */
export function bodyOf(slot: Slot): { top: number; height: number } {
  const gap = slot.height >= LOWEST_WITH_TEXT ? 2 : 0;
  const top = sharp(slot.top + gap + tickHeightOf(slot) * 1.25);
  return { top, height: sharp(slot.top + slot.height - 1) - top };
}

export function barsIn(row: Row, pieces: readonly Piece[]): Bar[] {
  const bars = new Map<string, Bar>();
  for (const piece of row.hasBars ? pieces : []) {
    for (const bar of piece.sheet.tracks[row.track]?.bars ?? []) {
      if (bar.to >= piece.from && bar.from <= piece.to) {
        bars.set(`${bar.from}/${bar.to}`, bar);
      }
    }
  }
  return [...bars.values()];
}

export function colourOf(row: Row, bar: Bar): string {
  if (row.kind === "spans") {
    return nameColour(bar.text ?? "");
  }
  return row.kind === "cap" && bar.lane === "running"
    ? threadColour(bar.text)
    : (row.inks[bar.lane]?.colour ?? "#000000");
}

export function titleOf(row: Row, bar: Bar): string {
  if (row.kind === "spans") {
    return bar.text ?? "";
  }
  if (row.kind === "gc") {
    const generation = bar.generation === undefined ? "Collection" : `Gen ${bar.generation}`;
    return bar.note === "sync" ? "Non-moving sync" : generation;
  }
  if (row.kind === "cap" && bar.thread !== undefined) {
    return bar.text ?? `Thread ${bar.thread}`;
  }
  return row.inks[bar.lane]?.title ?? bar.lane;
}

/** The longest that fits. Only a name is worth showing in part. */
function captionOf(row: Row, bar: Bar, width: number): string {
  const [title, length] = [titleOf(row, bar), formatDuration(lengthOf(bar))];
  const isRun = row.kind === "cap" && bar.thread !== undefined;
  const isNamed = row.kind === "spans" || (isRun && bar.text !== undefined);
  const shortest = isRun ? String(bar.thread) : length;
  const captions = [`${title} · ${length}`, title, isNamed ? fitted(title, width) : shortest];
  return captions.find((caption) => fitted(caption, width) === caption) ?? "";
}

export function drawBars(context: Context, frame: Frame, slot: Slot, bars: readonly Bar[]): void {
  const { top, height } = bodyOf(slot);
  for (const bar of bars) {
    const left = sharp(xOf(frame, bar.from));
    const width = sharp(xOf(frame, bar.to)) - left;
    if (width < NARROWEST) {
      continue;
    }
    const colour = colourOf(slot.row, bar);
    const gap = 1 / devicePixelRatio;
    context.fillStyle = frame.theme.paper;
    context.fillRect(left, top, width, height);
    context.fillStyle = colour;
    context.fillRect(left + gap, top, width - gap, height);
    const start = Math.max(left, 0) + 4;
    const room = Math.min(left + width, frame.width) - start;
    if (height >= LOWEST_WITH_TEXT && room > LOWEST_WITH_TEXT) {
      context.fillStyle = textColourOn(colour, frame.theme);
      context.fillText(captionOf(slot.row, bar, room), start, top + height / 2 + 0.5, room);
    }
  }
}
