// How fast watch reads a pipe, and its memory over a long run.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { atLeast, atMost, EVLOG, figure, LARGE_LOGS, type Measurement, print } from "../measure.ts";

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

export function suite(logs: string): void {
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
