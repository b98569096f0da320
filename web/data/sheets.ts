// Unpacking the timeline's sheets, and the geometry of their grids.
import type { Bar, Grid, Range, Sheet, Track } from "./types.ts";

interface PackedTrack {
  readonly lanes: Readonly<Record<string, string>>;
  readonly bars: readonly Bar[];
}

export interface PackedSheet extends Grid {
  readonly tracks: Readonly<Record<string, PackedTrack>>;
}

function mapValues<A, B>(record: Record<string, A>, change: (value: A) => B): Record<string, B> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}

function unpackTrack(track: PackedTrack): Track {
  const lanes = mapValues(track.lanes, (text) => {
    const bytes = Uint8Array.fromBase64(text);
    return new Float32Array(bytes.buffer, 0, bytes.length / Float32Array.BYTES_PER_ELEMENT);
  });
  return { lanes, bars: track.bars };
}

export function unpackSheet(sheet: PackedSheet): Sheet {
  return { ...sheet, tracks: mapValues(sheet.tracks, unpackTrack) };
}

export function extentOf(grid: Grid): Range {
  const width = 2 ** grid.level;
  return { from: grid.first * width, to: (grid.first + grid.count) * width };
}

export function gridOver(range: Range, level: number): Grid {
  const first = Math.max(0, Math.floor(range.from / 2 ** level));
  return { level, first, count: Math.max(1, Math.ceil(range.to / 2 ** level) - first) };
}

export function lengthOf(range: Range): number {
  return range.to - range.from;
}

export function contains(outer: Range, inner: Range): boolean {
  return outer.from <= inner.from && inner.to <= outer.to;
}

/** It is empty, or less, if they do not meet. */
export function overlapOf(one: Range, other: Range): Range {
  return { from: Math.max(one.from, other.from), to: Math.min(one.to, other.to) };
}

export interface Piece extends Range {
  readonly sheet: Sheet;
}

/** A range, shared out among sheets: each gets what those before it have left. */
export function shareOut(range: Range, sheets: readonly Sheet[]): Piece[] {
  const pieces: Piece[] = [];
  let gaps: Range[] = [range];
  for (const sheet of sheets) {
    const extent = extentOf(sheet);
    pieces.push(...gaps.map((gap) => ({ ...overlapOf(gap, extent), sheet })));
    gaps = gaps
      .flatMap((gap) => [
        { from: gap.from, to: Math.min(gap.to, extent.from) },
        { from: Math.max(gap.from, extent.to), to: gap.to },
      ])
      .filter((gap) => lengthOf(gap) > 0);
  }
  return pieces.filter((piece) => lengthOf(piece) > 0);
}
