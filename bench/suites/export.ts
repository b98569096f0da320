// Exports and SQL, in millions of events a second.
import { execFileSync } from "node:child_process";
import { atLeast, atMost, EVLOG, figure, LARGE_LOGS, measure, print } from "../measure.ts";

const LEAST_RATE: number = 5;
const MOST_MEGABYTES: number = 64;
const RATE_UNIT: string = " M/s";

function largeLog(name: string, log: string): void {
  const info = JSON.parse(execFileSync(EVLOG, ["info", "--json", log], { encoding: "utf8" }));
  const millions: number = info.events / 1e6;
  const streamed: Record<string, string[]> = {
    ndjson: ["export", "--format=ndjson", log],
    chrome: ["export", "--format=chrome", log],
    "sql, count by type": ["sql", log, "SELECT type, count(*) FROM events GROUP BY type"],
  };
  for (const [what, args] of Object.entries(streamed)) {
    const run = measure([EVLOG, ...args], 2);
    print(
      `${name}: ${what}`,
      atLeast(millions / run.seconds, LEAST_RATE, RATE_UNIT),
      atMost(run.peakMegabytes, MOST_MEGABYTES, " MB"),
    );
  }

  // All but a little of this is the pass that indexes the log.
  const middle = Math.round(info.duration_ns / 2);
  const narrow = `SELECT * FROM events WHERE time_ns BETWEEN ${middle} AND ${middle + 1e6}`;
  const range = measure([EVLOG, "sql", "--csv", log, narrow]);
  print(`${name}: sql, 1 ms of events`, atMost(range.seconds, 0.25, " s"));

  const untargeted: Record<string, string> = {
    "maximum by type": "SELECT type, max(time_ns) FROM events GROUP BY type",
    "count by second": "SELECT time_ns / 1000000000, count(*) FROM events GROUP BY 1",
  };
  for (const [what, query] of Object.entries(untargeted)) {
    const run = measure([EVLOG, "sql", log, query], 1);
    print(
      `${name}: sql, ${what}`,
      figure(millions / run.seconds, RATE_UNIT),
      figure(run.peakMegabytes, " MB"),
    );
  }
}

export function suite(logs: string): void {
  for (const name of LARGE_LOGS) {
    largeLog(name, `${logs}/large/${name}.eventlog`);
  }
}
