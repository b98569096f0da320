// Timing commands, and printing each result against its target.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";

export const EVLOG: string = "build/evlog";
export const LARGE_LOGS: readonly string[] = ["threads", "sparks", "messages"];

export interface Measurement {
  readonly seconds: number;
  readonly peakMegabytes: number;
}

/** A suite gets the folder that holds small/, medium/ and large/. */
export type Suite = (logs: string) => void | Promise<void>;

function runOnce(command: readonly string[]): number {
  const [program = "", ...args] = command;
  const start = performance.now();
  const result = spawnSync(program, args, {
    stdio: ["ignore", "ignore", "pipe"],
    env: { ...process.env, LC_ALL: "C.UTF-8" },
  });
  const seconds = (performance.now() - start) / 1000;
  if (result.status !== 0) {
    throw new Error(`${command.join(" ")} failed: ${result.error ?? result.stderr}`);
  }
  return seconds;
}

/** The best of some runs, with output to /dev/null. One more run warms the files and gives memory. */
export function measure(command: readonly string[], runs: number = 5): Measurement {
  const first = spawnSync("time", ["--format=%M", ...command], {
    stdio: ["ignore", "ignore", "pipe"],
    encoding: "utf8",
  });
  const peakKibibytes = Number(first.stderr.trim().split("\n").at(-1));
  const seconds = Math.min(...Array.from({ length: runs }, () => runOnce(command)));
  return { seconds, peakMegabytes: (peakKibibytes * 1024) / 1e6 };
}

/** One run of a peer, which takes long enough to need no more. Warm its files first. */
export function peerSeconds(command: readonly string[]): number {
  return runOnce(command);
}

export function megabytesPerSecond(file: string, run: Measurement): number {
  return statSync(file).size / 1e6 / run.seconds;
}

export interface Result {
  readonly text: string;
  readonly isMet: boolean;
}

function rounded(value: number): string {
  return value >= 100 ? value.toFixed(0) : value.toPrecision(3);
}

export function atLeast(value: number, target: number, unit: string): Result {
  return { text: `${rounded(value)}${unit} (≥ ${target})`, isMet: value >= target };
}

export function atMost(value: number, target: number, unit: string): Result {
  return { text: `${rounded(value)}${unit} (≤ ${target})`, isMet: value <= target };
}

/** A figure that has no target. */
export function figure(value: number, unit: string): Result {
  return { text: `${rounded(value)}${unit}`, isMet: true };
}

export const missed: string[] = [];

export function print(what: string, ...results: readonly Result[]): void {
  const cells = results.map((result) => result.text + (result.isMet ? "" : " MISSED"));
  console.log([what.padEnd(34), ...cells.map((cell) => cell.padEnd(28))].join(" ").trimEnd());
  if (results.some((result) => !result.isMet)) {
    missed.push(what);
  }
}
