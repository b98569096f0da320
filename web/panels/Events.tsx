// Every event in time order. No browser can scroll a billion rows, so a slider stands in for that.
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { EventRow } from "../data/types.ts";
import { formatCount, formatMoment } from "../format.ts";
import { eventsFrom, goToEvent, stepEvents } from "../state/events.ts";
import { cursorRow, listedEvents, putCursor } from "../state/navigation.ts";
import { showFailure, useMember } from "../state/store.ts";

const ROW_HEIGHT = 20;
const MOST_ROWS = 200;

function useRowCount(element: { current: HTMLElement | null }): number {
  const [count, setCount] = useState(1);
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) =>
      setCount(
        Math.min(MOST_ROWS, Math.max(1, Math.floor((entry?.contentRect.height ?? 0) / ROW_HEIGHT))),
      ),
    );
    observer.observe(element.current as HTMLElement);
    return () => observer.disconnect();
  }, [element]);
  return count;
}

/** The rows from `first` on. While the slider moves, only one request is under way. */
function useRows(
  first: number,
  count: number,
  generation: number | undefined,
): { first: number; rows: EventRow[] } {
  const wanted = `${first}/${count}/${generation}`;
  const [shown, setShown] = useState({ key: "", first: 0, rows: [] as EventRow[] });
  const isBusy = useRef(false);
  useEffect(() => {
    if (shown.key !== wanted && !isBusy.current) {
      isBusy.current = true;
      eventsFrom(first, count)
        .catch(showFailure)
        .then((rows = []) => {
          isBusy.current = false;
          setShown({ key: wanted, first, rows });
        });
    }
  });
  return shown;
}

function onKey(event: KeyboardEvent, pageRows: number): void {
  const steps: Record<string, number> = {
    ArrowUp: -1,
    ArrowDown: 1,
    PageUp: -pageRows,
    PageDown: pageRows,
  };
  const ends: Record<string, number> = { Home: 0, End: Number.POSITIVE_INFINITY };
  const [step, end] = [steps[event.key], ends[event.key]];
  if (step !== undefined || end !== undefined) {
    event.preventDefault();
    event.stopPropagation();
    (step ? stepEvents(step) : goToEvent(end ?? 0)).catch(showFailure);
  }
}

export function Events(): VNode {
  const status = useMember("status");
  const [cursor, eventRow] = [useMember("cursor"), useMember("eventRow")];
  const list = useRef<HTMLDivElement>(null);
  const count = useRowCount(list);
  const [top, setTop] = useState(0);
  const [current, setCurrent] = useState<number | null>(null);
  const last = Math.max(0, listedEvents() - count);
  const first = Math.floor(Math.max(0, Math.min(top, last)));
  const shown = useRows(first, count, status?.generation);

  useEffect(() => {
    let isWanted = cursor !== null;
    cursorRow().then((row) => {
      if (isWanted) {
        setCurrent(row);
        setTop((old) => (row >= old && row < old + count ? old : row - Math.floor(count / 2)));
      }
    }, showFailure);
    return () => {
      isWanted = false;
    };
  }, [cursor, eventRow, count]);

  const isCut = listedEvents() < (status?.events ?? 0);
  return (
    <div class="events">
      <div
        ref={list}
        role="listbox"
        aria-label="Events"
        tabIndex={0}
        onKeyDown={(event) => onKey(event, count)}
        onWheel={(event) =>
          setTop(
            Math.max(0, Math.min(top, last)) + event.deltaY / (event.deltaMode ? 1 : ROW_HEIGHT),
          )
        }
      >
        {shown.rows.map(([time, cap, type, text], i) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the list takes the keys
          <div
            key={i}
            role="option"
            tabIndex={-1}
            aria-selected={shown.first + i === current}
            onClick={() => putCursor(time, shown.first + i)}
          >
            <span>{formatCount(shown.first + i + 1)}</span>
            <span>{formatMoment(time, 9)}</span>
            <span>{cap !== null && `cap ${cap}`}</span>
            <span>{type}</span>
            <span title={text}>{text}</span>
          </div>
        ))}
      </div>
      <input
        type="range"
        aria-label="Scroll the events"
        min={0}
        max={last}
        value={first}
        onInput={(event) => setTop(event.currentTarget.valueAsNumber)}
      />
      {isCut && (
        <p class="note">
          This report holds the first {formatCount(listedEvents())} of{" "}
          {formatCount(status?.events ?? 0)} events. <code>evlog view</code> has them all.
        </p>
      )}
    </div>
  );
}
