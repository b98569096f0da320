// Asking for a panel's report, and remembering the last few.
import { useEffect, useRef, useState } from "preact/hooks";
import { source } from "../data/source.ts";
import type { Range, Report } from "../data/types.ts";
import { isAnalysable } from "../state/status.ts";
import { showFailure, useMember } from "../state/store.ts";

const KEPT_REPORTS = 40;

const reports: Map<string, Report> = new Map();

interface Answer {
  /** While another is being worked out, this is the one before. */
  readonly report: Report | undefined;
  readonly isStale: boolean;
}

export function useReport(name: string, range: Range | null): Answer {
  const status = useMember("status");
  const question = `${name}/${range?.from}/${range?.to}`;
  const [last, setLast] = useState<{ question: string; generation: number; report: Report }>();
  const generation = useRef(0);
  generation.current = status?.generation ?? 0;
  const isReady = isAnalysable(status);
  const known = reports.get(`${question}/${generation.current}`);

  // A growing log does not interrupt the work, or a long panel would never be done.
  const outdated = last?.generation !== generation.current ? last?.generation : "no";
  useEffect(() => {
    const asking = new AbortController();
    const asked = generation.current;
    if (isReady && !known) {
      source.panel(name, range, asking.signal).then((report) => {
        reports.set(`${question}/${asked}`, report);
        for (const old of [...reports.keys()].slice(0, -KEPT_REPORTS)) {
          reports.delete(old);
        }
        setLast({ question, generation: asked, report });
      }, showFailure);
    }
    return () => asking.abort();
  }, [question, isReady, outdated, known === undefined]);
  return { report: known ?? last?.report, isStale: !known && last?.question !== question };
}
