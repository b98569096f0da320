// Heap profiles, time profiles and ticky counters, on logs that hold little else.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { atLeast, atMost, EVLOG, figure, measure, megabytesPerSecond, print } from "../measure.ts";

const MAKE_LOG: string = "build/bench/make_heap_log";
const LEAST_SPEED: number = 400;

function generated(logs: string, kind: string, ...sitesBandsRounds: readonly number[]): string {
  const sizes = sitesBandsRounds.map(String);
  const log = `${logs}/profiles/${kind}-${sizes.join("-")}.eventlog`;
  if (!existsSync(log)) {
    mkdirSync(`${logs}/profiles`, { recursive: true });
    execFileSync(MAKE_LOG, [kind, `${log}.part`, ...sizes]);
    renameSync(`${log}.part`, log);
  }
  return log;
}

function speed(what: string, command: string, log: string): void {
  const run = measure([EVLOG, ...command.split(" "), log], 2);
  print(
    `${what}: ${command}`,
    atLeast(megabytesPerSecond(log, run), LEAST_SPEED, " MB/s"),
    figure(run.peakMegabytes, " MB"),
  );
}

function exported(what: string, format: string, log: string): void {
  const run = measure([EVLOG, "export", ...`--format=${format}`.split(" "), log], 1);
  print(
    `${what}: export ${format}`,
    figure(megabytesPerSecond(log, run), " MB/s"),
    figure(run.peakMegabytes, " MB"),
  );
}

function millionInfoTables(logs: string): void {
  const log = generated(logs, "hi", 1_000_000, 100_000, 630);
  const plain = measure([EVLOG, "heap", log], 2);
  print(
    "-hi, 2 GB: heap",
    atLeast(megabytesPerSecond(log, plain), LEAST_SPEED, " MB/s"),
    atMost(plain.seconds, 10, " s"),
    atMost(plain.peakMegabytes, 500, " MB"),
  );
  // Regrouping reads the censuses twice.
  const regrouped = measure([EVLOG, "heap", "--by", "module", log], 1);
  print(
    "-hi, 2 GB: heap --by module",
    atMost(regrouped.seconds, 10, " s"),
    atMost(regrouped.peakMegabytes, 500, " MB"),
  );
}

export function suite(logs: string): void {
  const stacks = generated(logs, "hc", 20_000, 2000, 2000);
  speed("-hc", "heap", stacks);
  speed("-hc", "heap --csv", stacks);
  speed("-hc", `heap -o ${logs}/profiles/chart.svg`, stacks);
  for (const format of ["pprof", "folded", "csv --table=heap_samples"]) {
    exported("-hc", format, stacks);
  }
  const ticks = generated(logs, "time", 20_000, 10_000, 400);
  speed("-p", "hotspots", ticks);
  speed("-p", "hotspots --tree", ticks);
  for (const format of ["speedscope", "pprof", "folded", "csv --table=profile_samples"]) {
    exported("-p", format, ticks);
  }
  speed("ticky", "ticky", generated(logs, "ticky", 100_000, 10_000, 700));
  millionInfoTables(logs);
}
