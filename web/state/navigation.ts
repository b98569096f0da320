// Moving through the log.
import { contains, lengthOf } from "../data/sheets.ts";
import { source } from "../data/source.ts";
import type { Range, Subject } from "../data/types.ts";
import { recordPlace } from "./address.ts";
import { type State, state, update } from "./store.ts";

const NARROWEST_VIEW_NS = 10;

/** Far from 0, a number no longer tells single nanoseconds apart. */
function narrowestAt(time: number): number {
  return Math.max(NARROWEST_VIEW_NS, time / 2 ** 40);
}

/** The whole log. It is never empty. */
export function span(): Range {
  const from = state.status?.from ?? 0;
  return { from, to: Math.max(state.status?.to ?? 0, from + narrowestAt(from)) };
}

function withinLog(range: Range): Range {
  const whole = span();
  const length = Math.min(Math.max(lengthOf(range), narrowestAt(range.to)), lengthOf(whole));
  const wanted = (range.from + range.to - length) / 2;
  const from = Math.max(whole.from, Math.min(wanted, whole.to - length));
  return { from, to: from + length };
}

export function view(): Range {
  return state.view ? withinLog(state.view) : span();
}

export function setView(range: Range): void {
  update({ view: lengthOf(range) >= lengthOf(span()) ? null : withinLog(range) });
}

export function panBy(ns: number): void {
  const { from, to } = view();
  setView({ from: from + ns, to: to + ns });
}

/** The time `about` stays where it is on the screen. */
export function zoomBy(factor: number, about: number = focus()): void {
  const { from, to } = view();
  const scale = Math.max(1 / factor, narrowestAt(to) / (to - from));
  setView({ from: about + (from - about) * scale, to: about + (to - about) * scale });
}

function isInView(time: number): boolean {
  return contains(view(), { from: time, to: time });
}

/** The cursor if it can be seen, and otherwise the middle of the view. */
export function focus(): number {
  const { from, to } = view();
  return state.cursor !== null && isInView(state.cursor) ? state.cursor : (from + to) / 2;
}

export function centreOn(time: number): void {
  const { from, to } = view();
  panBy(time - (from + to) / 2);
}

/** A change that Back undoes by itself. */
export function jump(change: () => void): void {
  recordPlace();
  change();
  recordPlace();
}

export function zoomTo(range: Range, more: Partial<State> = {}): void {
  const margin = lengthOf(range) / 2;
  jump(() => {
    update(more);
    setView({ from: range.from - margin, to: range.to + margin });
  });
}

export function showEvidence(range: Range, more: Partial<State> = {}): void {
  zoomTo(range, { highlight: range, cursor: range.from, eventRow: null, ...more });
}

export function putCursor(time: number, eventRow: number | null = null): void {
  update({ cursor: time, eventRow });
  if (!isInView(time)) {
    centreOn(time);
  }
}

export function select(range: Range | null): void {
  const selection = range && { from: Math.round(range.from), to: Math.round(range.to) };
  jump(() => update({ selection, dragged: null }));
}

/** A report cannot draw threads, so there it is the same as before. */
export function subjectsWith(subject: Subject): readonly Subject[] {
  const isNew = !source.isReport && !state.subjects.includes(subject);
  return isNew ? [...state.subjects, subject] : state.subjects;
}

export function addSubject(subject: Subject): void {
  update({ subjects: subjectsWith(subject) });
}

export function listedEvents(): number {
  return state.status?.keptEvents ?? state.status?.events ?? 0;
}

/** The row of the event at the cursor, or of the first one after it. */
export async function cursorRow(): Promise<number> {
  return state.eventRow ?? (state.cursor === null ? 0 : source.locate(state.cursor));
}
