// The time axis.
import { ticks } from "d3-array";
import { formatMoment, timeUnitFor } from "../format.ts";
import { type Context, drawTag, type Frame, sharp, xOf } from "./frame.ts";
import { AXIS_HEIGHT } from "./layout.ts";

const TICK_SPACING = 120;

/** Labels with more digits than this count from an origin, which is shown once. */
const MOST_DIGITS = 5;

export interface Axis {
  readonly origin: number;
  readonly marks: readonly { readonly time: number; readonly label: string }[];
}

export function axisOf(frame: Pick<Frame, "view" | "width">): Axis {
  const { from, to } = frame.view;
  const times = ticks(from, to, Math.max(2, frame.width / TICK_SPACING)).filter(Number.isInteger);
  const step = Math.max(1, (times[1] ?? to) - (times[0] ?? from));
  const isFar = to / step > 10 ** MOST_DIGITS;
  const coarse = 1000 ** Math.ceil(Math.log10(to - from) / 3);
  const origin = isFar ? Math.floor(from / coarse) * coarse : 0;
  const [size, name] = timeUnitFor(to - origin);
  const digits = Math.max(0, -Math.floor(Math.log10(step / size) + 1e-9));
  const label = (time: number): string =>
    `${origin > 0 ? "+" : ""}${((time - origin) / size).toFixed(digits)} ${name}`;
  return { origin, marks: times.map((time) => ({ time, label: label(time) })) };
}

export function drawAxis(context: Context, frame: Frame, axis: Axis): void {
  const { theme } = frame;
  context.fillStyle = theme.stripe;
  context.fillRect(0, 0, frame.width, AXIS_HEIGHT);
  context.fillStyle = theme.line;
  context.fillRect(0, AXIS_HEIGHT - 1, frame.width, 1);
  context.fillStyle = theme.faint;
  const origin = axis.origin > 0 ? formatMoment(axis.origin, 9).replace(/\.?0*s$/, " s") : "";
  const originEnd = origin ? context.measureText(origin).width + 10 : 0;
  for (const { time, label } of axis.marks) {
    const x = sharp(xOf(frame, time));
    context.fillRect(x, AXIS_HEIGHT - 8, 1, 7);
    if (x >= originEnd && x + 4 + context.measureText(label).width < frame.width) {
      context.fillText(label, x + 4, AXIS_HEIGHT / 2);
    }
  }
  if (origin) {
    drawTag(context, origin, 2, AXIS_HEIGHT / 2, { ink: theme.paper, plate: theme.faint });
  }
}
