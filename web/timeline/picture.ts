// The view as a PNG file, with its rows' names.
import { state } from "../state/store.ts";
import { drawTimeline } from "./draw.ts";
import { contextOf, type Frame, fitted } from "./frame.ts";
import { AXIS_HEIGHT, HEADING_HEIGHT, LOWEST_WITH_TEXT } from "./layout.ts";

const NAMES_WIDTH = 150;

export function savePicture(frame: Frame): void {
  const canvas = document.createElement("canvas");
  const bottoms = frame.slots.map((slot) => slot.top + slot.height);
  const height = Math.min(frame.height, Math.max(AXIS_HEIGHT, ...bottoms));
  const context = contextOf(canvas, NAMES_WIDTH + frame.width, height);
  context.translate(NAMES_WIDTH, 0);
  drawTimeline(context, frame);
  context.translate(-NAMES_WIDTH, 0);

  const name = state.status?.name.split("/").at(-1) ?? "evlog";
  const write = (text: string, top: number, size: number, colour: string): void => {
    context.fillStyle = frame.theme.stripe;
    context.fillRect(0, top, NAMES_WIDTH, size);
    context.fillStyle = colour;
    context.fillText(
      size < LOWEST_WITH_TEXT ? "" : fitted(text, NAMES_WIDTH - 16),
      8,
      top + size / 2,
    );
  };
  write("", 0, height, frame.theme.text);
  for (const heading of frame.headings) {
    write(heading.name.toUpperCase(), heading.top, HEADING_HEIGHT, frame.theme.faint);
  }
  for (const slot of frame.slots) {
    write(slot.row.title, slot.top, slot.height, frame.theme.text);
  }
  write(name, 0, AXIS_HEIGHT, frame.theme.text);

  const link = document.createElement("a");
  link.download = `${name}.png`;
  link.href = canvas.toDataURL("image/png");
  link.click();
}
