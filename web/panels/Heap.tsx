// The heap profile's table. Its chart is on the timeline.
import type { VNode } from "preact";
import { tableIn } from "../data/tables.ts";
import type { Column, Report, Table, Value } from "../data/types.ts";
import { formatBytes, sentence } from "../format.ts";
import { Swatch } from "../Icon.tsx";
import { BAND_STYLES } from "../state/address.ts";
import { update, useMember } from "../state/store.ts";
import { bandInks } from "../timeline/bands.ts";
import { Sparkline } from "./charts.tsx";
import { Card, type Renderers, TableView } from "./TableView.tsx";
import { useReport } from "./useReport.ts";

/** The command line prints these as ready-made text. Here they have to sort by their numbers. */
const TITLES: Readonly<Record<string, string>> = {
  last_bytes: "Last",
  integrated_byte_seconds: "Integrated",
  deviation_bytes: "Std. dev.",
  slope_bytes_per_s: "Slope",
};

function retitled(column: Column): Column {
  const isReadyMade =
    column.key === null && Object.values(TITLES).includes(column.title?.trim() ?? "");
  return { ...column, title: isReadyMade ? null : (TITLES[column.key ?? ""] ?? column.title) };
}

function bytesWith(unit: string): (value: Value) => string {
  return (value) => (typeof value === "number" ? formatBytes(value) + unit : "–");
}

const RENDERERS: Renderers = {
  Integrated: bytesWith("·s"),
  "Std. dev.": bytesWith(""),
  Slope: bytesWith("/s"),
  "Over time": (levels) => <Sparkline levels={String(levels)} />,
};

function ChartCard({ chart }: { chart: Table }): VNode {
  const style = useMember("bandStyle");
  const choices = BAND_STYLES.map((choice) => (
    <button
      type="button"
      key={choice}
      aria-pressed={choice === style}
      onClick={() => update({ bandStyle: choice })}
    >
      {sentence(choice)}
    </button>
  ));
  return (
    <Card title="The chart on the timeline" tools={<div class="choices">{choices}</div>} isWide>
      <ul class="inks">
        {bandInks(chart).map((ink, i) => (
          <li key={i} title={ink.title}>
            <Swatch colour={ink.colour} /> {ink.title}
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function Heap({ report }: { report: Report }): VNode {
  const bands = useReport("bands", null).report;
  const chart = bands && tableIn(bands, "chart");
  const tables = report.tables.map((table) => ({
    ...table,
    columns: table.columns.map((column) =>
      table.isRecord && column.title === "Over time"
        ? { ...column, title: null }
        : retitled(column),
    ),
  }));
  return (
    <>
      {chart && chart.rows.length > 0 && <ChartCard chart={chart} />}
      {tables
        .toSorted((one, other) => Number(one.isRecord) - Number(other.isRecord))
        .map((table, i) => (
          <TableView key={i} table={table} renderers={RENDERERS} />
        ))}
    </>
  );
}
