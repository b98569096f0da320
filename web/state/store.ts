// All that the page shows, in one place.
import { useEffect, useState } from "preact/hooks";
import type { Bar, Range, Status, Subject } from "../data/types.ts";

export interface Bookmark {
  readonly time: number;
  readonly label: string;
}

export type BandStyle = "stacked" | "normalised" | "stream" | "lines";

/** The part that lives in the URL. */
export interface Place {
  /** Null is the whole log, however long that becomes. */
  readonly view: Range | null;
  readonly selection: Range | null;
  /** The evidence that was last followed. Unlike a selection, it changes no panel. */
  readonly highlight: Range | null;
  readonly cursor: number | null;
  readonly tab: string;
  readonly search: string;
  readonly subjects: readonly Subject[];
  readonly hidden: readonly string[];
  readonly pinned: readonly string[];
  /** The sections that the user has folded or, if they start folded, unfolded. */
  readonly toggled: readonly string[];
  /** The user's own, and the times of the markers that were removed. */
  readonly bookmarks: readonly Bookmark[];
  readonly dropped: readonly number[];
  readonly bandStyle: BandStyle;
  readonly theme: "light" | "dark" | null;
}

export interface State extends Place {
  readonly status: Status | null;
  readonly failure: string | null;
  /** Of the threads that have rows. */
  readonly labels: Readonly<Record<number, string>>;
  readonly markers: readonly Bookmark[];
  readonly omittedMarkers: number;
  /** The event at the cursor, if the cursor was put on one. */
  readonly eventRow: number | null;
  /** A selection that is being dragged out. */
  readonly dragged: Range | null;
  readonly picked: { readonly row: string; readonly bar: Bar } | null;
  readonly timelineHeight: number;
  readonly dialog: "keys" | "legend" | "tracks" | null;
}

export const FIRST_PLACE: Place = {
  view: null,
  selection: null,
  highlight: null,
  cursor: null,
  tab: "findings",
  search: "",
  subjects: [],
  hidden: [],
  pinned: [],
  toggled: [],
  bookmarks: [],
  dropped: [],
  bandStyle: "stacked",
  theme: null,
};

export let state: State = {
  ...FIRST_PLACE,
  status: null,
  failure: null,
  labels: {},
  markers: [],
  omittedMarkers: 0,
  eventRow: null,
  dragged: null,
  picked: null,
  timelineHeight: 0,
  dialog: null,
};

const listeners: Set<() => void> = new Set();

export function update(change: Partial<State>): void {
  state = { ...state, ...change };
  for (const listener of listeners) {
    listener();
  }
}

/** The result unsubscribes. */
export function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** A component that uses this is drawn again only when that member changes. */
export function useMember<Key extends keyof State>(key: Key): State[Key] {
  const [, setSeen] = useState<State[Key]>(state[key]);
  useEffect(() => {
    const look = (): void => setSeen(() => state[key]);
    look();
    return subscribe(look);
  }, [key]);
  return state[key];
}

export function useMembers(...keys: readonly (keyof State)[]): void {
  for (const key of keys) {
    useMember(key);
  }
}

export function toggle(key: "hidden" | "pinned" | "toggled", id: string): void {
  const list = state[key];
  update({ [key]: list.includes(id) ? list.filter((other) => other !== id) : [...list, id] });
}

export const CUT_OFF: string =
  "evlog does not answer\nIf it has stopped, start it again, and open its new address.";

/** For promises that nothing else waits for. */
export function showFailure(error: unknown): undefined {
  if (error instanceof DOMException && error.name === "AbortError") {
    return;
  }
  const isCutOff = error instanceof TypeError && /fetch|network|load/i.test(error.message);
  const text = error instanceof Error ? error.message : String(error);
  update({
    failure: isCutOff ? CUT_OFF : text,
  });
}
