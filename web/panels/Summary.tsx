import type { VNode } from "preact";
import { type Fields, rowsOf, tableIn, topFields } from "../data/tables.ts";
import type { Report, Unit } from "../data/types.ts";
import { formatShare, formatValue } from "../format.ts";
import { Swatch } from "../Icon.tsx";
import { CAP_INKS, type Ink } from "../palette.ts";
import { Card, TableView } from "./TableView.tsx";

const STATES: Readonly<Record<string, Ink>> = {
  running_ns: CAP_INKS.running,
  collecting_ns: CAP_INKS.collecting,
  gc_wait_ns: CAP_INKS.waiting,
  idle_ns: { title: "Idle", colour: "var(--line)" },
};

const HEADLINES: readonly (readonly [key: string, title: string, unit: Unit])[] = [
  ["elapsed_ns", "Elapsed", "duration"],
  ["parallelism", "Caps running Haskell", "real"],
  ["allocated_bytes", "Allocated", "bytes"],
  ["max_live_bytes", "Most live data", "bytes"],
  ["collections", "Collections", "count"],
  ["max_felt_pause_ns", "Longest pause", "duration"],
  ["work_balance", "Parallel GC balance", "share"],
];

function Shares({ times, whole }: { times: Fields; whole: number }): VNode {
  const states = Object.entries(STATES).map(([key, ink]) => ({
    key,
    ink,
    share: Number(times[key]) / whole || 0,
  }));
  return (
    <Card title="Where the caps' time went">
      <div class="shares">
        {states.map(({ key, ink, share }) => (
          <span
            key={key}
            title={ink.title}
            style={{ width: `${100 * share}%`, background: ink.colour }}
          />
        ))}
      </div>
      <table>
        <tbody>
          {states.map(({ key, ink, share }) => (
            <tr key={key}>
              <td class="text">
                <Swatch colour={ink.colour} /> {ink.title}
              </td>
              <td data-key={key} data-value={times[key]}>
                {times[key] === null ? "needs +RTS -l" : formatValue(times[key], "duration")}
              </td>
              <td>{times[key] !== null && formatShare(share)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}

export function Summary({ report }: { report: Report }): VNode {
  const [times = {}] = rowsOf(tableIn(report, "time"));
  const fields: Fields = { ...topFields(report), parallelism: times.parallelism };
  const others = report.tables.filter((table) => table.key !== "time");
  return (
    <>
      <dl class="headlines">
        {HEADLINES.filter(([key]) => typeof fields[key] === "number").map(([key, title, unit]) => (
          <div key={key}>
            <dt>{title}</dt>
            <dd data-key={key} data-value={fields[key]}>
              {formatValue(fields[key], unit)}
            </dd>
          </div>
        ))}
      </dl>
      <Shares times={times} whole={Number(fields.elapsed_ns) * Number(fields.caps)} />
      {others.map((table, i) => (
        <TableView key={i} table={table} />
      ))}
    </>
  );
}
