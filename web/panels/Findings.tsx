import type { VNode } from "preact";
import { type Fields, rowsOf, tableIn, topFields } from "../data/tables.ts";
import type { Report } from "../data/types.ts";
import { formatValue } from "../format.ts";
import { showEvidence } from "../state/navigation.ts";
import { update } from "../state/store.ts";
import { Prose } from "./TableView.tsx";

function costOf(finding: Fields): string {
  const time = `${formatValue(finding.cost_ns, "duration")}, ${formatValue(finding.cost_share, "share")} of the time`;
  const costs = [
    finding.cost_ns && time,
    finding.cost_bytes && formatValue(finding.cost_bytes, "bytes"),
  ];
  return costs.filter(Boolean).join(" and ");
}

function Finding({ finding, rank }: { finding: Fields; rank: number }): VNode {
  const range = { from: Number(finding.from_ns), to: Number(finding.to_ns) };
  return (
    <article class="finding">
      <button type="button" title="Zoom to the evidence" onClick={() => showEvidence(range)}>
        <span class="rank">{rank}</span>
        <h2>{finding.title}</h2>
        <span class="cost">{costOf(finding)}</span>
        <span class="link">
          Show {formatValue(range.from, "moment")} to {formatValue(range.to, "moment")}
        </span>
      </button>
      <p>
        <Prose text={String(finding.evidence)} />
      </p>
      <p class="advice">
        <b>What to change</b>
        <Prose text={String(finding.advice)} />
      </p>
    </article>
  );
}

export function Findings({ report }: { report: Report }): VNode {
  const findings = rowsOf(tableIn(report, "findings"));
  const isChecked = topFields(report).finding_count !== null;
  return (
    <>
      {findings.map((finding, i) => (
        <Finding key={finding.cause} finding={finding} rank={i + 1} />
      ))}
      {findings.length === 0 && (
        <article class="finding none">
          <h2>
            {isChecked ? "Nothing stands out" : "No findings, but not everything could be checked"}
          </h2>
          <p>
            evlog looks for costly collections, leaks, contention, idle caps and sparks that are too
            small.{" "}
            <button type="button" class="link" onClick={() => update({ tab: "summary" })}>
              The summary
            </button>{" "}
            shows where the time went.
          </p>
        </article>
      )}
    </>
  );
}
