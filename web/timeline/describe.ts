// What is under the pointer.
import { least } from "d3-array";
import { lengthOf } from "../data/sheets.ts";
import { source } from "../data/source.ts";
import type { Bar } from "../data/types.ts";
import { formatBytes, formatDuration, formatMoment, formatShare } from "../format.ts";
import { INSTANT_INKS } from "../palette.ts";
import { allBookmarks } from "../state/bookmarks.ts";
import { state } from "../state/store.ts";
import { bandInks, censusesOf } from "./bands.ts";
import { barsIn, bodyOf, colourOf, tickHeightOf, titleOf } from "./bars.ts";
import { type Frame, timeAt, xOf } from "./frame.ts";
import { AXIS_HEIGHT, type Slot } from "./layout.ts";
import type { Row } from "./rows.ts";

/** How near, in pixels, the pointer has to be to something thin. */
const REACH = 3;

export interface Line {
  readonly name: string;
  readonly value?: string;
  readonly colour?: string;
}

export interface Description {
  readonly title: Line;
  readonly lines: readonly Line[];
  readonly hint?: string;
}

export function slotAt(frame: Frame, y: number): Slot | undefined {
  return frame.slots.findLast(
    (slot) =>
      y >= slot.top && y < slot.top + slot.height && (slot.isPinned || y >= frame.fixedHeight),
  );
}

export function barsOf(frame: Frame, row: Row): Bar[] {
  return barsIn(row, frame.stock.piecesOf(row, frame.view));
}

export function barAt(frame: Frame, row: Row, x: number): Bar | undefined {
  const time = timeAt(frame, x);
  return barsOf(frame, row).find((bar) => bar.from <= time && time <= bar.to);
}

function threadName(id: number | undefined, label: string | undefined): string | undefined {
  return id === undefined ? undefined : [id, label].join(" ").trim();
}

function describeBar(row: Row, bar: Bar): Description {
  const isPause = row.kind === "gc" && bar.note !== "sync";
  const lines: Line[] = [
    { name: "From", value: formatMoment(bar.from, 9) },
    {
      name: "Thread",
      value: row.kind === "thread" ? undefined : threadName(bar.thread, undefined),
    },
    { name: "Then", value: row.kind === "cap" ? bar.note : undefined },
    { name: "Woken by thread", value: threadName(bar.waker, bar.text) },
    { name: "Kind", value: isPause || row.kind === "spans" ? bar.note : undefined },
    { name: "Led by cap", value: isPause ? String(bar.cap) : undefined },
    { name: "Copied", value: bar.copied === undefined ? undefined : formatBytes(bar.copied) },
  ];
  const canFollow = bar.thread !== undefined && row.kind !== "thread" && !source.isReport;
  return {
    title: {
      name: titleOf(row, bar),
      value: formatDuration(lengthOf(bar)),
      colour: colourOf(row, bar),
    },
    lines: lines.filter((line) => line.value !== undefined),
    hint: canFollow
      ? "Double-click to zoom to it and add its thread's row"
      : "Double-click to zoom to it",
  };
}

function laneAt(
  frame: Frame,
  row: Row,
  x: number,
): { value(lane: string): number; columnNs: number } {
  const time = timeAt(frame, x);
  const sheet = frame.stock
    .piecesOf(row, frame.view)
    .find((piece) => piece.from <= time && time <= piece.to)?.sheet;
  const columnNs = 2 ** (sheet?.level ?? 0);
  const column = Math.floor(time / columnNs) - (sheet?.first ?? 0);
  return { value: (lane) => sheet?.tracks[row.track]?.lanes[lane]?.[column] ?? 0, columnNs };
}

function instantsAt(frame: Frame, row: Row, x: number): Line[] {
  let bits = 0;
  for (let offset = -REACH; offset <= REACH; offset++) {
    bits |= laneAt(frame, row, x + offset).value("instants");
  }
  return INSTANT_INKS.filter((_, bit) => (bits >> bit) & 1).map(({ title, colour }) => ({
    name: title,
    colour,
  }));
}

function describeColumn(frame: Frame, row: Row, x: number): Description {
  const column = laneAt(frame, row, x);
  const lanes = Object.entries(row.inks).filter(([lane]) => column.value(lane) > 0);
  const lines: Line[] = lanes.map(([lane, ink]) => ({
    name: ink.title,
    value: row.format(column.value(lane)),
    colour: ink.colour,
  }));
  const rest = 1 - lanes.reduce((sum, [lane]) => sum + column.value(lane), 0);
  if (row.kind === "cap" && rest > 0.001) {
    const name = state.status?.hasThreads ? "Idle" : "Running or idle";
    lines.push({ name, value: formatShare(rest), colour: "transparent" });
  }
  return {
    title: {
      name: row.title,
      value: formatMoment(timeAt(frame, x), column.columnNs < 1000 ? 9 : 6),
    },
    lines,
    hint: `A column is ${formatDuration(column.columnNs)}`,
  };
}

function describeCensus(frame: Frame, x: number): Description | null {
  const chart = frame.stock.bands(frame.view);
  const census = chart && least(censusesOf(chart), ([time = 0]) => Math.abs(xOf(frame, time) - x));
  if (!chart || !census) {
    return null;
  }
  const lines = bandInks(chart).map((ink, i) => ({
    name: ink.title,
    value: formatBytes(census[i + 1] ?? 0),
    colour: ink.colour,
  }));
  return { title: { name: "Census", value: formatMoment(census[0] ?? 0) }, lines: lines.reverse() };
}

export function describe(frame: Frame, x: number, y: number): Description | null {
  const slot = y < AXIS_HEIGHT ? undefined : slotAt(frame, y);
  const moment = formatMoment(timeAt(frame, x), 9);
  const marks = allBookmarks()
    .filter((mark) => Math.abs(xOf(frame, mark.time) - x) <= REACH)
    .slice(0, 5)
    .map((mark) => ({ name: mark.label, value: formatMoment(mark.time) }));
  if (!slot) {
    return { title: { name: moment }, lines: marks, hint: "Drag to select. Shift-drag to pan" };
  }
  const { row } = slot;
  if (row.style === "bands") {
    return describeCensus(frame, x);
  }
  if (row.style === "ticks" || (tickHeightOf(slot) > 0 && y < bodyOf(slot).top)) {
    const lines = [...instantsAt(frame, row, x), ...marks];
    return {
      title: { name: "Instant events", value: moment },
      lines,
      hint: "Click, and see the Events panel",
    };
  }
  const bar = barAt(frame, row, x);
  return bar ? describeBar(row, bar) : describeColumn(frame, row, x);
}
