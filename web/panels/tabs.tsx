// The panels, in the order of their tabs.
import type { ComponentChildren, VNode } from "preact";
import { source } from "../data/source.ts";
import { rowsOf, tableIn } from "../data/tables.ts";
import type { Report, Table } from "../data/types.ts";
import { CAP_INKS } from "../palette.ts";
import { Bookmarks } from "./Bookmarks.tsx";
import { Histogram, UtilisationCurve } from "./charts.tsx";
import { Events } from "./Events.tsx";
import { Findings } from "./Findings.tsx";
import { Flame } from "./Flame.tsx";
import { Heap } from "./Heap.tsx";
import { instanceLink, type Links, usualLinks } from "./links.ts";
import { Summary } from "./Summary.tsx";
import { TableView } from "./TableView.tsx";

export interface ReportTab {
  readonly id: string;
  readonly title: string;
  readonly View: (props: { report: Report }) => VNode;
  readonly ignoresSelection?: boolean;
}

interface PlainTab {
  readonly id: string;
  readonly title: string;
  readonly Plain: () => VNode;
}

export type Tab = ReportTab | PlainTab;

const CHARTS: Readonly<Record<string, (table: Table) => ComponentChildren>> = {
  lengths: (table) => <Histogram table={table} colour={CAP_INKS.collecting.colour} />,
  durations: (table) => <Histogram table={table} colour={CAP_INKS.running.colour} />,
  utilisation: (table) => <UtilisationCurve table={table} colour={CAP_INKS.running.colour} />,
};

/** The charts come first. */
function Tables({ report, links }: { report: Report; links?: Links }): VNode {
  const charts = report.tables.map((table) => CHARTS[table.key ?? ""]?.(table));
  const tables = report.tables.filter((table) => !CHARTS[table.key ?? ""]);
  const isRecorded = !tables.find((table) => table.title)?.absent;
  const rest = tables.map((table, i) => <TableView key={i} table={table} links={links} />);
  return <>{isRecorded ? [charts, rest] : [rest, charts]}</>;
}

/** A percentile leads to a span that took about that long. */
function Spans({ report }: { report: Report }): VNode {
  const examples = rowsOf(tableIn(report, "examples"));
  const links: Links = (column, row) => {
    const example = examples.find(({ name, figure }) => figure === column.key && name === row.name);
    return example ? instanceLink(example, Number(example.duration_ns)) : usualLinks(column, row);
  };
  return <Tables report={report} links={links} />;
}

function Hotspots({ report }: { report: Report }): VNode {
  const tree = tableIn(report, "tree");
  return (
    <>
      {tree && tree.rows.length > 0 && <Flame tree={tree} />}
      <Tables report={{ ...report, tables: report.tables.filter((table) => table !== tree) }} />
    </>
  );
}

const COMPARISON: Tab = {
  id: "compare",
  title: "Comparison",
  View: Tables,
  ignoresSelection: true,
};

export const TABS: readonly Tab[] = [
  { id: "findings", title: "Findings", View: Findings },
  ...(source.hasComparison ? [COMPARISON] : []),
  { id: "summary", title: "Summary", View: Summary },
  { id: "gc", title: "GC", View: Tables },
  { id: "threads", title: "Threads", View: Tables },
  { id: "spans", title: "Spans", View: Spans },
  { id: "sparks", title: "Sparks", View: Tables },
  { id: "heap", title: "Heap", View: Heap },
  { id: "hotspots", title: "Time profile", View: Hotspots },
  { id: "ticky", title: "Ticky", View: Tables },
  { id: "process", title: "Process", View: Tables, ignoresSelection: true },
  { id: "events", title: "Events", Plain: Events },
  { id: "bookmarks", title: "Bookmarks", Plain: Bookmarks },
];
