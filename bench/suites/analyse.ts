// The analyses on the large logs, and the validators against ghc-events.
import {
  atLeast,
  atMost,
  EVLOG,
  figure,
  LARGE_LOGS,
  measure,
  megabytesPerSecond,
  peerSeconds,
  print,
} from "../measure.ts";

const ANALYSES: readonly string[] = [
  "diagnose",
  "gc",
  "threads",
  "sparks",
  "spans",
  "sparks-csv",
  "validate",
];

/** Each machine, on the log that gives it most to do. */
const VALIDATORS: readonly [command: string, log: string][] = [
  ["validate threadrun", "threads"],
  ["validate threadpool", "threads"],
  ["validate sparks", "sparks"],
  ["profile sparks", "sparks"],
  ["validate threads", "messages"],
  ["profile threads", "messages"],
];

export function suite(logs: string): void {
  for (const name of LARGE_LOGS) {
    const log = `${logs}/large/${name}.eventlog`;
    for (const command of ["summary", ...ANALYSES]) {
      const run = measure([EVLOG, command, log], 3);
      print(
        `${name}: ${command}`,
        atLeast(megabytesPerSecond(log, run), command === "summary" ? 400 : 300, " MB/s"),
        atMost(run.peakMegabytes, 128, " MB"),
      );
    }
    const both = measure([EVLOG, "compare", log, log], 2);
    print(
      `${name}: compare`,
      atLeast(2 * megabytesPerSecond(log, both), 300, " MB/s"),
      atMost(both.peakMegabytes, 128, " MB"),
    );
  }
  for (const [command, name] of VALIDATORS) {
    const args = [...command.split(" "), `${logs}/large/${name}.eventlog`];
    const ours = measure([EVLOG, ...args], 3);
    print(
      `${name}: ${command}`,
      figure(ours.seconds, " s"),
      atLeast(peerSeconds(["ghc-events", ...args]) / ours.seconds, 25, "x ghc-events"),
      figure(ours.peakMegabytes, " MB"),
    );
  }
}
