// The heap profile's chart, on the timeline's axis.
import {
  area,
  line,
  stack,
  stackOffsetExpand,
  stackOffsetNone,
  stackOffsetSilhouette,
} from "d3-shape";
import type { Table } from "../data/types.ts";
import { formatBytes } from "../format.ts";
import { type Ink, REST_COLOUR, seriesColour } from "../palette.ts";
import type { BandStyle } from "../state/store.ts";
import { bodyOf } from "./bars.ts";
import { type Context, type Frame, xOf } from "./frame.ts";
import type { Slot } from "./layout.ts";

/** Each census is its time, and then the bytes of each band. */
type Census = readonly number[];

export function bandInks(chart: Table): Ink[] {
  return chart.columns.slice(1).map((column, i) => ({
    title: column.title ?? "",
    colour: column.key === "rest" ? REST_COLOUR : seriesColour(i),
  }));
}

export function censusesOf(chart: Table): readonly Census[] {
  return chart.rows as readonly Census[];
}

const OFFSETS = {
  stacked: stackOffsetNone,
  normalised: stackOffsetExpand,
  stream: stackOffsetSilhouette,
};

/** Each band over its own largest size, which shows up a leak however small it is. */
function drawLines(context: Context, frame: Frame, slot: Slot, chart: Table): void {
  const { top, height } = bodyOf(slot);
  const censuses = censusesOf(chart);
  context.lineWidth = 1.5;
  bandInks(chart).forEach((ink, band) => {
    const peak = Math.max(1, ...censuses.map((census) => census[band + 1] ?? 0));
    context.beginPath();
    line<Census>()
      .x((census) => xOf(frame, census[0] ?? 0))
      .y((census) => top + 1 + (height - 2) * (1 - (census[band + 1] ?? 0) / peak))
      .context(context as CanvasRenderingContext2D)(censuses);
    context.strokeStyle = ink.colour;
    context.stroke();
  });
}

/** The result says what the row's height stands for. */
export function drawBands(
  context: Context,
  frame: Frame,
  slot: Slot,
  chart: Table,
  style: BandStyle,
): string {
  if (chart.rows.length === 0) {
    return "No census is whole";
  }
  if (style === "lines") {
    drawLines(context, frame, slot, chart);
    return "Each band's own peak";
  }
  const { top, height } = bodyOf(slot);
  const inks = bandInks(chart);
  // A single census would have no width.
  const [only = []] = censusesOf(chart);
  const censuses = chart.rows.length > 1 ? censusesOf(chart) : [only, only.with(0, frame.view.to)];
  const layers = stack<Census, number>()
    .keys(inks.keys())
    .value((census, band) => census[band + 1] ?? 0)
    .offset(OFFSETS[style])(censuses);
  const highest = Math.max(Number.MIN_VALUE, ...(layers.at(-1) ?? []).map((point) => point[1]));
  const lowest = style === "stream" ? -highest : 0;
  const yOf = (value: number): number => top + (height * (highest - value)) / (highest - lowest);
  layers.forEach((layer, band) => {
    context.beginPath();
    area<(typeof layer)[number]>()
      .x((point) => xOf(frame, point.data[0] ?? 0))
      .y0((point) => yOf(point[0]))
      .y1((point) => yOf(point[1]))
      .context(context as CanvasRenderingContext2D)(layer);
    context.fillStyle = inks[band]?.colour ?? REST_COLOUR;
    context.fill();
  });
  return style === "normalised" ? "100%" : formatBytes(highest - lowest);
}
