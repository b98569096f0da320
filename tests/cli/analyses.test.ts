// gc, threads, sparks and spans: on logs small enough to work out by hand, and against `show`.
import assert from "node:assert/strict";
import { basename } from "node:path";
import { test } from "node:test";
import {
  collection,
  create,
  type Event,
  event,
  label,
  logFile,
  message,
  NO_CAP,
  STATUS,
  start,
  stop,
  text,
  u16,
  u32,
  u64,
  wake,
} from "./support/builder.ts";
import { randomNumbers } from "./support/random.ts";
import {
  corpusLogs,
  type Json,
  json,
  lines,
  NEEDS_CORPUS,
  output,
  recorded,
  sum,
  unpacked,
  workload,
} from "./support/run.ts";

function pick(row: Json, ...keys: string[]): unknown[] {
  return keys.map((key) => row[key]);
}

function shown(type: string, log: string): string[] {
  return lines(output("show", "--no-header", "--type", type, log));
}

// Thread 1 fills the nursery, and waits 300 ns for thread 2 to stop. Then 1 wakes 2, which blocks.
const story: string = logFile([
  create(100, 0, 1),
  create(100, 1, 2),
  label(100, 1, 2, "job-17"),
  start(100, 0, 1),
  start(150, 1, 2),
  message(180, 0, "START outer"),
  stop(200, 0, 1, STATUS.heapOverflow),
  ...collection(0, 200, 500, 600),
  stop(490, 1, 2, STATUS.mvar),
  start(610, 0, 1),
  wake(700, 0, 2, 1),
  wake(710, 1, 2),
  start(740, 1, 2),
  stop(800, 1, 2, STATUS.blackHole, 1),
  stop(900, 0, 1, STATUS.foreign),
  start(1000, 0, 1),
  message(1050, 0, "STOP outer"),
  stop(1100, 0, 1, STATUS.finished),
]);

test("the wait for a collection is accounted for", () => {
  const keys = ["running_ns", "collecting_ns", "gc_wait_ns", "idle_ns"];
  const caps = json("summary", story).cap_times.map((row: Json) => pick(row, ...keys));
  assert.deepEqual(caps, [
    [490, 100, 300, 110],
    [400, 0, 110, 490],
  ]);
  const [pause] = json("gc", story).longest;
  assert.deepEqual(
    pick(pause, "time_ns", "pause_ns", "wait_ns", "last_thread", "last_thread_label"),
    [200, 400, 300, 2, "job-17"],
  );
});

test("a helper that starts before the first request leads no collection", () => {
  const caps = [0, 1].map((cap) => event(45, 1, NO_CAP, u16(cap)));
  const helper = [event(9, 10, 1), event(10, 40, 1)];
  assert.equal(
    json("summary", logFile([...caps, ...helper, ...collection(0, 11, 20, 30)])).collections,
    1,
  );
});

test("a thread's states, latencies, wakers and owners", () => {
  const { threads, groups, latency, wakeups, black_holes } = json("threads", story);
  const keys = ["running_ns", "runnable_ns", "gc_ns", "foreign_ns", "blocked_mvar_ns"];
  assert.deepEqual(pick(threads[0], "thread", ...keys), [1, 490, 10, 400, 100, 0]);
  assert.deepEqual(pick(threads[1], "thread", ...keys), [2, 400, 90, 0, 0, 210]);
  assert.deepEqual(pick(threads[1], "blocked_black_hole_ns", "finished"), [300, false]);
  assert.equal(groups[1].group, "job-#");
  assert.deepEqual(pick(latency[1], "count", "p50_ns", "max_ns"), [2, 40, 50]);
  assert.deepEqual(pick(wakeups[0], "waker", "woken", "count"), ["thread 1", "job-#", 1]);
  assert.deepEqual(pick(black_holes[0], "owner", "blocked_ns"), ["thread 1", 300]);

  const { life } = json("threads", "--thread", "job-#", story);
  assert.deepEqual(
    life.map((step: Json) => step.duration_ns),
    [50, 340, 210, 40, 60, 300],
  );
  assert.equal(life[2].detail, "woken by thread 1");
});

test("a span is split by what its thread did", () => {
  const { spans, slowest } = json("spans", story);
  const keys = ["total_ns", "running_ns", "gc_ns", "blocked_ns", "runnable_ns"];
  assert.deepEqual(pick(spans[0], ...keys), [870, 360, 400, 100, 10]);
  assert.equal(slowest[0].reason, "stopped for GC");
});

