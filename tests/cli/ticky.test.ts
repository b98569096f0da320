// ticky, with each layout of the definition event.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { cstr, type Event, event, logFile, NO_CAP, u16, u32, u64 } from "./support/builder.ts";
import { infoTable } from "./support/profiles.ts";
import { CORPUS, type Json, json, NEEDS_CORPUS, output, workload } from "./support/run.ts";

const DETAILS: string = '{"type":"entCntr","subTy":"fun","fvs_c":2,"fvs":"IL","args":"i."}';

const LAYOUTS: Record<string, { rest: Buffer[]; expected: unknown[] }> = {
  "with no info table": { rest: [cstr("i.", "go")], expected: ["i.", null, null] },
  "with JSON for its kinds": {
    rest: [cstr(DETAILS, "go"), u64(0x500)],
    expected: ["i.", "IL", "Main.hs:3:1"],
  },
  "with JSON of its own": {
    rest: [cstr("i.", "go"), u64(0x500), cstr(DETAILS)],
    expected: ["i.", "IL", "Main.hs:3:1"],
  },
};

function sample(time: number, counter: number, ...counts: readonly (number | bigint)[]): Event {
  return event(211, time, NO_CAP, u64(counter), ...counts.map(u64));
}

function counts(report: Json): unknown[] {
  return report.counters.map((row: Json) => [
    row.counter,
    row.entries,
    row.allocated_bytes,
    row.closure_bytes,
  ]);
}

for (const [layout, { rest, expected }] of Object.entries(LAYOUTS)) {
  test(`a definition ${layout}`, () => {
    const log = logFile([
      event(45, 1, NO_CAP, u16(0)),
      infoTable(0x500, "go_info", "8", "Int -> Int", "go", "Main", "Main.hs:3:1"),
      sample(10, 1, 4, 100, 8),
      sample(10, 0xab, 50, 100, 0),
      sample(20, 1, 6, 200, 8),
      event(49, 25, 0, u32(0), u64(700)),
      event(49, 25, 1, u32(0), u64(300)),
      event(210, 30, NO_CAP, u64(1), u16(2), ...rest),
    ]);
    const report = json("ticky", log);
    assert.deepEqual(counts(report), [
      ["go", 10, 300, 16],
      ["0xab", 50, 100, 0],
    ]);
    const [go] = report.counters;
    assert.deepEqual([go.arguments, go.free_variables, go.location], expected);
    assert.deepEqual([go.arity, go.allocated_share, go.allocated_per_entry_bytes], [2, 0.75, 30]);
    assert.deepEqual(
      [report.entries, report.allocated_bytes, report.heap_allocated_bytes],
      [60, 400, 1000],
    );
    assert.match(report.notes[0], /does not define 1 of the counters/);
    assert.deepEqual(counts(json("ticky", "--sort=entries", "--to=15ns", log)), [
      ["0xab", 50, 100, 0],
      ["go", 4, 100, 8],
    ]);
  });
}

test("what was not recorded is null, and sums do not wrap", () => {
  assert.equal(json("ticky", workload("gc")).counters, null);
  assert.match(output("ticky", workload("gc")), /not recorded \(needs -ticky, \+RTS -lT\)/);
  const unsampled = logFile([event(210, 30, NO_CAP, u64(1), u16(0), cstr("", "go"))]);
  assert.deepEqual(counts(json("ticky", unsampled)), [["go", null, null, null]]);
  const most = 2n ** 64n - 1n;
  const huge = logFile([sample(1, 1, most, 0, 0), sample(2, 1, 2, 0, 0)]);
  assert.match(output("ticky", "--csv", huge), new RegExp(`\n0x1,${most},`));
});

test("the corpus's ticky logs", NEEDS_CORPUS, () => {
  const counters = (name: string): Json[] =>
    json("ticky", join(CORPUS, `logs/ticky-${name}.eventlog`)).counters;
  assert.deepEqual(
    counters("9.1").map((row) => row.entries),
    [1, 1, 1],
  );
  assert.deepEqual(
    counters("json-9.5").map((row) => row.free_variables),
    ["", "", ""],
  );
  const [hottest] = counters("9.3");
  assert.ok(hottest.allocated_share > 0.99 && hottest.free_variables.length === 3);
  assert.deepEqual([hottest.entries, hottest.address], [2_086_534, "0x4067a0"]);
});
