// Where a table's cells lead.
import { source } from "../data/source.ts";
import type { Fields } from "../data/tables.ts";
import type { Column } from "../data/types.ts";
import { addSubject, jump, putCursor, showEvidence, subjectsWith } from "../state/navigation.ts";

export interface Link {
  readonly title: string;
  readonly follow: () => void;
}

export type Links = (column: Column, row: Fields) => Link | undefined;

/** For a row with a `time_ns`, a length, and perhaps a `thread`. */
export function instanceLink(row: Fields, length: number): Link {
  const from = Number(row.time_ns);
  const more = (): object =>
    typeof row.thread === "number" ? { subjects: subjectsWith(row.thread) } : {};
  return {
    title: "Show it on the timeline",
    follow: () => showEvidence({ from, to: from + length }, more()),
  };
}

export const usualLinks: Links = (column, row) => {
  const value = row[column.key ?? ""];
  const length = row.duration_ns ?? row.pause_ns;
  if (column.unit === "moment" && typeof value === "number") {
    return typeof length === "number"
      ? instanceLink(row, length)
      : { title: "Put the cursor there", follow: () => jump(() => putCursor(value)) };
  }
  const isThread =
    (column.key === "thread" || column.key === "last_thread") && typeof value === "number";
  const isGroup = column.key === "group" && typeof value === "string";
  if (!source.isReport && (isThread || isGroup)) {
    return { title: "Add its row to the timeline", follow: () => addSubject(value) };
  }
  return undefined;
};
