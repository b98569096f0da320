import type { VNode } from "preact";
import { lengthOf } from "../data/sheets.ts";
import { source } from "../data/source.ts";
import type { Range } from "../data/types.ts";
import { formatDuration, formatMoment } from "../format.ts";
import { IconButton } from "../Icon.tsx";
import { select, zoomTo } from "../state/navigation.ts";
import { isAnalysable } from "../state/status.ts";
import { update, useMember } from "../state/store.ts";
import { Prose } from "./TableView.tsx";
import { type ReportTab, TABS, type Tab } from "./tabs.tsx";
import { useReport } from "./useReport.ts";

function ReportPanel({ tab, selection }: { tab: ReportTab; selection: Range | null }): VNode {
  const range = tab.ignoresSelection ? null : selection;
  const { report, isStale } = useReport(tab.id, source.isReport ? null : range);
  const options =
    range && `--from ${formatMoment(range.from, 9)} --to ${formatMoment(range.to, 9)}`;
  const command = tab.id === "findings" ? "diagnose" : tab.id;
  const limit = `A report has only the whole run's figures. For this range: \`evlog ${command} ${options} FILE\``;
  const notes = [...(range && source.isReport ? [limit] : []), ...(report?.notes ?? [])];
  return (
    <div class="cards" aria-busy={isStale}>
      {notes.map((note) => (
        <p class="note" key={note}>
          <Prose text={note} />
        </p>
      ))}
      {report ? <tab.View report={report} /> : <p class="absent">Working…</p>}
    </div>
  );
}

function onTabKey(event: KeyboardEvent, current: Tab): void {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const next = step && TABS.at((TABS.indexOf(current) + step) % TABS.length);
  if (next) {
    event.stopPropagation();
    update({ tab: next.id });
    document.getElementById(`tab-${next.id}`)?.focus();
  }
}

function Scope({ selection }: { selection: Range | null }): VNode {
  if (!selection) {
    return <span class="scope">Whole run. Drag on the timeline to select a range</span>;
  }
  return (
    <span class="scope selected">
      <button
        type="button"
        class="link"
        title="Zoom to the selection (F)"
        onClick={() => zoomTo(selection)}
      >
        {formatMoment(selection.from)} to {formatMoment(selection.to)} (
        {formatDuration(lengthOf(selection))})
      </button>
      <IconButton icon="close" label="Clear the selection (Esc)" onClick={() => select(null)} />
    </span>
  );
}

export function Panels(): VNode {
  const [id, selection, status] = [useMember("tab"), useMember("selection"), useMember("status")];
  const tab = TABS.find((one) => one.id === id) ?? (TABS[0] as Tab);
  const content =
    "Plain" in tab ? <tab.Plain /> : <ReportPanel key={tab.id} tab={tab} selection={selection} />;
  return (
    <section class="panels">
      <nav>
        <div role="tablist" aria-label="Panels">
          {TABS.map((one) => (
            <button
              type="button"
              role="tab"
              key={one.id}
              id={`tab-${one.id}`}
              aria-selected={one === tab}
              tabIndex={one === tab ? 0 : -1}
              onClick={() => update({ tab: one.id })}
              onKeyDown={(event) => onTabKey(event, tab)}
            >
              {one.title}
            </button>
          ))}
        </div>
        <Scope selection={selection} />
      </nav>
      <div role="tabpanel" aria-labelledby={`tab-${tab.id}`} key={tab.id}>
        {isAnalysable(status) ? (
          content
        ) : (
          <p class="absent">The panels fill once the log is indexed.</p>
        )}
      </div>
    </section>
  );
}
