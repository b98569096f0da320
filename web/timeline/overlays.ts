// What lies over the rows: ranges, bookmarks, the cursor, and the picked bar with its waker.
import { lengthOf } from "../data/sheets.ts";
import type { Bar, Range } from "../data/types.ts";
import { formatDuration } from "../format.ts";
import { BOOKMARK_COLOUR, textColourOn } from "../palette.ts";
import { allBookmarks } from "../state/bookmarks.ts";
import { state } from "../state/store.ts";
import { bodyOf } from "./bars.ts";
import { type Context, drawTag, type Frame, fitted, sharp, xOf } from "./frame.ts";
import { AXIS_HEIGHT, type Slot } from "./layout.ts";
import { subjectId } from "./rows.ts";

const WIDEST_BOOKMARK = 160;
const ARROW_SIZE = 5;

function drawRange(
  context: Context,
  frame: Frame,
  range: Range,
  colour: string,
  opacity: number,
): void {
  const [left, right] = [sharp(xOf(frame, range.from)), sharp(xOf(frame, range.to))];
  context.fillStyle = colour;
  context.globalAlpha = left <= 0 && right >= frame.width ? 0 : opacity;
  context.fillRect(left, 0, right - left, frame.height);
  context.globalAlpha = 1;
  context.fillRect(left, 0, 1, frame.height);
  context.fillRect(right, 0, 1, frame.height);
  context.fillRect(left, AXIS_HEIGHT - 3, right - left, 3);
  if (right > 0 && left < frame.width) {
    const text = formatDuration(lengthOf(range));
    const middle = (Math.max(left, 0) + Math.min(right, frame.width)) / 2;
    const x = middle - context.measureText(text).width / 2 - 4;
    drawTag(context, text, x, AXIS_HEIGHT / 2 - 1, { ink: frame.theme.paper, plate: colour });
  }
}

/** Where they are dense, the Markers row shows them, and lines would hide the log. */
function drawBookmarks(context: Context, frame: Frame): void {
  const marks = allBookmarks()
    .map((mark) => ({ ...mark, x: sharp(xOf(frame, mark.time)) }))
    .filter(({ x }) => x >= 0 && x <= frame.width);
  const isDense = marks.length > frame.width / 40;
  const colours = { ink: textColourOn(BOOKMARK_COLOUR, frame.theme), plate: BOOKMARK_COLOUR };
  const slot = frame.slots.find(({ row, top }) => row.id === "events" && top >= AXIS_HEIGHT);
  let freeFrom = 0;
  marks.forEach((mark, i) => {
    if (isDense && !state.bookmarks.some(({ time }) => time === mark.time)) {
      return;
    }
    context.fillStyle = BOOKMARK_COLOUR;
    context.fillRect(mark.x, AXIS_HEIGHT, 1, frame.height);
    // The last one's name may lie to its left.
    const next = marks[i + 1];
    const room = next ? next.x - mark.x : frame.width - freeFrom;
    const text = fitted(mark.label, Math.min(room - 10, WIDEST_BOOKMARK));
    const width = context.measureText(text).width + 8;
    const x = Math.min(mark.x, frame.width - width);
    if (slot && text !== "") {
      drawTag(context, text, x, middleOf(slot), colours);
      freeFrom = x + width;
    }
  });
}

function middleOf(slot: Slot): number {
  const { top, height } = bodyOf(slot);
  return top + height / 2;
}

/** From the waker's own row, or else from its cap's. If neither is on the screen, from above. */
function drawWakeUp(context: Context, frame: Frame, woken: Slot, bar: Bar, waker: number): void {
  const rowOf = (id: string): Slot | undefined => frame.slots.find((slot) => slot.row.id === id);
  const origin = rowOf(subjectId(waker)) ?? rowOf(`cap-${bar.cap}`);
  const x = sharp(xOf(frame, bar.to));
  const [start, end] = [origin ? middleOf(origin) : frame.fixedHeight, middleOf(woken)];
  const back = Math.sign(start - end) * 2 * ARROW_SIZE;
  context.lineWidth = 1.5;
  context.strokeStyle = context.fillStyle = frame.theme.text;
  context.stroke(new Path2D(`M${x} ${start}V${end + back}`));
  context.fill(new Path2D(`M${x} ${end}l${-ARROW_SIZE} ${back}h${2 * ARROW_SIZE}z`));
  context.beginPath();
  context.arc(x, start, 3, 0, 2 * Math.PI);
  context.fill();
  const text = `woken by ${fitted(bar.text ?? `thread ${waker}`, WIDEST_BOOKMARK)}`;
  drawTag(context, text, x + 8, (start + end) / 2, {
    ink: frame.theme.paper,
    plate: frame.theme.text,
  });
}

function drawPicked(context: Context, frame: Frame): void {
  const slot = frame.slots.find(({ row }) => row.id === state.picked?.row);
  if (!slot || !state.picked) {
    return;
  }
  const { bar } = state.picked;
  const { top, height } = bodyOf(slot);
  const left = sharp(xOf(frame, bar.from));
  context.lineWidth = 2;
  context.strokeStyle = frame.theme.text;
  context.strokeRect(left, top, sharp(xOf(frame, bar.to)) - left, height);
  if (bar.waker !== undefined) {
    drawWakeUp(context, frame, slot, bar, bar.waker);
  }
}

export function drawOverlays(context: Context, frame: Frame): void {
  const selection = state.dragged ?? state.selection;
  if (state.highlight) {
    drawRange(context, frame, state.highlight, frame.theme.faint, 0.08);
  }
  drawBookmarks(context, frame);
  if (selection) {
    drawRange(context, frame, selection, frame.theme.accent, 0.12);
  }
  if (state.cursor !== null) {
    const x = sharp(xOf(frame, state.cursor));
    context.fillStyle = frame.theme.text;
    context.fillRect(x, AXIS_HEIGHT - 6, 1, frame.height);
    context.fill(new Path2D(`M${x + 0.5} ${AXIS_HEIGHT}l-5 -7h10z`));
  }
  drawPicked(context, frame);
}
