// diagnose, compare and budgets, on programs with planted faults.
import assert from "node:assert/strict";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { logFile, message } from "./support/builder.ts";
import {
  awkward,
  evlog,
  type Json,
  json,
  output,
  ROOT,
  readTsv,
  recorded,
  workload,
} from "./support/run.ts";

function caseLog(name: string): string {
  const fresh = process.env.EVLOG_CASES;
  return fresh ? resolve(fresh, `${name}.eventlog`) : recorded(name);
}

function causes(...args: string[]): string[] {
  return json("diagnose", ...args).findings.map((finding: Json) => finding.cause);
}

for (const { name = "", cause } of readTsv(join(ROOT, "tests/cases/cases.tsv"))) {
  if (cause === "healthy") {
    test(`${name} has no finding`, () => {
      assert.deepEqual(causes(caseLog(name)), []);
      assert.match(output(caseLog(name)), /Findings: none/);
    });
    continue;
  }
  test(`${name} has ${cause} first, and its fix does not have it`, () => {
    const [first] = json("diagnose", caseLog(name)).findings;
    assert.equal(first?.cause, cause);
    assert.ok(first.cost_ns > 0 || first.cost_bytes > 0);
    assert.ok(first.from_ns < first.to_ns);
    assert.ok(output(caseLog(name)).includes(`(${cause})`));
    assert.ok(!causes(caseLog(`${name}.fixed`)).includes(cause ?? ""));
  });
}

test("the advice is what the fix did, and a fixed run has no finding at all", () => {
  for (const row of readTsv(join(ROOT, "tests/cases/cases.tsv"))) {
    if (row.cause === "healthy") {
      continue;
    }
    assert.deepEqual([row.name, causes(recorded(`${row.name}.fixed`))], [row.name, []]);
    if (row.fixed_rts_flags !== row.rts_flags) {
      const [first] = json("diagnose", recorded(row.name ?? "")).findings;
      assert.ok(row.fixed_rts_flags?.split(" ").includes(first.rts_flags), row.name);
    }
  }
});

test("a finding names its thread, and holds in its own range and not after it", () => {
  const [stall] = json("diagnose", recorded("integral")).findings;
  assert.match(stall.threads, /^thread \d+ "integrator"$/);
  const [{ from_ns, to_ns }] = json("diagnose", recorded("collatz")).findings;
  const range = ["--from", `${from_ns}ns`, "--to", `${to_ns}ns`];
  assert.deepEqual(causes(...range, recorded("collatz")), ["gc-sync-stall"]);
  assert.deepEqual(causes("--from", `${to_ns}ns`, recorded("collatz")), []);
});

test("heap-growth names the growing band and its source, and compare shows bands", () => {
  const evidence = (name: string) =>
    json("diagnose", join(ROOT, `tests/fixtures/profiles/${name}.eventlog.zst`)).findings[0]
      .evidence;
  assert.match(evidence("leak"), /What grows: main:Main.LeakedSession \(\+/);
  assert.match(evidence("leak-prof"), /What grows: \S*rememberSession.* at \S*Heap.hs:17/);
  assert.match(
    evidence("leak-census-at-exit"),
    /What grows: main:Main.LeakedSession \(\+908 KiB\)\./,
  );

  const { bands } = json("compare", workload("heap"), workload("heap"));
  const [leak] = json("heap", "--sort", "peak", workload("heap")).bands;
  const row = bands.find((band: Json) => band.band === leak.band);
  assert.deepEqual([row.old_peak_bytes, row.new_peak_bytes], [leak.peak_bytes, leak.peak_bytes]);
});

test("what a log keeps the rules from seeing is said", () => {
  const log = logFile([message(1, 0, "m")]);
  assert.match(output("diagnose", log), /Without scheduler events[\s\S]*Without GC statistics/);
  assert.equal(evlog("summary", "--fail-if", "finding_count>0", log).status, 1);
});

test("compare sets two runs side by side", () => {
  const [old, fixed] = [recorded("ledger"), recorded("ledger.fixed")];
  const comparison = json("compare", old, fixed);
  const elapsed = comparison.time.find((row: Json) => row.figure === "elapsed_ns");
  assert.deepEqual([elapsed.old, elapsed.new], [json(old).elapsed_ns, json(fixed).elapsed_ns]);
  assert.ok(Math.abs(elapsed.change - (elapsed.new / elapsed.old - 1)) < 1e-5);
  assert.equal(comparison.groups[0].group, "clerk-#");
  const statuses = (...logs: string[]) =>
    json("compare", ...logs).findings.map((row: Json) => `${row.cause} ${row.status}`);
  assert.deepEqual(statuses(old, fixed), ["lock-contention gone"]);
  assert.deepEqual(statuses(fixed, old), ["lock-contention new"]);
  assert.deepEqual(statuses(old, old), ["lock-contention remains"]);

  const spans = json("compare", awkward("plain"), workload("messages")).spans;
  const request = spans.find((row: Json) => row.name === "request");
  assert.deepEqual([request.old_count, request.new_count > 0], [null, true]);
});

test("budgets decide the exit code", () => {
  const log = recorded("catalogue");
  const { allocated_bytes: allocated } = json(log);
  const cases: [string, number][] = [
    ["max_pause_ns>10ms", 1],
    ["max_pause_ns > 1s", 0],
    [`allocated_bytes>${allocated}`, 0],
    [`allocated_bytes>=${allocated}`, 1],
    ["max_live_bytes>100MiB", 1],
    ["time.parallelism<0.5", 1],
    ["generations.1.collections>12", 0],
    ["finding_count>0", 1],
    ["work_balance<50%", 1],
    ["max_pause_ns>10", 2],
    ["allocated_bytes>+5%", 2],
    ["allocated_bytes>5%", 2],
    ["no_such_figure>1", 2],
    ["elapsed_ns", 2],
  ];
  for (const [budget, status] of cases) {
    assert.deepEqual([budget, evlog("summary", "--fail-if", budget, log).status], [budget, status]);
  }
  assert.match(evlog(log, "--fail-if", "max_pause_ns>10ms").stderr, /max_pause_ns is 535 ms/);
  assert.match(evlog(log, "--fail-if", "work_balance<50%").stderr, /not recorded/);
});

test("budgets on a change", () => {
  const logs = [recorded("catalogue"), recorded("catalogue.fixed")];
  const status = (budget: string) => evlog("compare", "--fail-if", budget, ...logs).status;
  assert.equal(status("allocated_bytes>+5%"), 1);
  assert.equal(status("allocated_bytes>+10%"), 0);
  assert.equal(status("elapsed_ns>-1s"), 0);
  assert.equal(status("elapsed_ns>-2s"), 1);
  assert.equal(status("pauses.all.max_ns>100ms"), 0);
});
