// What watch counts, however a log is cut into blocks and however late they come.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  create,
  type Event,
  event,
  label,
  logBytes,
  logFile,
  message,
  NO_CAP,
  STATUS,
  start,
  stop,
  u16,
  u32,
} from "./support/builder.ts";
import { allTotals, block, exactTotals, summaryOf, Watch } from "./support/live.ts";
import { nonsense } from "./support/nonsense.ts";
import { randomNumbers } from "./support/random.ts";
import {
  awkward,
  corpusLogs,
  EVLOG,
  type Json,
  json,
  lines,
  NEEDS_CORPUS,
  recorded,
  run,
  sum,
  unpacked,
  workload,
  workloadLogs,
} from "./support/run.ts";
import { readWire, type Wire } from "./support/wire.ts";

function endOf(bytes: Uint8Array, ...options: readonly string[]): Json {
  const { status, stdout, stderr } = run(
    EVLOG,
    ["watch", "--interval", "1h", ...options, "-"],
    bytes,
  );
  assert.ok(status === 0 || status === 3, stderr);
  return JSON.parse(lines(stdout).at(-1) ?? "");
}

function spanRows(report: Json): Json[] {
  const rows = (report.spans ?? []).filter((row: Json) => row.count > 0);
  return rows
    .map((row: Json) => [row.name, row.count, row.total_ns, row.p99_ns, row.max_ns])
    .sort();
}

test("a log that comes all at once gets the figures of summary and spans", () => {
  const awkwardLogs = [
    "killed.eventlog.zst",
    "restarted",
    "forked-child",
    "overwritten",
    "header-only",
  ];
  for (const log of [...workloadLogs(), recorded("collatz"), ...awkwardLogs.map(awkward)]) {
    const [end, summary] = [endOf(unpacked(log)), summaryOf(log)];
    assert.deepEqual(allTotals(end), allTotals(summary), log);
    assert.deepEqual(end.findings ?? [], summary.findings, log);
  }
  const spans = spanRows(json("spans", workload("messages")));
  assert.ok(spans.length > 3);
  assert.deepEqual(spanRows(endOf(unpacked(workload("messages")))), spans);
});

test("so do other people's logs, from GHC 7.6 on", NEEDS_CORPUS, () => {
  for (const log of corpusLogs()) {
    const end = endOf(unpacked(log));
    if (!end.notes?.some((note: string) => note.startsWith("Before GHC 7.6"))) {
      assert.deepEqual(allTotals(end), allTotals(summaryOf(log)), log);
    }
  }
});

/** The same events in blocks of random sizes, which the caps flush in a random order. */
function reblocked(
  wire: Wire,
  below: (limit: number) => number,
): { bytes: Buffer; count: number }[] {
  const queues = [...Map.groupBy(wire.events, ({ cap }) => cap)];
  const blocks = [];
  while (queues.length > 0) {
    const index = below(queues.length);
    const [cap, queue] = queues[index] as [number, Event[]];
    const events = queue.splice(0, 1 + below(wire.events.length / 6));
    blocks.push({ bytes: block(cap, events, wire.sizes), count: events.length });
    if (queue.length === 0) {
      queues.splice(index, 1);
    }
  }
  return blocks;
}

for (const [seed, name] of [
  "messages",
  "threads",
  "gc",
  "sparks",
  "nonmoving",
  "messages",
].entries()) {
  test(`totals do not depend on when the caps flush (${name}, seed ${seed})`, async (t) => {
    const wire = readWire(workload(name));
    const [hasty, patient] = [new Watch(t, "-", "--wait", "0s"), new Watch(t, "-", "--wait", "1h")];
    let sent = 0;
    for (const { bytes, count } of [
      { bytes: wire.header, count: 0 },
      ...reblocked(wire, randomNumbers(seed)),
    ]) {
      sent += count;
      patient.child.stdin.write(bytes);
      await hasty.feed(bytes, sent);
    }
    const [end, summary] = [await hasty.finish(), summaryOf(workload(name))];
    assert.deepEqual(exactTotals(end), exactTotals(summary));
    assert.deepEqual(exactTotals(await patient.finish()), exactTotals(summary));
    assert.equal(end.events, wire.events.length);
    assert.ok(end.late_events > 0);
    assert.match(hasty.stderr, /came too late/);
    assert.match(end.notes.join(), /flushed too late/);
    assert.ok(end.time.gc_wait_ns <= summary.time.gc_wait_ns);

    // Each span is either measured rightly, or counted as left out.
    const truth: Json[] = json("spans", workload(name)).spans ?? [];
    for (const span of end.spans) {
      const real = truth.find((row) => row.name === span.name);
      assert.ok(
        span.count <= real.count && span.total_ns <= real.total_ns && span.max_ns <= real.max_ns,
      );
    }
    const counted = (rows: Json[]): number => sum(rows.map((row) => row.count));
    const surplus = counted(end.spans) + end.unmeasured_spans - counted(truth);
    assert.ok(surplus >= 0 && surplus <= sum(truth.map((row) => row.unfinished)), `${surplus}`);
  });
}

