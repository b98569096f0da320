// evlog cut, and the output file that all the editing commands share.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import {
  create,
  cstr,
  type Event,
  event,
  label,
  logFile,
  message,
  NO_CAP,
  STATUS,
  start,
  stop,
  u8,
  u16,
  u32,
  u64,
  VARIABLE,
  wake,
} from "./support/builder.ts";
import {
  assertGhcEventsReads,
  assertGhcEventsValidates,
  assertValid,
  edited,
  shown,
} from "./support/editing.ts";
import { randomNumbers } from "./support/random.ts";
import {
  assertSameText,
  awkward,
  corpusLogs,
  EVLOG,
  evlog,
  type Json,
  json,
  output,
  run,
  scratch,
  workload,
  workloadLogs,
} from "./support/run.ts";
import { readWire } from "./support/wire.ts";

const IPE: number = 169;
const BLOCK_MARKER: number = 18;

test("every corpus and workload log, rewritten, has the same events in the same order", () => {
  for (const log of [...corpusLogs(), ...workloadLogs()]) {
    const rewritten = edited("cut", log);
    assert.ok(evlog("inc", rewritten).bytes.equals(evlog("inc", log).bytes), log);
  }
  for (const log of ["sparks", "nonmoving"].map(workload)) {
    const [before, after] = [readWire(log), readWire(edited("cut", log))];
    assert.deepEqual([after.header, after.events], [before.header, before.events]);
  }
});

/** Some events of each type of the schema, and of unknown ones, with bytes that no field covers. */
function randomLog(seed: number): string {
  const below = randomNumbers(seed);
  const bytes = (size: number): Buffer =>
    Buffer.from(Array.from({ length: size }, () => below(256)));
  const types = [
    ...json("schema").events.map((type: Json) => [type.id, type.size_bytes ?? VARIABLE]),
    [250, 5],
    [3000, VARIABLE],
  ].filter(([id]) => id !== BLOCK_MARKER);
  const sizes: Record<number, number> = {};
  const events: Event[] = [];
  for (const [id, size] of types) {
    // An id of 8 bytes would be the mark of GHC 6.12.
    const declared = size === VARIABLE ? size : size + below(4);
    sizes[id] = declared;
    for (let i = 0; i < 4; i++) {
      const strings = id === IPE ? cstr("a", "b", "c", "d", "e", "f") : Buffer.alloc(0);
      const length = id === IPE ? 8 : below(40);
      const payload = bytes(size === VARIABLE ? length : declared);
      events.push(event(id, 1 + below(1000), below(3) || NO_CAP, payload, strings));
    }
  }
  return logFile(events, sizes);
}

test("random events of every type are rewritten byte for byte", () => {
  for (let seed = 1; seed <= 10; seed++) {
    const log = randomLog(seed);
    assert.deepEqual(readWire(edited("cut", log)).events, readWire(log).events, `seed ${seed}`);
  }
});

const BROKEN: readonly string[] = [
  "killed.eventlog.zst",
  "cut-mid-event",
  "header-only",
  "zero-padded",
  "overwritten",
  "restarted",
  "two-streams",
];

test("a rewrite repairs a log, and neither loses nor invents an event", () => {
  for (const log of BROKEN.map(awkward)) {
    const repaired = edited("cut", log);
    assert.equal(json("info", repaired).complete, true);
    assertSameText(shown(repaired).join("\n"), shown(log).join("\n"));
    assertGhcEventsReads(repaired);
    assertValid(repaired);
  }
  assert.equal(evlog("cut", awkward("overwritten"), "-o", scratch("out")).status, 3);
  assert.match(readWire(edited("cut", awkward("overwritten"))).header.toString(), /gap=inside/);
});

function randomFilter(below: (limit: number) => number, endNs: number): string[] {
  const from = below(endNs);
  const options = [
    ["--from", `${from}ns`],
    ["--to", `${from + 1 + below(endNs / 4)}ns`],
    ["--cap", `${below(2)}`],
    ["--thread", `${1 + below(12)}`],
    ["--type", ["scheduler", "run_thread", "stop_thread,sparks", "gc,task_delete"][below(4)] ?? ""],
    ["--grep", ["finished", "waking", "spark"][below(3)] ?? ""],
  ];
  return options.filter((_, i) => i === 0 || below(3) === 0).flat();
}

test("any cut is valid, and has the events that show prints", () => {
  const below = randomNumbers(7);
  for (const log of [workload("threads"), workload("sparks"), awkward("plain")]) {
    const endNs = Number.parseInt(shown(log).at(-1) ?? "", 10);
    for (let round = 0; round < 10; round++) {
      const filter = randomFilter(below, endNs);
      const cut = edited("cut", log, ...filter);
      assertValid(cut);
      const kept = new Set(shown(cut));
      const missing = shown(log, ...filter).filter((line) => !kept.has(line));
      assert.deepEqual(missing, [], filter.join(" "));
    }
  }
});

test("a cut from the middle stands alone for ghc-events too", () => {
  const cut = edited("cut", awkward("plain"), "--from", "2ms", "--to", "2.3ms");
  assertGhcEventsReads(cut);
  assertGhcEventsValidates(cut, "threads", "threadpool", "threadrun", "taskpool", "tasks");
  const [whole, part] = [json("info", awkward("plain")), json("info", cut)];
  assert.ok(part.events < whole.events / 2);
  assert.ok(whole.runtime);
  assert.deepEqual([part.runtime, part.pid], [whole.runtime, whole.pid]);
});

