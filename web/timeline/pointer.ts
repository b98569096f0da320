// The mouse, the pen and the wheel on the timeline.
import { lengthOf, overlapOf } from "../data/sheets.ts";
import type { Bar } from "../data/types.ts";
import {
  panBy,
  select,
  setView,
  span,
  subjectsWith,
  view,
  zoomBy,
  zoomTo,
} from "../state/navigation.ts";
import { state, update } from "../state/store.ts";
import { barAt, barsOf, slotAt } from "./describe.ts";
import { type Frame, timeAt } from "./frame.ts";
import { AXIS_HEIGHT } from "./layout.ts";
import type { Row } from "./rows.ts";

/** Less movement than this, in pixels, is a click. */
const DRAG_DISTANCE = 5;

/** This much of the wheel doubles the zoom. A line of it counts as so many pixels. */
const WHEEL_DOUBLING = 240;
const WHEEL_LINE = 32;

/** Follow a pointer that is down, until it is lifted, or Escape or the browser cancels it. */
export function track(
  down: PointerEvent,
  onMove: (event: PointerEvent) => void,
  onEnd: (isCancelled: boolean) => void = () => {},
): void {
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  const end = (isCancelled: boolean): void => {
    listening.abort();
    onEnd(isCancelled);
  };
  (down.currentTarget as Element).setPointerCapture(down.pointerId);
  addEventListener("pointermove", onMove, options);
  addEventListener("pointerup", () => end(false), options);
  addEventListener("pointercancel", () => end(true), options);
  addEventListener(
    "keydown",
    (event) => {
      if (event.key === "Escape") {
        event.stopPropagation();
        end(true);
      }
    },
    options,
  );
}

/** A click on the time that a thread waited for a cap means the wake-up before it. */
function pickedAt(frame: Frame, row: Row, x: number): Bar | undefined {
  const bar = barAt(frame, row, x);
  const isWoken = row.kind === "thread" && bar?.lane === "runnable";
  return (isWoken && barsOf(frame, row).find((wait) => wait.to === bar.from && wait.waker)) || bar;
}

function click(frame: Frame, x: number, y: number): void {
  const row = slotAt(frame, y)?.row;
  const bar = row && pickedAt(frame, row, x);
  update({
    cursor: Math.round(timeAt(frame, x)),
    eventRow: null,
    picked: row && bar ? { row: row.id, bar } : null,
  });
}

export function onPointerDown(down: PointerEvent, frame: Frame, scroller: Element): void {
  const start = { x: down.offsetX, y: down.offsetY, view: view(), scroll: scroller.scrollTop };
  const pans =
    down.button !== 0 || down.shiftKey || start.y < AXIS_HEIGHT || down.pointerType === "touch";
  let hasMoved = false;
  const onMove = (event: PointerEvent): void => {
    const [across, along] = [event.clientX - down.clientX, event.clientY - down.clientY];
    hasMoved ||= Math.hypot(across, along) > DRAG_DISTANCE;
    if (hasMoved && pans) {
      const ns = (across / frame.width) * lengthOf(start.view);
      setView({ from: start.view.from - ns, to: start.view.to - ns });
      scroller.scrollTop = start.scroll - along;
    } else if (hasMoved) {
      const ends = [timeAt(frame, start.x), timeAt(frame, start.x + across)];
      update({ dragged: overlapOf({ from: Math.min(...ends), to: Math.max(...ends) }, span()) });
    }
  };
  track(down, onMove, (isCancelled) => {
    if (!isCancelled && state.dragged && lengthOf(state.dragged) >= 1) {
      select(state.dragged);
    } else if (!isCancelled && !hasMoved && down.button === 0) {
      click(frame, start.x, start.y);
    }
    update({ dragged: null });
  });
}

export function onDoubleClick(event: MouseEvent, frame: Frame): void {
  const row = slotAt(frame, event.offsetY)?.row;
  const bar = row && barAt(frame, row, event.offsetX);
  if (bar) {
    zoomTo(bar, bar.thread === undefined ? {} : { subjects: subjectsWith(bar.thread) });
  }
}

export function onWheel(event: WheelEvent, frame: Frame): void {
  event.preventDefault();
  const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE;
  const now = { view: view(), width: frame.width };
  if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
    panBy((((event.deltaX || event.deltaY) * unit) / frame.width) * lengthOf(now.view));
  } else {
    zoomBy(2 ** ((-event.deltaY * unit) / WHEEL_DOUBLING), timeAt(now, event.offsetX));
  }
}
