// Where the rows go, after hiding, folding and pinning.
import { sum } from "d3-array";
import type { State } from "../state/store.ts";
import { allRows, type Row, type SectionName } from "./rows.ts";

export const AXIS_HEIGHT = 26;
export const HEADING_HEIGHT = 20;
export const LOWEST_WITH_TEXT = 12;
export const SECTIONS: readonly SectionName[] = [
  "Program",
  "Caps",
  "Threads",
  "Memory",
  "Spans",
  "Sparks",
];

/** With more rows than this, a section that is not essential starts folded. */
const MOST_UNFOLDED_ROWS = 24;

const LOWEST_GRAPH = 26;

export interface Slot {
  readonly row: Row;
  readonly top: number;
  readonly height: number;
  readonly isPinned: boolean;
}

export interface Heading {
  readonly name: SectionName;
  readonly top: number;
  readonly rowCount: number;
  readonly isFolded: boolean;
}

/** Tops count from the top of the canvas, as if nothing had been scrolled. */
export interface Layout {
  readonly slots: readonly Slot[];
  readonly headings: readonly Heading[];
  /** Where the part that scrolls begins. */
  readonly fixedHeight: number;
  readonly height: number;
}

/** Many caps share the screen, down to thin stripes. A pinned one has its full height. */
function heightAmong(row: Row, rowCount: number): number {
  if (row.kind !== "cap" || rowCount <= 8) {
    return row.height;
  }
  return rowCount <= 32 ? 16 : 5;
}

/** Graphs take up some of the room that a small log leaves. */
export function layOut(state: State): Layout {
  const plain = layOutWith(state, () => 1);
  const graphs = plain.slots.filter(
    (slot) => slot.row.height >= LOWEST_GRAPH && slot.height === slot.row.height,
  );
  const growth =
    1 + Math.max(0, state.timelineHeight - plain.height) / sum(graphs, (slot) => slot.height);
  const isGraph = (row: Row): boolean => graphs.some((slot) => slot.row.id === row.id);
  return layOutWith(state, (row) =>
    isGraph(row) ? Math.min(growth, row.style === "bands" ? 4 : 1.6) : 1,
  );
}

function layOutWith(state: State, growthOf: (row: Row) => number): Layout {
  const rows = allRows(state).filter((row) => !state.hidden.includes(row.id));
  const slots: Slot[] = [];
  const headings: Heading[] = [];
  let top = AXIS_HEIGHT;
  const place = (row: Row, usualHeight: number, isPinned: boolean): void => {
    const height = Math.floor(usualHeight * growthOf(row));
    slots.push({ row, top, height, isPinned });
    top += height;
  };

  for (const row of rows.filter(({ id }) => state.pinned.includes(id))) {
    place(row, row.height, true);
  }
  const fixedHeight = top;
  for (const name of SECTIONS) {
    const members = rows.filter((row) => row.section === name && !state.pinned.includes(row.id));
    const startsFolded = name === "Sparks" && members.length > MOST_UNFOLDED_ROWS;
    const isFolded = startsFolded !== state.toggled.includes(name);
    if (members.length > 0) {
      headings.push({ name, top, rowCount: members.length, isFolded });
      top += HEADING_HEIGHT;
    }
    for (const row of isFolded ? [] : members) {
      place(row, heightAmong(row, members.length), false);
    }
  }
  return { slots, headings, fixedHeight, height: top };
}

/** Those that can be seen, with their tops on the screen. The pinned ones come last. */
export function slotsOnScreen(layout: Layout, scroll: number, height: number): Slot[] {
  const moving = layout.slots
    .filter((slot) => !slot.isPinned)
    .map((slot) => ({ ...slot, top: slot.top - scroll }))
    .filter((slot) => slot.top + slot.height > layout.fixedHeight && slot.top < height);
  return [...moving, ...layout.slots.filter((slot) => slot.isPinned)];
}
