// Printing and summarising: against ghc-events, and against the floor of stepping over every event.
import { execFileSync } from "node:child_process";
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

const FLOOR: string = "build/bench/floor";

const PRINTERS: readonly { command: string; speedUp: number; megabytes: number }[] = [
  { command: "show", speedUp: 50, megabytes: 64 },
  { command: "inc", speedUp: 25, megabytes: 16 },
  { command: "show caps", speedUp: 30, megabytes: 256 },
  { command: "show threads", speedUp: 30, megabytes: 256 },
];

function largeLog(name: string, log: string): void {
  const floor = measure([FLOOR, log]);
  print(`${name}: floor`, figure(floor.seconds, " s"));
  const info = measure([EVLOG, "info", log]);
  print(
    `${name}: info`,
    figure(info.seconds, " s"),
    atMost(info.seconds / floor.seconds, 1.5, "x floor"),
    atMost(info.peakMegabytes, 32, " MB"),
  );
  const summary = measure([EVLOG, "summary", log]);
  print(
    `${name}: summary`,
    atLeast(megabytesPerSecond(log, summary), 600, " MB/s"),
    atMost(summary.seconds / floor.seconds, 5, "x floor"),
    atMost(summary.peakMegabytes, 64, " MB"),
  );
  for (const { command, speedUp, megabytes } of PRINTERS) {
    const args = [...command.split(" "), log];
    const ours = measure([EVLOG, ...args], 3);
    print(
      `${name}: ${command}`,
      figure(ours.seconds, " s"),
      atLeast(peerSeconds(["ghc-events", ...args]) / ours.seconds, speedUp, "x ghc-events"),
      atMost(ours.peakMegabytes, megabytes, " MB"),
    );
  }
}

function secondsPerEvent(command: string, log: string): number {
  const events = Number(execFileSync(FLOOR, [log], { encoding: "utf8" }));
  return measure([EVLOG, command, log], 9).seconds / events;
}

export function suite(logs: string): void {
  for (const command of ["show", "summary"]) {
    const many = secondsPerEvent(command, `${logs}/medium/manycaps.eventlog`);
    const four = secondsPerEvent(command, `${logs}/medium/threads.eventlog`);
    print(`32 caps against 4: ${command}`, atMost(many / four, 2, "x per event"));
    const small = measure([EVLOG, command, "tests/fixtures/awkward/plain.eventlog"], 50);
    print(`58 KB log: ${command}`, atMost(small.seconds * 1000, 5, " ms"));
  }
  for (const command of ["schema", "demo tour -o -"]) {
    print(command, figure(measure([EVLOG, ...command.split(" ")]).seconds * 1000, " ms"));
  }
  for (const name of LARGE_LOGS) {
    largeLog(name, `${logs}/large/${name}.eventlog`);
  }
}
