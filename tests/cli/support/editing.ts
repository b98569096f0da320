// What the tests of merge, cut and scrub share.
import assert from "node:assert/strict";
import { evlog, lines, output, run, scratch } from "./run.ts";

function written(args: readonly string[], path: string): string {
  const outcome = evlog(...args);
  assert.ok(outcome.status === 0 || outcome.status === 3, `${args.join(" ")}: ${outcome.stderr}`);
  return path;
}

export function merged(...args: readonly string[]): string {
  const path = scratch("merged.eventlog");
  return written(["merge", path, ...args], path);
}

export function edited(command: "cut" | "scrub", ...args: readonly string[]): string {
  const path = scratch("edited.eventlog");
  return written([command, ...args, "-o", path], path);
}

export function shown(log: string, ...options: readonly string[]): string[] {
  return lines(evlog("show", "--no-header", log, ...options).stdout);
}

export function assertValid(log: string): void {
  output("validate", log);
}

/** ghc-events stops without a word at what it cannot parse, so this compares its whole output. */
export function assertGhcEventsReads(log: string): void {
  const times = (text: string): string[] => text.match(/^\d+(?=: )/gm) ?? [];
  const outcome = run("ghc-events", ["show", log]);
  assert.equal(outcome.status, 0, outcome.stderr);
  assert.equal(times(outcome.stdout).join(), times(output("show", log)).join());
}

export function assertGhcEventsValidates(log: string, ...machines: readonly string[]): void {
  for (const machine of machines) {
    assert.match(run("ghc-events", ["validate", machine, log]).stdout, /^Valid/, machine);
  }
}
