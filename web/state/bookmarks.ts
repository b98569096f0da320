// Bookmarks: the log's markers, and the user's own.
import { source } from "../data/source.ts";
import { rowsOf, tableIn } from "../data/tables.ts";
import { focus, jump, putCursor } from "./navigation.ts";
import { type Bookmark, state, update } from "./store.ts";

export async function loadMarkers(): Promise<void> {
  const table = tableIn(await source.panel("markers", null), "markers");
  update({
    markers: rowsOf(table).map((row) => ({ time: Number(row.time_ns), label: String(row.text) })),
    omittedMarkers: table?.omitted ?? 0,
  });
}

export function allBookmarks(): Bookmark[] {
  const markers = state.markers.filter((marker) => !state.dropped.includes(marker.time));
  return [...markers, ...state.bookmarks].sort((one, other) => one.time - other.time);
}

/** At both ends of the selection, or else at the cursor. */
export function addBookmark(): void {
  const times = state.selection
    ? [state.selection.from, state.selection.to]
    : [Math.round(focus())];
  const added = times
    .filter((time) => !state.bookmarks.some((mark) => mark.time === time))
    .map((time, i) => ({ time, label: `Bookmark ${state.bookmarks.length + i + 1}` }));
  update({ bookmarks: [...state.bookmarks, ...added] });
}

export function removeBookmark(mark: Bookmark): void {
  if (state.bookmarks.includes(mark)) {
    update({ bookmarks: state.bookmarks.filter((other) => other !== mark) });
  } else {
    update({ dropped: [...state.dropped, mark.time] });
  }
}

export function renameBookmark(mark: Bookmark, label: string): void {
  removeBookmark(mark);
  update({ bookmarks: [...state.bookmarks, { time: mark.time, label }] });
}

export function stepBookmarks(isBackward: boolean): void {
  const now = state.cursor ?? (isBackward ? Number.POSITIVE_INFINITY : -1);
  const marks = allBookmarks();
  const next = isBackward
    ? marks.findLast((mark) => mark.time < now)
    : marks.find((mark) => mark.time > now);
  if (next) {
    jump(() => putCursor(next.time));
  }
}