test("a cut has the figures of its range", () => {
  const log = workload("sparks");
  const endNs = Number.parseInt(shown(log).at(-1) ?? "", 10);
  const range = ["--from", `${Math.floor(endNs / 3)}ns`, "--to", `${Math.floor(endNs / 2)}ns`];
  const figures = (summary: Json): Json => [summary.allocated_bytes, summary.sparks];
  assert.deepEqual(
    figures(json("summary", edited("cut", log, ...range))),
    figures(json("summary", log, ...range)),
  );
});

test("a cut opens with the state of the threads that it has", () => {
  const log = logFile([
    event(43, 1, NO_CAP, u32(1), u64(100), u32(999_999_990)),
    ...[1, 2, 3, 4].map((thread) => create(thread + 1, 0, thread)),
    label(6, 0, 1, "old"),
    label(7, 0, 1, "busy"),
    label(8, 0, 3, "bystander"),
    start(10, 0, 2),
    stop(11, 0, 2, STATUS.mvar),
    start(12, 0, 4),
    stop(13, 0, 4, STATUS.finished),
    start(14, 1, 1),
    wake(110, 0, 2),
    wake(120, 0, 4),
    message(300, 0, "late"),
  ]);
  assert.deepEqual(shown(edited("cut", log, "--from", "100ns", "--to", "200ns")), [
    "100: capset 1: wall clock time 101s 89ns (unix epoch)",
    "100: cap 0: creating thread 1",
    "100: cap 0: creating thread 2",
    "100: cap 0: creating thread 4",
    '100: cap 0: thread 1 has label "busy"',
    "100: cap 0: running thread 2",
    "100: cap 0: stopping thread 2 (blocked on an MVar)",
    "100: cap 0: running thread 4",
    "100: cap 0: stopping thread 4 (thread finished)",
    "100: cap 1: running thread 1",
    "110: cap 0: waking up thread 2 on cap 0",
    "120: cap 0: waking up thread 4 on cap 0",
  ]);
});

test("a cut keeps the definitions that it needs, wherever they are", () => {
  const costCentre = (time: number, id: number): Event =>
    event(161, time, NO_CAP, u32(id), cstr(`cc${id}`, "M", "M.hs"), u8(0));
  const infoTable = (address: number): Event =>
    event(IPE, 2, NO_CAP, u64(address), cstr(`info${address}`, "1", "", "", "", "M.hs"));
  const log = logFile([
    event(45, 1, NO_CAP, u16(0)),
    costCentre(1, 1),
    costCentre(1, 2),
    infoTable(16),
    infoTable(32),
    event(162, 90, NO_CAP, u64(0)),
    event(163, 110, NO_CAP, u8(0), u64(8), u8(2), u32(3), u32(1)),
    event(164, 111, NO_CAP, u8(0), u64(8), cstr("0x20")),
    costCentre(900, 3),
  ]);
  const cut = shown(edited("cut", log, "--from", "100ns", "--to", "200ns")).join("\n");
  assert.deepEqual(cut.match(/created cap|cc\d|info\d+|start heap prof/g), [
    "created cap",
    "cc1",
    "info32",
    "start heap prof",
    "cc3",
  ]);
});

test("a log can go from a pipe to a pipe", () => {
  const piped = run(EVLOG, ["cut", "-", "-o", "-"], readFileSync(awkward("plain.eventlog.gz")));
  assert.ok(piped.bytes.equals(readFileSync(edited("cut", awkward("plain")))));
});

function newFolder(): string {
  const folder = scratch("folder");
  mkdirSync(folder);
  return folder;
}

test("an output never replaces an input, under any name", () => {
  const folder = newFolder();
  const [input, link] = [join(folder, "in"), join(folder, "link")];
  copyFileSync(awkward("plain"), input);
  symlinkSync(input, link);
  for (const args of [
    ["cut", input, "-o", link],
    ["scrub", link, "-o", input],
    ["merge", input, awkward("plain"), input],
  ]) {
    const outcome = evlog(...args);
    assert.equal(outcome.status, 2);
    assert.match(outcome.stderr, /is also an input/);
  }
  assert.equal(output("inc", input), output("inc", awkward("plain")));
  assert.match(evlog("cut", input).stderr, /needs -o OUT/);
});

test("a failure leaves nothing behind", () => {
  const folder = newFolder();
  const out = join(folder, "out");
  assert.equal(evlog("merge", out, awkward("plain"), awkward("empty")).status, 1);
  const limited = ["-c", 'ulimit -f 8; exec "$@"', "sh", EVLOG, "cut", awkward("plain"), "-o", out];
  assert.match(run("sh", limited).stderr, /cannot write to .*out: File too large/);
  assert.deepEqual(readdirSync(folder), []);
});

test("Ctrl-C leaves nothing behind", { timeout: 60_000 }, async () => {
  const folder = newFolder();
  const child = spawn(EVLOG, ["cut", "-", "-o", join(folder, "out")]);
  while (readdirSync(folder).length === 0) {
    await setTimeout(5);
  }
  child.kill("SIGINT");
  assert.deepEqual(await once(child, "exit"), [null, "SIGINT"]);
  assert.deepEqual(readdirSync(folder), []);
});
