// evlog merge.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  create,
  cstr,
  type Event,
  event,
  fileWith,
  logFile,
  message,
  NO_CAP,
  STATUS,
  start,
  stop,
  text,
  u8,
  u16,
  u32,
  u64,
} from "./support/builder.ts";
import {
  assertGhcEventsReads,
  assertGhcEventsValidates,
  assertValid,
  merged,
  shown,
} from "./support/editing.ts";
import {
  assertSameText,
  awkward,
  corpusLogs,
  evlog,
  type Json,
  json,
  NEEDS_CORPUS,
  output,
  scratch,
  workload,
  workloadLogs,
} from "./support/run.ts";
import { readWire } from "./support/wire.ts";

const PROCESS: Event = event(25, 1, NO_CAP, u32(0), u16(2));

/** What is left of each event without its numbers, which a merge may change. */
function shapes(...logs: readonly string[]): string {
  return logs
    .flatMap((log) => shown(log))
    .filter((line) => !/^\d+: (created capset|assigned cap)/.test(line))
    .map((line) =>
      line.replace(/, \d+ bytes balanced par copied/, "").replace(/\b(0x)?[0-9a-f]+\b/g, "#"),
    )
    .sort()
    .join("\n");
}

test("overlapping runs are valid together, and ghc-events reads them all", () => {
  const logs = [awkward("plain"), workload("sparks"), awkward("plain.eventlog.zst")];
  const log = merged("--no-align", ...logs);
  assertValid(log);
  assertGhcEventsReads(log);
  assertGhcEventsValidates(log, "threadpool", "threadrun", "taskpool", "tasks");
  assertSameText(shapes(log), shapes(...logs));
  const global = readWire(log).events.filter(({ cap }) => cap === NO_CAP);
  assert.ok(global.every(({ time }, i) => time >= (global[i - 1]?.time ?? 0)));
});

test("all the workloads, profiles among them, make one log with every event", () => {
  const log = merged(...workloadLogs());
  assertValid(log);
  const events = workloadLogs().reduce((sum, input) => sum + json("info", input).events, 0);
  assert.equal(json("info", log).events, events);
});

test("logs of every version make one log with every event", NEEDS_CORPUS, () => {
  const logs = corpusLogs().filter((log) => !/\.zst$|-cut\./.test(log));
  const log = merged("--no-align", ...logs);
  assertValid(log);
  assertSameText(shapes(log), shapes(...logs));
});

test("the analyses keep the processes apart, even one that has lost its capsets", () => {
  const logs = [workload("gc"), awkward("killed.eventlog.zst"), awkward("plain")];
  const figures = (heap: Json): number[] => [heap.collections, heap.copied_bytes];
  const { processes } = json("summary", merged("--no-align", ...logs));
  assert.deepEqual(
    processes.sort((a: Json, b: Json) => a.capset - b.capset).map(figures),
    logs.map((log) => figures(json("summary", log))),
  );
});

test("logs that lack events are still valid when they are merged", () => {
  for (const name of ["restarted", "overwritten", "two-streams", "killed.eventlog.zst"]) {
    assertValid(merged(awkward("plain"), awkward(name)));
  }
});

test("every kind of id is renumbered, and nothing else", () => {
  const events = (shift: (id: number, most: number) => number, high: bigint): Event[] => {
    const [cap, thread, capset, cc] = [shift(1, 1), shift(2, 2), shift(0, 1), shift(5, 1)];
    const address = 0x4000n + (high << 48n);
    return [
      event(25, 1, NO_CAP, u32(capset), u16(2)),
      stop(2, cap, shift(1, 2), STATUS.blackHole, thread),
      stop(3, cap, thread, 2, 2),
      stop(4, cap, thread, 77, 0),
      event(50, 5, cap, u32(capset), u64(1)),
      event(55, 6, NO_CAP, u64(address), u16(cap), u64(9n + (high << 32n))),
      event(167, 7, NO_CAP, u32(cap), u64(1), u8(2), u32(cc), u32(cc)),
      event(164, 8, NO_CAP, u8(0), u64(1), cstr(`0x${address.toString(16)}`), text("extra")),
      event(210, 9, NO_CAP, u64(address), u16(1), cstr("k", "n"), u64(address), cstr("{}")),
      event(42, 10, NO_CAP, text("name"), u32(shift(3, 1))),
      event(64, 11, cap, u32(thread), u32(shift(1, 1))),
      event(30, 12, NO_CAP, u32(capset), cstr("a", "b")),
      event(250, 13, cap, u32(1)),
    ];
  };
  const first = events((id) => id, 0n);
  const second = events((id, span) => id + span, 1n);
  const byTime = (list: readonly Event[]): string[] =>
    list
      .map(({ id, time, cap, payload }) => `${time} ${id} ${cap} ${payload.toString("hex")}`)
      .sort();
  const log = merged("--no-align", logFile(first), logFile(first));
  assert.deepEqual(byTime(readWire(log).events), byTime([...first, ...second]));
});

