// summary and info, against the runtime's own +RTS -s.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { cstr, event, logFile, message, NO_CAP, u32 } from "./support/builder.ts";
import {
  awkward,
  type Json,
  json,
  lines,
  logsIn,
  output,
  ROOT,
  recorded,
  sum,
  workloadLogs,
} from "./support/run.ts";

function numbers(report: string, pattern: RegExp): number[] {
  const groups = report.match(pattern)?.slice(1) ?? [];
  return groups.map((group) => Number(group.replaceAll(",", "")));
}

/** +RTS -s rounds to a number of decimals. */
function assertRoundsTo(ns: number, seconds: number | undefined, decimals: number): void {
  assert.ok(Math.abs(ns / 1e9 - (seconds ?? -1)) <= 0.5001 * 10 ** -decimals, `${ns} ${seconds}`);
}

function checkGeneration(report: string, generation: Json): void {
  const row = `Gen +${generation.generation} +(\\d+) colls, +(\\d+) par +\\S+ +(\\S+)s +(\\S+)s +(\\S+)s`;
  const [collections, parallel, elapsed, mean, longest] = numbers(report, new RegExp(row));
  assert.deepEqual([generation.collections, generation.parallel], [collections, parallel]);
  assertRoundsTo(generation.elapsed_ns, elapsed, 3);
  assertRoundsTo(generation.mean_pause_ns ?? 0, mean, 4);
  assertRoundsTo(generation.max_pause_ns, longest, 4);
}

for (const log of [...workloadLogs(), ...logsIn(join(ROOT, "tests/cases/recorded"))]) {
  test(`summary equals +RTS -s on ${basename(log)}`, () => {
    const report = readFileSync(log.replace(/\.eventlog.*/, ".rts-s.txt"), "utf8");
    const summary = json("summary", log);
    assert.deepEqual([summary.allocated_bytes], numbers(report, /(\S+) bytes allocated/));
    assert.deepEqual([summary.copied_bytes], numbers(report, /(\S+) bytes copied/));
    assert.deepEqual([summary.max_slop_bytes], numbers(report, /(\S+) bytes maximum slop/));
    assert.deepEqual(
      [summary.max_live_bytes, summary.live_samples],
      numbers(report, /(\S+) bytes maximum residency \((\d+)/),
    );
    assert.equal(summary.generations.length, 2);
    for (const generation of summary.generations) {
      checkGeneration(report, generation);
    }
    assert.deepEqual(
      summary.work_balance === null ? [] : [Number((100 * summary.work_balance).toFixed(2))],
      numbers(report, /work balance: (\S+)%/),
    );
    assert.deepEqual(
      Object.values(summary.sparks ?? {}),
      numbers(report, /SPARKS: (\d+) \((\d+) \w+, (\d+) \w+, (\d+) dud, (\d+) GC'd, (\d+)/),
    );
  });
}

test("plain `evlog FILE` is the summary, and fits on a screen", () => {
  const screen = output(recorded("pixels"));
  assert.equal(screen, output("summary", recorded("pixels")));
  assert.ok(lines(screen).length <= 36);
  assert.ok(lines(screen).every((line) => line.length <= 100));
});

test("what was not recorded is null, and never 0", () => {
  const log = logFile([message(1, 0, "only"), message(9, 0, "messages")]);
  const summary = json("summary", log);
  for (const key of ["allocated_bytes", "max_live_bytes", "generations", "sparks"]) {
    assert.equal(summary[key], null, key);
  }
  assert.equal(summary.time.idle_ns, null);
  assert.match(output(log), /not recorded \(needs \+RTS -lg/);
});

test("a forked child's duration is last minus first", () => {
  const times = lines(output("inc", awkward("forked-child"))).map((line) =>
    Number.parseInt(line, 10),
  );
  const duration = Math.max(...times) - Math.min(...times);
  assert.equal(json("summary", awkward("forked-child")).elapsed_ns, duration);
  assert.equal(json("info", awkward("forked-child")).duration_ns, duration);
});

test("info tells whose log it is, and accounts for its bytes", () => {
  const info = json("info", awkward("plain"));
  assert.deepEqual(
    [info.program, info.arguments[0], info.runtime, info.caps, info.pid],
    ["./life", "plain", "GHC-9.0.2 rts_thr_l", 2, 16792],
  );
  assert.equal(Math.floor(Date.parse(info.start_time) / 1000), 1799123985);
  assert.deepEqual(info.capsets[0], { capset: 0, type: "process", caps: "0-1" });
  assert.equal(info.classes.find((row: Json) => row.class === "sparks").recorded, false);
  assert.equal(sum(info.types.map((type: Json) => type.events)), info.events);
  const header = readFileSync(awkward("header-only")).length;
  const events = sum(info.types.map((type: Json) => type.size_bytes));
  assert.equal(header + 24 * info.blocks + events + 2, info.size_bytes);
});

test("the environment stays out of reports unless it is asked for", () => {
  const log = logFile([event(31, 1, NO_CAP, u32(0), cstr("TOKEN=secret"))]);
  for (const args of [["info"], ["info", "--json"], ["summary", "--json"]]) {
    assert.doesNotMatch(output(...args, log), /secret"|=secret/);
  }
  assert.deepEqual(json("info", "--include-env", log).environment, ["TOKEN=secret"]);
});
