// Drawing the timeline's rows.
import { extentOf, lengthOf, type Piece } from "../data/sheets.ts";
import { source } from "../data/source.ts";
import type { Track } from "../data/types.ts";
import { formatDuration } from "../format.ts";
import { state } from "../state/store.ts";
import { type Axis, axisOf, drawAxis } from "./axis.ts";
import { drawBands } from "./bands.ts";
import { barsIn, bodyOf, drawBars, tickHeightOf } from "./bars.ts";
import { lanesPicture, ticksPicture } from "./bitmaps.ts";
import { type Context, drawTag, type Frame, sharp, xOf } from "./frame.ts";
import { HEADING_HEIGHT, type Slot } from "./layout.ts";
import { drawOverlays } from "./overlays.ts";
import type { Row } from "./rows.ts";
import { levelFor } from "./supply.ts";

/** Stretch the columns of a picture that belong to a piece. */
export function drawPiece(
  context: Context,
  frame: Pick<Frame, "view" | "width">,
  piece: Piece,
  picture: OffscreenCanvas,
  body: { top: number; height: number },
): void {
  const origin = extentOf(piece.sheet).from;
  const columnNs = 2 ** piece.sheet.level;
  const [left, right] = [sharp(xOf(frame, piece.from)), sharp(xOf(frame, piece.to))];
  const [first, count] = [(piece.from - origin) / columnNs, lengthOf(piece) / columnNs];
  context.drawImage(
    picture,
    first,
    0,
    count,
    picture.height,
    left,
    body.top,
    right - left,
    body.height,
  );
}

function scaleOf(frame: Frame, row: Row): number {
  if (typeof row.scale === "number") {
    return row.scale;
  }
  return frame.stock.scaleOf(
    frame.slots.map((slot) => slot.row).filter(({ kind }) => kind === row.kind),
  );
}

/** The result is a remark for the row's corner. */
function drawLanes(context: Context, frame: Frame, slot: Slot): string | null {
  const { row } = slot;
  const body = bodyOf(slot);
  const pieces = frame.stock.piecesOf(row, frame.view);
  const scale = scaleOf(frame, row);
  const ticks =
    row.style === "ticks" ? body : { top: sharp(slot.top + 2), height: tickHeightOf(slot) };
  for (const piece of pieces) {
    const track = piece.sheet.tracks[row.track];
    if (track && row.style !== "ticks") {
      const height = Math.round(body.height * devicePixelRatio);
      drawPiece(
        context,
        frame,
        piece,
        lanesPicture(row, track, piece.sheet.count, height, scale),
        body,
      );
    }
    if (track?.lanes.instants && ticks.height > 0) {
      drawPiece(context, frame, piece, ticksPicture(track, piece.sheet.count), ticks);
    }
  }
  drawBars(context, frame, slot, barsIn(row, pieces));
  if (row.kind === "activity" && !state.status?.hasThreads) {
    return "Running threads were not recorded (needs +RTS -ls)";
  }
  if (pieces.length === 0 && row.subject !== undefined) {
    return "Reading…";
  }
  return row.hasBars || row.style === "ticks" || pieces.length === 0 ? null : row.format(scale);
}

function drawRow(context: Context, frame: Frame, slot: Slot, axis: Axis): void {
  const { theme } = frame;
  context.fillStyle = theme.paper;
  context.fillRect(0, sharp(slot.top), frame.width, slot.height);
  context.fillStyle = theme.stripe;
  for (const { time } of axis.marks) {
    context.fillRect(sharp(xOf(frame, time)), slot.top, 1, slot.height);
  }
  context.fillRect(0, sharp(slot.top + slot.height - 1), frame.width, 1);

  const chart = slot.row.style === "bands" ? frame.stock.bands(frame.view) : undefined;
  const remark = chart
    ? drawBands(context, frame, slot, chart, state.bandStyle)
    : drawLanes(context, frame, slot);
  if (remark) {
    drawTag(context, remark, 3, slot.top + 10, { ink: theme.faint, plate: `${theme.paper}d8` });
  }
}

function drawUnindexed(context: Context, frame: Frame): void {
  if (state.status?.phase === "indexing") {
    const x = Math.max(0, xOf(frame, state.status.indexedTo ?? 0));
    context.fillStyle = `${frame.theme.faint}30`;
    context.fillRect(x, 0, frame.width - x, frame.height);
  }
}

function isPlain(track: Track): boolean {
  return Object.values(track.lanes).every((lane) => lane.every((value) => value === lane[0]));
}

/** In a report: the width of the coarsest column that stands in for finer ones, or 0. */
export function missingDetail(frame: Frame): number {
  const wanted = levelFor(frame.view, frame.width) + 1;
  const row = frame.slots.find((slot) => slot.row.style !== "bands")?.row;
  const coarse = (row && source.isReport ? frame.stock.piecesOf(row, frame.view) : [])
    .map((piece) => piece.sheet)
    .filter((sheet) => sheet.level > wanted && !Object.values(sheet.tracks).every(isPlain));
  return Math.max(0, ...coarse.map((sheet) => 2 ** sheet.level));
}

export function detailNote(columnNs: number): string {
  return `Detail finer than ${formatDuration(columnNs)} was left out here. evlog view shows it all.`;
}

export function drawTimeline(context: Context, frame: Frame): void {
  const axis = axisOf(frame);
  context.font = frame.theme.font;
  context.fillStyle = frame.theme.paper;
  context.fillRect(0, 0, frame.width, frame.height);
  context.fillStyle = frame.theme.stripe;
  for (const heading of frame.headings) {
    context.fillRect(0, sharp(heading.top), frame.width, HEADING_HEIGHT);
  }
  for (const slot of frame.slots) {
    drawRow(context, frame, slot, axis);
  }
  context.fillStyle = frame.theme.line;
  context.fillRect(0, frame.fixedHeight - 1, frame.width, 1);
  drawUnindexed(context, frame);
  drawAxis(context, frame, axis);
  drawOverlays(context, frame);
}
