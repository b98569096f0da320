// validate, simulate and profile, against ghc-events.
import assert from "node:assert/strict";
import { basename } from "node:path";
import { test } from "node:test";
import {
  create,
  type Event,
  event,
  logFile,
  NO_CAP,
  STATUS,
  start,
  stop,
  u16,
  u32,
  u64,
  wake,
} from "./support/builder.ts";
import {
  assertSameText,
  awkward,
  corpusLogs,
  evlog,
  type Json,
  json,
  NEEDS_CORPUS,
  run,
  unpacked,
  workload,
  workloadLogs,
} from "./support/run.ts";

const MACHINES: readonly string[] = [
  "threads",
  "threadpool",
  "threadrun",
  "taskpool",
  "tasks",
  "sparks",
];
const PROFILED: readonly string[] = ["threads", "sparks"];

function assertSameAsPeer(verb: string, machine: string, log: string): void {
  const theirs = run("ghc-events", [verb, machine, log]).stdout;
  const ours = evlog(verb, machine, log);
  assertSameText(ours.stdout, theirs.replaceAll("BlockedOnMsgGlobalise", "BlockedOnMsgThrowTo"));
  assert.equal(ours.status, /^Invalid/m.test(theirs) ? 1 : 0);
}

function verbsOf(machine: string): string[] {
  return ["validate", "simulate", ...(PROFILED.includes(machine) ? ["profile"] : [])];
}

test("the output is that of ghc-events on real logs", () => {
  for (const machine of MACHINES) {
    for (const verb of verbsOf(machine)) {
      assertSameAsPeer(verb, machine, awkward("plain"));
      assertSameAsPeer(verb, machine, awkward("throw-to"));
    }
  }
});

const startUp: Event = event(45, 1, NO_CAP, u16(0));
const sparkThread = (time: number, thread: number) => event(15, time, 0, u32(thread));
const task = (time: number, id: number, os: number) =>
  event(55, time, NO_CAP, u64(id), u16(0), u64(os));
const sparking: Event[] = [
  create(2, 0, 1),
  sparkThread(3, 1),
  start(4, 0, 1),
  event(39, 5, 0, u16(1)),
  event(38, 6, 0),
  stop(7, 0, 1, STATUS.blackHole, 4),
  event(4, 8, 0, u32(1), u16(1)),
  wake(9, 0, 1, 1),
  wake(10, 1, 1),
  start(11, 1, 1),
  stop(12, 1, 1, STATUS.finished),
];

const MADE: Record<string, Event[]> = {
  "a spark thread's whole life": sparking,
  "a finished thread runs": [...sparking, start(20, 0, 1)],
  "two threads on a cap": [create(2, 0, 1), create(3, 0, 2), start(4, 0, 1), start(5, 0, 2)],
  "a thread on two caps": [create(2, 0, 1), sparkThread(3, 1), start(4, 0, 1), start(5, 1, 1)],
  "a stop with no run": [create(2, 0, 1), stop(3, 0, 1, STATUS.yielding)],
  "a thread that was never created": [start(2, 0, 7), stop(3, 0, 7, STATUS.finished)],
  "a thread created twice": [
    create(2, 0, 1),
    sparkThread(3, 1),
    create(4, 0, 1),
    sparkThread(5, 1),
  ],
  "a run on no cap": [create(2, 0, 1), start(3, NO_CAP, 1)],
  "tasks that clash": [
    task(2, 1, 50),
    event(56, 3, NO_CAP, u64(1), u16(0), u16(2)),
    task(4, 2, 50),
    event(57, 5, NO_CAP, u64(3)),
  ],
};

for (const [name, events] of Object.entries(MADE)) {
  test(`the output is that of ghc-events for ${name}`, () => {
    const log = logFile([startUp, ...events]);
    for (const machine of MACHINES) {
      for (const verb of verbsOf(machine)) {
        assertSameAsPeer(verb, machine, log);
      }
    }
  });
}

test("an invalid log exits 1, with the event's time and offset", () => {
  const log = logFile([create(2, 0, 1), start(4, 0, 1), start(5, 0, 2)]);
  const outcome = evlog("validate", log);
  assert.equal(outcome.status, 1);
  const offset = Number(outcome.stderr.match(/at time 5 .*, byte (\d+): "running thread 2"/)?.[1]);
  assert.deepEqual(unpacked(log).subarray(offset, offset + 10), Buffer.concat([u16(1), u64(5)]));
});

test("what healthy programs do is accepted", () => {
  const races = [
    ...[startUp, create(2, 0, 1), sparkThread(3, 1), start(4, 0, 1), wake(5, 0, 1)],
    ...[
      stop(6, 0, 1, STATUS.yielding),
      start(7, 0, 1),
      stop(8, 0, 1, STATUS.finished),
      wake(9, 0, 1),
    ],
  ];
  const odd = ["restarted", "two-streams", "forked-child"].map(awkward);
  for (const log of [logFile(races), ...odd, ...workloadLogs()]) {
    assert.equal(json("validate", log).valid, true, log);
  }
  assert.equal(json("validate", "--from", "20ms", workload("threads")).valid, true);
  assert.equal(evlog("validate", "threads", awkward("killed.eventlog.zst")).status, 0);
});

test("every whole corpus log is valid", NEEDS_CORPUS, () => {
  for (const log of corpusLogs()) {
    assert.equal(evlog("validate", log).status, basename(log).includes("-cut") ? 1 : 0, log);
  }
});

test("a cut or damaged log fails its own check, and no machine", () => {
  const failed = (name: string) =>
    JSON.parse(evlog("validate", "--json", awkward(name)).stdout)
      .checks.filter((check: Json) => check.result === "failed")
      .map((check: Json) => check.check);
  assert.deepEqual(failed("cut-mid-event"), ["complete"]);
  assert.deepEqual(failed("overwritten"), ["framing", "complete"]);
});

test("a check with nothing to check says so", () => {
  assert.match(evlog("validate", "sparks", workload("gc")).stderr, /nothing to check.*-lf/);
  assert.match(evlog("validate", workload("gc")).stdout, /sparks +nothing to check/);
});
