// What the program answers. Times are nanoseconds on the log's clock.

export interface Range {
  readonly from: number;
  readonly to: number;
}

export interface Status {
  readonly name: string;
  readonly phase: "reading" | "indexing" | "ready" | "following";
  readonly shareRead: number;
  readonly generation: number;
  readonly warnings: readonly string[];
  // These are there once some of the log has been read.
  readonly from?: number;
  readonly to?: number;
  readonly indexedTo?: number;
  readonly events?: number;
  readonly bytes?: number;
  readonly tracks?: readonly string[];
  readonly hasThreads?: boolean;
  readonly hasHeapProfile?: boolean;
  /** In a report: how many of the first events it holds. */
  readonly keptEvents?: number;
}

/** `count` columns of 2^level ns each, from the column numbered `first`. */
export interface Grid {
  readonly level: number;
  readonly first: number;
  readonly count: number;
}

/** One interval that is wide enough to be shown by itself. */
export interface Bar extends Range {
  readonly lane: string;
  readonly cap: number;
  readonly text?: string;
  readonly note?: string;
  readonly thread?: number;
  readonly waker?: number;
  readonly generation?: number;
  readonly copied?: number;
}

export interface Track {
  /** A value for each column. A lane of zeros is left out. */
  readonly lanes: Readonly<Record<string, Float32Array>>;
  readonly bars: readonly Bar[];
}

export interface Sheet extends Grid {
  readonly tracks: Readonly<Record<string, Track>>;
  /** Of the thread that it is about. */
  readonly label?: string | null;
}

/** A thread by its id, or a group of threads by its name. */
export type Subject = number | string;

export type Unit =
  | "count"
  | "id"
  | "duration"
  | "moment"
  | "bytes"
  | "flag"
  | "real"
  | "share"
  | "change"
  | "bar"
  | "text"
  | "strings";

export type Value = number | string | boolean | readonly string[] | null;

/** A cell has its column's unit, unless it brings its own. */
export type Cell = Value | { readonly value: Value; readonly unit: Unit };

export interface Column {
  readonly key: string | null;
  readonly title: string | null;
  readonly unit: Unit;
  readonly hidesZeros: boolean;
}

export interface Table {
  readonly key: string | null;
  readonly title: string | null;
  readonly note: string | null;
  /** Why the log cannot fill it, and what would. */
  readonly absent: string | null;
  readonly isRecord: boolean;
  readonly omitted: number;
  readonly columns: readonly Column[];
  readonly rows: readonly (readonly Cell[])[];
}

export interface Report {
  readonly tables: readonly Table[];
  readonly notes: readonly string[];
}

export type EventRow = readonly [time: number, cap: number | null, type: string, text: string];

export interface Found {
  readonly row: number;
  readonly time: number;
}

export const EVENTS_PER_PAGE = 500;

/** The server, or a report's own data. */
export interface Source {
  readonly isReport: boolean;
  readonly hasComparison: boolean;
  status(): Promise<Status>;
  /** Sheets that cover a grid as finely as there are any, the finest first. */
  sheets(grid: Grid, tracks: readonly string[]): Promise<Sheet[]>;
  row(grid: Grid, subject: Subject, signal: AbortSignal): Promise<Sheet[]>;
  panel(name: string, range: Range | null, signal?: AbortSignal): Promise<Report>;
  events(page: number): Promise<readonly EventRow[]>;
  /** How many events come before a time. */
  locate(time: number): Promise<number>;
  /** The nearest match from a row on, or before it. */
  search(
    text: string,
    row: number,
    isBackward: boolean,
    signal: AbortSignal,
  ): Promise<Found | null>;
}