test("events of equal time keep their order, across caps too", () => {
  const log = logFile([
    PROCESS,
    create(5, 1, 1),
    start(5, 1, 1),
    stop(5, 1, 1, STATUS.yielding),
    start(5, 0, 1),
  ]);
  assert.deepEqual(shown(merged("--no-align", log, log), "--cap", "0,1"), shown(log).slice(1));
});

test("clocks are aligned by wall-clock time, sample times included", () => {
  const clock = (time: number, nanoseconds: number): Event =>
    event(43, time, NO_CAP, u32(1), u64(50), u32(nanoseconds));
  const late = logFile([clock(10, 1010), event(166, 20, NO_CAP, u64(1), u64(15))]);
  const early = logFile([clock(30, 330), message(40, 0, "early")]);
  const picked = ["--type", "user_msg,heap_profile"];
  assert.deepEqual(shown(merged(late, early), ...picked), [
    "40: cap 0: early",
    "720: start heap prof sample 1 at time 715",
  ]);
  assert.match(shown(merged("--no-align", late, early), ...picked)[0] ?? "", /^20: .* time 15$/);
  const outcome = evlog("merge", scratch("out"), early, awkward("forked-child"));
  assert.match(outcome.stderr, /forked-child.eventlog has no wall-clock time/);
});

test("old layouts and codes are converted to the one that the header declares", () => {
  const census = (size: Buffer): Event => event(207, 3, NO_CAP, size, u32(1), u32(2), u32(3));
  const ghc70 = logFile([PROCESS, event(2, 2, 0, u32(1), u16(4)), census(u8(5))]);
  const ghc782 = logFile([PROCESS, stop(2, 0, 1, 8)], { 58: 0xffff });
  const today = logFile([PROCESS, census(u16(48))]);
  const log = merged("--no-align", ghc70, ghc782, today);
  assertSameText(shapes(log), shapes(ghc70, ghc782, today));
  assert.deepEqual(
    shown(log)
      .join("\n")
      .match(/census \d+/g),
    ["census 32", "census 48"],
  );
  const outcome = evlog("merge", scratch("out"), ghc70, ghc782);
  assert.match(outcome.stderr, /its stop_thread events .* have no `info`/);
});

test("unknown types that clash are both kept", () => {
  const logs = [u8(1), u16(2)].map((payload) => logFile([event(250, 1, NO_CAP, payload)]));
  const { events } = readWire(merged("--no-align", ...logs));
  assert.deepEqual(
    events.map(({ id, payload }) => [id, payload]),
    [
      [250, u8(1)],
      [1000, u16(2)],
    ],
  );
});

test("a merge that runs out of ids says so", () => {
  const log = logFile([message(1, 0, "a"), message(1, 40_000, "b")]);
  const outcome = evlog("merge", scratch("out"), log, log);
  assert.equal(outcome.status, 1);
  assert.match(outcome.stderr, /no ids left for its caps/);
});

test("a program's own log is not replaced without --force, and an earlier merge is", () => {
  const bytes = readFileSync(awkward("plain"));
  const first = fileWith(bytes);
  const inputs = [awkward("plain"), awkward("throw-to")];
  const refusal = evlog("merge", first, ...inputs);
  assert.match(refusal.stderr, /is a log already.*--force/s);
  assert.deepEqual([refusal.status, readFileSync(first)], [2, bytes]);
  output("merge", "--force", first, ...inputs);
  output("merge", first, ...inputs);
  assert.equal(json("summary", first).processes.length, 2);
});