test("the slowest spans are those of a full sort, when most names have only one", () => {
  const below = randomNumbers(8);
  const made = Array.from({ length: 300 }, (_, i) => ({
    name: `n${below(250)}`,
    length: 1 + i + 300 * below(30),
  }));
  const log = logFile(
    made.flatMap(({ name, length }, i) => [
      message(10_000 * i, 0, `START ${name}`),
      message(10_000 * i + length, 0, `STOP ${name}`),
    ]),
  );
  const byName = Map.groupBy(
    made.toSorted((a, b) => b.length - a.length),
    (span) => span.name,
  );
  const expected = [...byName.values()]
    .flatMap((spans) => spans.slice(0, 3).map((span) => span.length))
    .sort((a, b) => b - a);
  for (const top of [1, 5, 40]) {
    const { slowest } = json("spans", `--top=${top}`, log);
    const lengths = slowest.map((row: Json) => row.duration_ns);
    assert.deepEqual(lengths, expected.slice(0, top));
    const text = output("spans", `--top=${top}`, log);
    assert.match(text, new RegExp(`and ${expected.length - top} more`));
  }
});

function spanTotals(events: readonly Event[], ...options: string[]): Record<string, unknown[]> {
  const { spans } = json("spans", ...options, logFile(events));
  return Object.fromEntries(
    spans.map((row: Json) => [row.name, pick(row, "count", "total_ns", "unfinished")]),
  );
}

test("START and STOP pair by subscript, by thread, and across threads", () => {
  const on = (cap: number, steps: [number, string][]) =>
    steps.map(([time, words]) => message(time, cap, words));
  const events = [
    start(1, 0, 1),
    start(1, 1, 2),
    ...on(0, [
      [10, "START 1 a"],
      [20, "START 2 a"],
      [30, "STOP 1 a"],
      [70, "STOP 2 a"],
    ]),
    ...on(0, [
      [100, "START b"],
      [200, "STOP b"],
    ]),
    ...on(1, [
      [110, "START b"],
      [120, "STOP 0 b"],
    ]),
    ...on(0, [
      [300, "START nested"],
      [310, "START nested"],
      [320, "STOP nested"],
      [330, "STOP nested"],
    ]),
    ...on(0, [
      [400, "START handed over"],
      [405, "START open"],
      [406, "STOP stray"],
    ]),
    stop(410, 0, 1, STATUS.finished),
    ...on(1, [[450, "STOP handed over"]]),
  ];
  assert.deepEqual(spanTotals(events), {
    a: [2, 70, 0],
    b: [2, 110, 0],
    nested: [1, 30, 0],
    "handed over": [1, 50, 0],
    open: [0, 0, 1],
  });
  assert.match(output("spans", logFile(events)), /1 message\(s\) ended a span that had not begun/);
  const threadless = events.filter(({ id }) => id === 19);
  assert.deepEqual(spanTotals(threadless).b, [2, 110, 0]);
  const custom = on(0, [
    [1, "> x"],
    [5, "< x"],
  ]);
  assert.deepEqual(spanTotals(custom, "--start", "> ", "--stop", "< "), { x: [1, 4, 0] });
});

test("OpenTelemetry spans, in text and in binary", () => {
  const serial = Buffer.from([9, 1, 0, 0, 0, 0, 0, 0]);
  const events = [
    message(10, 0, "ot2 begin span 7 two words"),
    message(15, 0, "ot2 set tag 7 key value"),
    event(181, 20, 0, text("OT\x03\x01"), serial, text("binary")),
    message(30, 1, "ot2 end span 7"),
    event(181, 50, 0, text("OT\x03\x02"), serial),
    message(60, 1, "ot2 end span 8"),
    message(61, 0, "ot2 begin span 8 reversed"),
  ];
  assert.deepEqual(spanTotals(events), {
    "two words": [1, 20, 0],
    binary: [1, 30, 0],
    reversed: [1, 0, 0],
  });
});

test("span totals and percentiles equal a count made from show", () => {
  const open = new Map<string, number>();
  const lengths = new Map<string, number[]>();
  for (const line of shown("user_msg", workload("messages"))) {
    const [, time, word, key = "", name = ""] =
      line.match(/^(\d+): cap \d+: (START|STOP) (\d+ (.*))$/) ?? [];
    if (word === "START") {
      open.set(key, Number(time));
    } else if (word === "STOP") {
      lengths.getOrInsert(name, []).push(Number(time) - (open.get(key) ?? Number.NaN));
    }
  }
  assert.equal(lengths.size, 4);
  const { spans } = json("spans", workload("messages"));
  for (const [name, values] of lengths) {
    const row = spans.find((span: Json) => span.name === name);
    const sorted = values.toSorted((a, b) => a - b);
    assert.deepEqual(pick(row, "count", "total_ns", "max_ns"), [
      values.length,
      sum(values),
      sorted.at(-1),
    ]);
    for (const percent of [50, 90, 99]) {
      const exact = sorted[Math.ceil((sorted.length * percent) / 100) - 1] ?? 0;
      assert.ok(Math.abs(row[`p${percent}_ns`] / exact - 1) <= 0.004);
    }
  }
});

test("the language server's spans equal a count made from show", NEEDS_CORPUS, () => {
  const logs = corpusLogs().filter((log) => basename(log).startsWith("hls"));
  assert.equal(logs.length, 3);
  for (const log of logs) {
    // show hides the serials, so take each message's time from it and its bytes from the file.
    const expected = serialSpans(log);
    const { spans } = json("spans", "--top", "all", log);
    const actual = spans.filter((row: Json) => row.count > 0);
    assert.ok(actual.length > 3);
    assert.deepEqual(
      new Map(actual.map((row: Json) => [row.name, [row.count, row.total_ns]])),
      expected,
    );
  }
});

