// What record adds to a run; how fast watch reads a pipe, and its memory over a long run.
import { spawnSync } from "node:child_process";
import { rmSync, statSync } from "node:fs";
import {
  atLeast,
  atMost,
  EVLOG,
  figure,
  LARGE_LOGS,
  type Measurement,
  measure,
  print,
} from "../measure.ts";

const GIGABYTE: number = 1e9;

/** It prints its lines and keeps its metrics, as it would in use. `writer` is a shell command. */
function watch(writer: string, ...args: readonly string[]): Measurement {
  const pipeline = `${writer} | command time --format='%e %M' ${EVLOG} watch --prometheus 0 -`;
  const { status, stderr } = spawnSync(
    "bash",
    ["-o", "pipefail", "-c", pipeline, "bash", ...args],
    {
      stdio: ["ignore", "ignore", "pipe"],
      encoding: "utf8",
    },
  );
  if (status !== 0) {
    throw new Error(`${pipeline} failed: ${stderr}`);
  }
  const [seconds = 0, kibibytes = 0] = (stderr.trim().split("\n").at(-1) ?? "")
    .split(" ")
    .map(Number);
  return { seconds, peakMegabytes: (kibibytes * 1024) / 1e6 };
}

/** Against the same program writing the same log by itself. */
function record(logs: string): void {
  const log = `${logs}/recorded.eventlog`;
  const program = [`${logs}/medium/build/messages`, "29000"];
  const afresh = ["sh", "-c", 'rm -f "$0"; exec "$@"', log];
  const alone = measure([...afresh, ...program, "+RTS", "-l", `-ol${log}`]);
  const recorded = measure([...afresh, EVLOG, "record", "-o", log, "--", ...program]);
  print(
    "messages: record",
    figure(recorded.seconds, " s"),
    figure(recorded.seconds / alone.seconds, "x the program"),
  );
  rmSync(log);
}

export function suite(logs: string): void {
  record(logs);
  for (const name of LARGE_LOGS) {
    const log = `${logs}/large/${name}.eventlog`;
    const runs = Array.from({ length: 3 }, () => watch('cat "$1"', log));
    const seconds = Math.min(...runs.map((run) => run.seconds));
    print(
      `${name}: watch`,
      atLeast(statSync(log).size / 1e6 / seconds, 200, " MB/s"),
      figure(Math.max(...runs.map((run) => run.peakMegabytes)), " MB"),
    );
  }
  for (const name of ["threads", "messages"]) {
    const replay = (bytes: number): Measurement =>
      watch('node bench/replay.ts "$1" "$2"', `${logs}/medium/${name}.eventlog`, `${bytes}`);
    const [short, long] = [replay(GIGABYTE), replay(10 * GIGABYTE)];
    print(
      `${name}: watch, 10 GB`,
      atLeast((10 * GIGABYTE) / 1e6 / long.seconds, 200, " MB/s"),
      figure(long.peakMegabytes, " MB"),
      atMost(long.peakMegabytes / short.peakMegabytes, 1.05, "x that of 1 GB"),
    );
  }
}