test("on seeded nonsense, every event is counted and every cap's time adds up", async (t) => {
  for (let seed = 1; seed <= 4; seed++) {
    const below = randomNumbers(seed);
    const events = nonsense(seed, 1500).map((each) =>
      below(9) === 0 ? { ...each, time: below(10 ** 9) } : each,
    );
    const bytes = logBytes(events);
    const watch = new Watch(t, "-", "--wait", "0s", "--prometheus", "0");
    await watch.feed(bytes.subarray(0, bytes.length / 2), 500);
    const end = await watch.finish(bytes.subarray(bytes.length / 2));
    assert.equal(end.events, events.length);
    for (const cap of end.cap_times) {
      assert.equal(
        cap.running_ns + cap.collecting_ns + cap.gc_wait_ns + cap.idle_ns,
        end.elapsed_ns,
      );
    }
  }
});

/** A header that declares what the tests below use. */
const { header, sizes } = readWire(
  logFile([
    create(1, 0, 1),
    start(1, 0, 1),
    stop(1, 0, 1, 3),
    label(1, 0, 1, ""),
    message(1, 0, ""),
    event(4, 1, 0, u32(1), u16(1)),
    event(45, 1, NO_CAP, u16(0)),
  ]),
);

function flush(cap: number, ...events: readonly Event[]): Buffer {
  return block(cap, events, sizes);
}

const TWO_CAPS: Buffer = flush(NO_CAP, event(45, 1, NO_CAP, u16(0)), event(45, 2, NO_CAP, u16(1)));
const WORK: Buffer = flush(
  0,
  start(100, 0, 1),
  label(101, 0, 1, "worker"),
  message(200, 0, "START a"),
  message(700, 0, "STOP a"),
  stop(900, 0, 1, STATUS.mvar),
  start(1000, 0, 2),
);

test("a quiet cap holds up spans only until the limit, and cap use not at all", async (t) => {
  const [patient, limited] = [
    new Watch(t, "-", "--wait", "1h"),
    new Watch(t, "-", "--wait", "200ms"),
  ];
  const bytes = Buffer.concat([header, TWO_CAPS, WORK]);
  const line = await patient.feed(bytes, 8);
  assert.deepEqual([line.cap_times[0].running_ns, line.spans, line.threads], [800, [], null]);
  await limited.feed(bytes, 8);
  await limited.until(() => limited.latest.spans[0]?.total_ns === 500);
  assert.deepEqual(
    [limited.latest.threads[0].label, limited.latest.threads[0].running_ns],
    ["worker", 800],
  );

  // A periodic flush says that the cap had nothing to say.
  patient.child.stdin.write(
    Buffer.concat([
      block(1, [], sizes, 2000),
      block(0, [], sizes, 2000),
      flush(NO_CAP, message(2001, NO_CAP, "tick")),
    ]),
  );
  await patient.until(() => patient.latest.spans[0]?.total_ns === 500);
  await Promise.all([patient.finish(), limited.finish()]);
});

test("a span whose thread visited a quiet cap is not mistaken for a longer one", async (t) => {
  const watch = new Watch(t, "-", "--wait", "0s");
  const away = [
    start(100, 0, 1),
    message(200, 0, "START a"),
    stop(300, 0, 1, 3),
    event(4, 301, 0, u32(1), u16(1)),
  ];
  const back = [start(800, 0, 1), message(900, 0, "STOP a"), stop(1000, 0, 1, 3)];
  await watch.feed(Buffer.concat([header, flush(0, ...away, ...back)]), 7);
  const visit = [
    start(400, 1, 1),
    message(450, 1, "STOP a"),
    message(500, 1, "START b"),
    message(520, 1, "STOP b"),
    message(600, 1, "START a"),
    stop(700, 1, 1, 3),
  ];
  await watch.feed(flush(1, ...visit), 13);
  const end = await watch.finish();
  assert.deepEqual(spanRows(end), [["b", 1, 20, 20, 20]]);
  assert.deepEqual([end.late_events, end.unmeasured_spans, end.time.running_ns], [6, 2, 700]);
});

test("a log that is larger than --hold passes through it whole", () => {
  const many = Array.from({ length: 150_000 }, (_, i) =>
    message(i + 1, i % 2, `${i % 4 < 2 ? "START" : "STOP"} s${i >> 2}-${i % 2}`),
  );
  const end = endOf(logBytes(many), "--hold", "4MiB", "--max-labels", "3");
  assert.deepEqual([end.events, end.late_events], [many.length, 0]);
  assert.deepEqual(end.spans.map((row: Json) => row.name)[0], "(other)");
  assert.equal(
    sum(end.spans.map((row: Json) => row.count)) + end.unmeasured_spans,
    many.length / 2,
  );
  assert.equal(end.spans.length, 4);
});

test("findings come while the run goes on, and name their period", async (t) => {
  const watch = new Watch(t, "-", "--wait", "0s");
  const leaked = Array.from({ length: 1200 }, (_, i) => {
    const [time, thread] = [(i + 1) * 1e6, i + 2];
    return [
      create(time, 0, thread),
      start(time + 1, 0, thread),
      stop(time + 2, 0, thread, STATUS.mvar),
    ];
  }).flat();
  await watch.feed(Buffer.concat([header, flush(0, ...leaked)]), leaked.length);
  await watch.until(() => watch.latest.findings?.[0]?.cause === "thread-leak");
  assert.equal(watch.latest.findings_period.from_ns, 1e6);
  assert.equal(watch.latest.recent_threads.alive, 1200);
  await watch.finish();
});