function serialSpans(log: string): Map<string, number[]> {
  const bytes = unpacked(log);
  const begun = new Map<bigint, { name: string; time: number }>();
  const totals = new Map<string, number[]>();
  const read = new Map<number, number>();
  for (const line of shown("user_binary_msg", log)) {
    const time = Number.parseInt(line, 10);
    const head = Buffer.concat([u16(181), u64(time)]);
    const at = bytes.indexOf(head, read.get(time) ?? 0) + head.length;
    read.set(time, at);
    const payload = bytes.subarray(at + 2, at + 2 + bytes.readUInt16BE(at));
    const serial = payload.readBigUInt64LE(4);
    const span = begun.get(serial);
    if (payload[3] === 1) {
      begun.set(serial, { name: payload.subarray(12).toString(), time });
    } else if (payload[3] === 2 && span) {
      const [count = 0, total = 0] = totals.get(span.name) ?? [];
      totals.set(span.name, [count + 1, total + time - span.time]);
      begun.delete(serial);
    }
  }
  return totals;
}

test("the utilisation curve equals a search over all windows", () => {
  const { longest, utilisation } = json("gc", "--top", "all", recorded("collatz"));
  const pauses: [number, number][] = longest.map((p: Json) => [p.time_ns, p.time_ns + p.pause_ns]);
  assert.ok(utilisation.length >= 8);
  for (const { window_ns: window, utilisation: left } of utilisation) {
    const pausedFrom = (from: number) =>
      sum(pauses.map(([a, b]) => Math.max(0, Math.min(b, from + window) - Math.max(a, from))));
    const worst = Math.max(...pauses.flatMap(([a, b]) => [pausedFrom(a), pausedFrom(b - window)]));
    assert.ok(Math.abs(left - (1 - worst / window)) < 1e-5);
  }
});

test("the non-moving collector's phases and census equal its events", () => {
  const log = workload("nonmoving");
  const { nonmoving_phases: phases, nonmoving_census: census } = json("gc", log);
  const marks = shown("conc_mark_end", log).map((line) => Number(line.match(/marked (\d+)/)?.[1]));
  assert.deepEqual(pick(phases[0], "count", "marked_objects"), [marks.length, sum(marks)]);
  assert.equal(phases[1].count, shown("conc_sync_end", log).length / 2);
  const last = shown("nonmoving_heap_census", log).findLast((line) => line.includes("census 64:"));
  const row = census.find((size: Json) => size.block_bytes === 64);
  assert.match(last ?? "", new RegExp(` ${row.live_blocks} live blocks`));
});

test("migrations and wake-ups are those of the log", () => {
  const { latency, groups } = json("threads", workload("threads"));
  const migrations = shown("migrate_thread", workload("threads")).length;
  assert.equal(sum(latency.map((row: Json) => row.migrations)), migrations);
  const requests = shown("thread_label", workload("threads")).filter((line) =>
    line.includes('"request-'),
  );
  assert.equal(groups.find((row: Json) => row.group === "request-#").threads, requests.length);
});

test("sparks' fates equal their events, and the histogram equals sparks-csv", () => {
  const log = workload("sparks");
  const { sparks, cap_sparks, durations } = json("sparks", log);
  assert.equal(sparks.overflowed, shown("spark_overflow", log).length);
  assert.equal(sum(cap_sparks.map((row: Json) => row.converted)), shown("38,39", log).length);
  const rows = lines(output("sparks-csv", log))
    .slice(1)
    .map((line) => Number(line.split(",")[3]));
  assert.equal(rows.length, sparks.converted);
  for (const bucket of durations) {
    const inside = rows.filter((ns) => ns >= bucket.from_ns && ns < bucket.to_ns);
    assert.deepEqual(pick(bucket, "count", "total_ns"), [inside.length, sum(inside)]);
  }
});

test("a spark's idle time is when its thread was stopped", () => {
  const log = logFile([
    create(1, 0, 9),
    event(15, 2, 0, u32(9)),
    start(3, 0, 9),
    event(39, 10, 0, u16(1)),
    stop(20, 0, 9, STATUS.yielding),
    start(50, 0, 9),
    event(38, 55, 0),
    stop(70, 0, 9, STATUS.finished),
  ]);
  assert.equal(
    output("sparks-csv", log),
    "started,finished,idle,duration\n10,55,30,15\n55,70,0,15\n",
  );
});

test("a label stays text in CSV and on the page", () => {
  const log = logFile([create(1, 0, 1), label(2, 0, 1, '=cmd|"x"\x1b[2J'), start(3, 0, 1)]);
  assert.match(output("threads", "--csv", log), /\n1,"'=cmd\|""x""\\x1b\[2J",/);
  assert.ok(!output("threads", log).includes("\x1b"));
});
