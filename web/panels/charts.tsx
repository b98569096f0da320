// The panels' small charts.
import { line } from "d3-shape";
import type { VNode } from "preact";
import { rowsOf } from "../data/tables.ts";
import type { Table } from "../data/types.ts";
import { formatCount, formatDuration, formatShare, formatShort } from "../format.ts";
import { Card, TableView } from "./TableView.tsx";

const TOP = 16;
const BOTTOM = 136;
const HEIGHT = 156;

/** As in ThreadScope, a bar's height is the time that adds up in it, and its count is on top. */
export function Histogram({ table, colour }: { table: Table; colour: string }): VNode {
  const rows = rowsOf(table);
  if (rows.length === 0) {
    return <TableView table={table} />;
  }
  const step = Math.min(52, Math.max(32, 420 / rows.length));
  const labelEvery = Math.ceil(52 / step);
  const most = Math.max(1, ...rows.map((row) => Number(row.total_ns)));
  return (
    <Card title={table.title}>
      <svg
        class="chart"
        width={step * rows.length + 52}
        height={HEIGHT}
        role="img"
        aria-label={table.title ?? ""}
      >
        {rows.map((row, i) => {
          const [count, total] = [Number(row.count), Number(row.total_ns)];
          const height = count > 0 ? Math.max(1, ((BOTTOM - TOP) * total) / most) : 0;
          const range = `${formatDuration(Number(row.from_ns))} to ${formatDuration(Number(row.to_ns))}`;
          return (
            <g key={i} transform={`translate(${26 + i * step})`}>
              <title>{`${range}: ${formatCount(count)}, which took ${formatDuration(total)} in all`}</title>
              <rect width={step} height={BOTTOM} fill="transparent" />
              <rect
                x={1}
                y={BOTTOM - height}
                width={step - 2}
                height={height}
                rx={2}
                fill={colour}
              />
              <text x={step / 2} y={BOTTOM - height - 4}>
                {count > 0 && formatShort(count)}
              </text>
              <path class="rule" d={`M0 ${BOTTOM + 4}v-4h${step}`} />
              <text y={HEIGHT - 4}>
                {i % labelEvery === 0 && formatDuration(Number(row.from_ns))}
              </text>
            </g>
          );
        })}
      </svg>
      <small>A bar's height is their total time, and the figure on it is how many there are.</small>
    </Card>
  );
}

export function UtilisationCurve({ table, colour }: { table: Table; colour: string }): VNode {
  const step = 44;
  const left = 56;
  const yOf = (share: number): number => BOTTOM - (BOTTOM - TOP) * share;
  const points = rowsOf(table).map((row, i) => ({
    x: left + i * step,
    window: formatDuration(Number(row.window_ns)).replace(/\.0+ /, " "),
    share: Number(row.utilisation),
  }));
  if (points.length === 0) {
    return <TableView table={table} />;
  }
  const width = left + points.length * step;
  return (
    <Card title={table.title}>
      <svg class="chart" width={width} height={HEIGHT} role="img" aria-label={table.title ?? ""}>
        {[0, 0.5, 1].map((share) => (
          <g key={share}>
            <path class="rule" d={`M${left - 16} ${yOf(share)}H${width}`} />
            <text x={18} y={yOf(share) + 4}>{`${100 * share}%`}</text>
          </g>
        ))}
        <path
          d={line()(points.map(({ x, share }) => [x, yOf(share)])) ?? ""}
          fill="none"
          stroke={colour}
          stroke-width={2}
        />
        {points.map(({ x, window, share }) => (
          <g key={x}>
            <title>{`At least ${formatShare(share)} of any ${window}`}</title>
            <rect x={x - step / 2} width={step} height={BOTTOM} fill="transparent" />
            <circle cx={x} cy={yOf(share)} r={3.5} fill={colour} />
            <text x={x} y={HEIGHT - 4}>
              {window}
            </text>
          </g>
        ))}
      </svg>
      <small>{table.note}</small>
    </Card>
  );
}

/** `levels` has a digit for each point. */
export function Sparkline({ levels }: { levels: string }): VNode {
  const points = [...levels].map((digit, i) => `L${i} ${9 - Number(digit)}`).join("");
  const last = Math.max(1, levels.length - 1);
  return (
    <svg class="sparkline" viewBox={`0 0 ${last} 9`} preserveAspectRatio="none" aria-hidden="true">
      <path d={`M0 9${points}V9z`} />
    </svg>
  );
}
