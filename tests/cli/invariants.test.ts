// What must add up on every log, and every analysis on every log.
import assert from "node:assert/strict";
import { basename } from "node:path";
import { test } from "node:test";
import { fileWith, logBytes } from "./support/builder.ts";
import { nonsense } from "./support/nonsense.ts";
import {
  awkward,
  corpusLogs,
  evlog,
  type Json,
  json,
  NEEDS_CORPUS,
  recorded,
  sum,
  workloadLogs,
} from "./support/run.ts";

const CAP_STATES: readonly string[] = ["running_ns", "collecting_ns", "gc_wait_ns", "idle_ns"];
const SPAN_PARTS: readonly string[] = ["running_ns", "gc_ns", "blocked_ns", "runnable_ns"];

function stateSum(row: Json): number {
  const states = Object.keys(row).filter((key) =>
    /^(running|runnable|gc|foreign|blocked_.*)_ns$/.test(key),
  );
  return sum(states.map((key) => row[key] ?? 0));
}

function checkTotals(log: string): void {
  const summary = json("summary", log);
  if (summary.time.idle_ns !== null) {
    assert.equal(
      sum(CAP_STATES.map((key) => summary.time[key])),
      summary.caps * summary.elapsed_ns,
    );
    for (const key of CAP_STATES) {
      assert.equal(sum(summary.activity.map((row: Json) => row[key])), summary.time[key]);
    }
  }
  const { threads, groups } = json("threads", "--top", "all", log);
  for (const thread of threads ?? []) {
    assert.equal(stateSum(thread), thread.to_ns - thread.from_ns);
    assert.equal(thread.lifetime_ns, thread.to_ns - thread.from_ns);
  }
  if (threads !== null) {
    assert.equal(sum(groups.map((group: Json) => group.running_ns)), summary.time.running_ns);
    assert.equal(sum(groups.map((group: Json) => group.threads)), threads.length);
  }
  for (const span of json("spans", log).spans ?? []) {
    if (span.running_ns !== null) {
      assert.equal(sum(SPAN_PARTS.map((key) => span[key] ?? 0)), span.total_ns);
    }
  }
}

/** The figures that a range has its own share of. */
function additiveFigures(log: string, range: readonly string[]): number[] {
  const of = (command: string) => json(command, ...range, log);
  const total = (rows: Json[] | null, key: string) => sum((rows ?? []).map((row) => row[key] ?? 0));
  const [summary, gc, sparks] = [of("summary"), of("gc"), of("sparks")];
  const { spans } = json("spans", "--top", "all", ...range, log);
  const { groups } = json("threads", ...range, log);
  return [
    ...["elapsed_ns", "allocated_bytes", "copied_bytes", "collections"].map((key) => summary[key]),
    ...CAP_STATES.map((key) => summary.time[key]),
    summary.sparks?.total,
    total(gc.pauses, "total_ns"),
    total(sparks.durations, "total_ns"),
    ...["count", "total_ns", ...SPAN_PARTS].map((key) => total(spans, key)),
    ...["lifetime_ns", "running_ns", "gc_ns", "migrations"].map((key) => total(groups, key)),
  ].map((figure) => figure ?? 0);
}

function checkRanges(log: string): void {
  const { from_ns, elapsed_ns } = json("summary", log);
  const [a, b] = [0.31, 0.77].map((share) => `${from_ns + Math.round(share * elapsed_ns)}ns`);
  const ranges = [
    ["--to", a],
    ["--from", a, "--to", b],
    ["--from", b],
  ] as string[][];
  const parts = ranges.map((range) => additiveFigures(log, range));
  const whole = additiveFigures(log, []);
  assert.deepEqual(
    whole.map((_, i) => sum(parts.map((part) => part[i] ?? 0))),
    whole,
  );
}

function checkTexts(log: string): void {
  for (const command of ["summary", "diagnose", "gc", "threads", "sparks", "spans"]) {
    for (const format of [[], ["--csv"]]) {
      const outcome = evlog(command, ...format, log);
      assert.equal(outcome.status, 0, outcome.stderr);
      assert.notEqual(outcome.stdout, "");
      assert.doesNotMatch(outcome.stdout, /\bnan\b|\binf\b|\(null\)/);
    }
  }
}

const ODD_LOGS: readonly string[] = [
  ...["killed.eventlog.zst", "cut-mid-event", "restarted", "two-streams", "forked-child"].map(
    awkward,
  ),
  recorded("render"),
];

for (const log of [...workloadLogs(), ...ODD_LOGS]) {
  test(`the figures of ${basename(log)} add up`, () => {
    checkTotals(log);
    checkRanges(log);
    checkTexts(log);
  });
}

test("the figures of every corpus log add up", NEEDS_CORPUS, async (context) => {
  for (const log of corpusLogs()) {
    await context.test(basename(log), () => {
      checkTotals(log);
      checkRanges(log);
      checkTexts(log);
    });
  }
});

test("the figures add up whatever the events say", () => {
  for (let seed = 0; seed < Number(process.env.EVLOG_SEEDS ?? 8); seed++) {
    const bytes = logBytes(nonsense(seed, 3000));
    const log = fileWith(seed % 2 === 0 ? bytes : bytes.subarray(0, -2), `seed-${seed}.eventlog`);
    checkTotals(log);
    checkTexts(log);
    assert.equal(evlog("compare", "--from", "1ms", log, log).status, 0);
    assert.equal(evlog("threads", "--thread", "w-1", log).status, 0);
    assert.equal(evlog("show", "threads", "--labels", log).status, 0);
    assert.equal(evlog("validate", log).status, 1);
  }
});

test("a log with no events gives no figures", () => {
  checkTexts(awkward("header-only"));
  assert.equal(json("summary", awkward("header-only")).elapsed_ns, null);
});
