// The whole run's activity, with the view as a box on it.
import type { TargetedPointerEvent } from "preact";
import { lengthOf, shareOut } from "../data/sheets.ts";
import { centreOn, setView, span, view } from "../state/navigation.ts";
import { state } from "../state/store.ts";
import { lanesPicture } from "./bitmaps.ts";
import { drawPiece } from "./draw.ts";
import { contextOf, type Frame, sharp, timeAt, xOf } from "./frame.ts";
import { track } from "./pointer.ts";
import { allRows } from "./rows.ts";

const HEIGHT = 24;

export function drawMinimap(canvas: HTMLCanvasElement, frame: Frame): void {
  const context = contextOf(canvas, frame.width, HEIGHT);
  const whole = { view: span(), width: frame.width };
  context.fillStyle = frame.theme.paper;
  context.fillRect(0, 0, frame.width, HEIGHT);
  const row = allRows(state).find(({ id }) => id === "activity");
  for (const piece of shareOut(whole.view, frame.stock.overview)) {
    const activity = piece.sheet.tracks.activity;
    if (row && activity) {
      const size = Math.round(HEIGHT * devicePixelRatio);
      const picture = lanesPicture(
        { ...row, id: "minimap" },
        activity,
        piece.sheet.count,
        size,
        Number(row.scale),
      );
      drawPiece(context, whole, piece, picture, { top: 0, height: HEIGHT });
    }
  }
  const left = sharp(xOf(whole, frame.view.from));
  const width = Math.max(2, sharp(xOf(whole, frame.view.to)) - left);
  context.fillStyle = `${frame.theme.paper}90`;
  context.fillRect(0, 0, left, HEIGHT);
  context.fillRect(left + width, 0, frame.width, HEIGHT);
  context.strokeStyle = frame.theme.accent;
  context.lineWidth = 2;
  context.strokeRect(left + 1, 1, width - 2, HEIGHT - 2);
}

/** A drag moves the box. While that takes in the whole run, it draws a new one. */
export function onMinimapDown(down: TargetedPointerEvent<HTMLCanvasElement>): void {
  const whole = { view: span(), width: down.currentTarget.clientWidth };
  const timeOf = (event: PointerEvent): number =>
    timeAt(whole, down.offsetX + event.clientX - down.clientX);
  if (lengthOf(view()) < lengthOf(whole.view)) {
    centreOn(timeOf(down));
    track(down, (event) => centreOn(timeOf(event)));
    return;
  }
  track(down, (event) => {
    const ends = [timeOf(down), timeOf(event)];
    setView({ from: Math.min(...ends), to: Math.max(...ends) });
  });
}
