// The timeline's rows: what each one shows, and how.
import type { Subject } from "../data/types.ts";
import { formatBytes, formatDuration, formatReal, formatShare, formatShort } from "../format.ts";
import * as palette from "../palette.ts";
import type { State } from "../state/store.ts";

export type SectionName = "Program" | "Caps" | "Threads" | "Memory" | "Spans" | "Sparks";

interface Look {
  readonly section: SectionName;
  readonly height: number;
  readonly help: string;
  /** Lanes lie on top of each other, in front of each other, or show by their opacity. */
  readonly style: "stack" | "overlay" | "shade" | "ticks" | "bands";
  readonly inks: palette.Inks;
  readonly format: (value: number) => string;
  /** What the row's height stands for. Without this it is fitted to the view. */
  readonly scale?: number | "whole log";
  readonly isBytes?: boolean;
  readonly hasBars?: boolean;
}

export interface Row extends Look {
  readonly id: string;
  readonly title: string;
  /** Rows of one kind share their scale. */
  readonly kind: string;
  readonly track: string;
  readonly subject?: Subject;
}

const SHARES = { style: "stack", format: formatShare, scale: 1, hasBars: true } as const;
const SPARK_RATE = {
  section: "Sparks",
  height: 28,
  style: "stack",
  format: (rate: number): string => `${formatShort(rate)}/s`,
} as const;

const LOOKS = {
  activity: {
    section: "Program",
    height: 56,
    help: "How many caps are running Haskell, collecting, or waiting for a collection",
    style: "stack",
    inks: palette.CAP_INKS,
    format: (caps) =>
      `${Number.isInteger(caps) ? caps : formatReal(caps)} cap${caps === 1 ? "" : "s"}`,
  },
  gc: {
    ...SHARES,
    section: "Program",
    height: 20,
    help: "The share of time that the world is stopped: from each request for a collection to its end",
    inks: palette.PAUSE_INKS,
  },
  longest: {
    section: "Program",
    height: 26,
    help: "The longest pause in each column, so that a single long one stands out",
    style: "stack",
    inks: palette.LONGEST_INKS,
    format: formatDuration,
    scale: "whole log",
  },
  nonmoving: {
    ...SHARES,
    section: "Program",
    height: 20,
    help: "The phases that the non-moving collector runs alongside the program",
    inks: palette.PHASE_INKS,
  },
  events: {
    section: "Program",
    height: 19,
    help: "Markers and bookmarks, and the events that belong to no cap",
    style: "ticks",
    inks: {},
    format: String,
  },
  cap: {
    ...SHARES,
    section: "Caps",
    height: 28,
    help: "What this cap is doing; blank is idle. The ticks along the top are instant events",
    inks: palette.CAP_INKS,
  },
  thread: {
    ...SHARES,
    section: "Threads",
    height: 22,
    help: "This thread's state. Click a wait to see who ended it",
    inks: palette.THREAD_INKS,
  },
  group: {
    section: "Threads",
    height: 48,
    help: "How many threads with such a label are in each state",
    style: "stack",
    inks: palette.THREAD_INKS,
    format: (threads) => (Number.isInteger(threads) ? formatShort(threads) : formatReal(threads)),
  },
  heap: {
    section: "Memory",
    height: 44,
    help: "The memory taken from the system, and what the last major collection kept",
    style: "overlay",
    inks: palette.HEAP_INKS,
    format: formatBytes,
    scale: "whole log",
    isBytes: true,
  },
  allocation: {
    section: "Memory",
    height: 32,
    help: "Bytes allocated per second, spread evenly between collections",
    style: "stack",
    inks: palette.ALLOCATION_INKS,
    format: (rate) => `${formatBytes(rate)}/s`,
    isBytes: true,
  },
  bands: {
    section: "Memory",
    height: 130,
    help: "The heap profile's largest bands. The Heap panel has their names, and other charts",
    style: "bands",
    inks: {},
    format: formatBytes,
  },
  spans: {
    ...SHARES,
    section: "Spans",
    height: 17,
    help: "User spans. Each lies below the one that it is nested in",
    style: "shade",
    inks: palette.SPAN_INKS,
  },
  sparks_made: { ...SPARK_RATE, help: "Sparks made per second", inks: palette.SPARKS_MADE_INKS },
  sparks_used: {
    ...SPARK_RATE,
    help: "Sparks that left the pool per second, by their fate",
    inks: palette.SPARKS_USED_INKS,
  },
  spark_pool: {
    ...SPARK_RATE,
    help: "How many sparks are waiting in the pool",
    style: "overlay",
    inks: palette.POOL_INKS,
    format: formatShort,
  },
} satisfies Record<string, Look>;

type Kind = keyof typeof LOOKS;

/** The program puts the spans that found no row of their own in this one. */
const OVERFLOW_ROW = 48;

const TITLES: Readonly<Record<Kind, (number: number) => string>> = {
  activity: () => "Activity",
  gc: () => "GC pauses",
  longest: () => "Longest pause",
  nonmoving: () => "Non-moving GC",
  events: () => "Markers",
  cap: (cap) => `Cap ${cap}`,
  thread: (thread) => `Thread ${thread}`,
  group: () => "",
  heap: (process) => (process > 0 ? `Heap of process ${process}` : "Heap"),
  allocation: () => "Allocation rate",
  bands: () => "Heap profile",
  spans: (row) => (row === OVERFLOW_ROW ? "Ends of further spans" : `Span row ${row + 1}`),
  sparks_made: (cap) => `Made on cap ${cap}`,
  sparks_used: (cap) => `Used on cap ${cap}`,
  spark_pool: (cap) => `Pool of cap ${cap}`,
};

function rowOf(id: string, more: Partial<Row> = {}): Row {
  const [name, number] = id.split("-");
  const kind = name as Kind;
  return { ...LOOKS[kind], id, kind, track: id, title: TITLES[kind](Number(number)), ...more };
}

export function subjectId(subject: Subject): string {
  return `${typeof subject === "number" ? "thread" : "group"}-${subject}`;
}

function subjectRow(subject: Subject, label: string | undefined): Row {
  const id = subjectId(subject);
  return typeof subject === "number"
    ? rowOf(id, { subject, track: "thread", ...(label && { title: `${subject} ${label}` }) })
    : rowOf("group", { id, kind: id, subject, title: subject });
}

export function allRows({ status, subjects, labels }: State): Row[] {
  const tracks = status?.tracks ?? [];
  const caps = tracks.filter((track) => track.startsWith("cap-")).length;
  const rows = tracks.flatMap((track) => {
    if (track === "gc") {
      return [rowOf(track), rowOf("longest", { track })];
    }
    return [rowOf(track, track === "activity" ? { scale: caps } : {})];
  });
  const profile = status?.hasHeapProfile ? [rowOf("bands")] : [];
  return [
    ...rows,
    ...profile,
    ...subjects.map((subject) => subjectRow(subject, labels[Number(subject)])),
  ];
}
