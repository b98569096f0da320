// The pages of raw events that were read last, and stepping the cursor through them.
import { source } from "../data/source.ts";
import { EVENTS_PER_PAGE, type EventRow } from "../data/types.ts";
import { cursorRow, listedEvents, putCursor } from "./navigation.ts";
import { state } from "./store.ts";

const KEPT_PAGES = 8;

const pages: Map<string, Promise<readonly EventRow[]>> = new Map();

function pageOf(row: number): Promise<readonly EventRow[]> {
  const number = Math.floor(row / EVENTS_PER_PAGE);
  const key = `${state.status?.generation}/${number}`;
  const page = pages.get(key) ?? source.events(number);
  page.catch(() => pages.delete(key));
  pages.delete(key);
  pages.set(key, page);
  for (const old of [...pages.keys()].slice(0, -KEPT_PAGES)) {
    pages.delete(old);
  }
  return page;
}

/** Up to a page of them. */
export async function eventsFrom(first: number, count: number): Promise<EventRow[]> {
  const start = first % EVENTS_PER_PAGE;
  const needed = start + count > EVENTS_PER_PAGE ? [first, first + EVENTS_PER_PAGE] : [first];
  return (await Promise.all(needed.map(pageOf))).flat().slice(start, start + count);
}

export async function goToEvent(row: number): Promise<void> {
  const wanted = Math.max(0, Math.min(row, listedEvents() - 1));
  const [event] = await eventsFrom(wanted, 1);
  if (event) {
    putCursor(event[0], wanted);
  }
}

export async function stepEvents(steps: number): Promise<void> {
  // A cursor between two events is one step from each.
  const isBetween = state.eventRow === null && steps > 0;
  return goToEvent((await cursorRow()) + steps - Number(isBetween));
}
