// hotspots, against the runtime's own .prof file and plain counting.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  type Event,
  event,
  logFile,
  marker,
  NO_CAP,
  text,
  u8,
  u16,
  u32,
  u64,
} from "./support/builder.ts";
import { addTo, costCentre, infoTable, tick } from "./support/profiles.ts";
import { randomNumbers } from "./support/random.ts";
import {
  CORPUS,
  evlog,
  type Json,
  json,
  lines,
  NEEDS_CORPUS,
  output,
  sum,
  WORKLOADS,
  workload,
} from "./support/run.ts";

function flat(report: Json): Record<string, number[]> {
  return Object.fromEntries(
    report.cost_centres.map((row: Json) => [row.label, [row.self_ticks, row.total_ticks]]),
  );
}

function ticksByLabel(rows: Json): Map<string, number> {
  return new Map(rows.map((row: Json) => [row.label, row.ticks]));
}

/** Give each row of a tree, in which parents come first, the names from the root down to it. */
function byPath<Row extends { depth: number; label: string; module: string }>(
  rows: readonly Row[],
): Map<string, Row> {
  const path: string[] = [];
  return new Map(
    rows.map((row) => {
      path.splice(row.depth, path.length, `${row.module}.${row.label}`);
      return [path.join(" "), row];
    }),
  );
}

test("the tree's shares agree with those of the .prof file", () => {
  const prof = readFileSync(join(WORKLOADS, "timeprof.prof"), "utf8");
  const row = /^( *)(\S+) +(\S+) +\S+ +\d+ +\d+ +([\d.]+) +[\d.]+ +([\d.]+) +[\d.]+$/gm;
  const theirs = byPath(
    [...prof.matchAll(row)].map(([, indent = "", label = "", module = "", self, total]) => ({
      depth: indent.length,
      label,
      module,
      self: Number(self),
      total: Number(total),
    })),
  );
  const report = json("hotspots", "--tree", workload("timeprof"));
  const ours = byPath<Json>(report.tree);
  const ticks = Number(prof.match(/\((\d+) ticks/)?.[1]);
  // The timer looks at a running cap once for each of the two, so a few ticks land differently.
  const slack = 5 + ticks / 100;
  assert.ok(Math.abs(report.program_ticks - ticks) <= slack);
  assert.ok(theirs.size > 10);
  for (const [path, { self, total }] of theirs) {
    const node = ours.get(path) ?? { self_share: 0, total_share: 0 };
    assert.ok(Math.abs(node.self_share - self / 100) <= slack / ticks, path);
    assert.ok(Math.abs(node.total_share - total / 100) <= slack / ticks, path);
  }
  const [hottest] = report.cost_centres;
  assert.deepEqual([hottest.label, hottest.module], ["digitSum", "Main"]);
  assert.match(hottest.location, /TimeProf\.hs:10:/);
  assert.equal(hottest.self_ns, hottest.self_ticks * 1e6);
  assert.equal(
    report.ticks - report.program_ticks,
    sum([...ticksByLabel(report.built_ins).values()]),
  );
  const callers = json("hotspots", "--callers=Main.digitSum", workload("timeprof")).callers;
  assert.deepEqual([...ticksByLabel(callers).keys()], ["hotPath", "warmPath", "evens"]);
});

test("property: random recursive stacks, in any range and cap, equal a naive count", () => {
  for (let seed = 1; seed <= 20; seed++) {
    const random = randomNumbers(seed);
    const samples = Array.from({ length: 300 }, (_, i) => ({
      time: 10 + i,
      cap: random(2),
      ids: Array.from({ length: random(7) }, () => 1 + random(5)),
    }));
    const log = logFile([
      ...[1, 2, 3, 4, 5].map((id) => costCentre(id, `f${id}`)),
      ...samples.map(({ time, cap, ids }) => tick(time, cap, ids)),
    ]);
    const [from, to, cap] = [random(100), 200 + random(100), random(2)];
    const stacks = samples
      .filter((sample) => sample.time >= from && sample.time < to && sample.cap === cap)
      .map(({ ids }) => ["MAIN", ...ids.map((id) => `f${id}`).reverse()]);
    const report = json(
      "hotspots",
      `--from=${from}ns`,
      `--to=${to}ns`,
      `--cap=${cap}`,
      "--tree",
      "--callers=f1",
      log,
    );

    const count = (keysOf: (stack: string[]) => string[]): Map<string, number> => {
      const counts = new Map<string, number>();
      for (const key of stacks.flatMap((stack) => [...new Set(keysOf(stack))])) {
        addTo(counts, key, 1);
      }
      return counts;
    };
    const self = count((stack) => stack.slice(-1));
    const totals = [...count((stack) => stack)].map(([name, total]) => [
      name,
      [self.get(name) ?? 0, total],
    ]);
    assert.deepEqual(flat(report), Object.fromEntries(totals));
    assert.deepEqual(
      ticksByLabel(report.callers),
      count((stack) => stack.filter((_, i) => stack[i + 1] === "f1")),
    );
    assert.deepEqual(
      ticksByLabel(report.callees),
      count((stack) => stack.filter((_, i) => stack[i - 1] === "f1")),
    );
    const tree = [...byPath<Json>(report.tree)].map(([path, node]): [string, number] => [
      path.replace(/\w+\./g, ""),
      node.total_ticks,
    ]);
    assert.deepEqual(
      new Map(tree),
      count((stack) => stack.map((_, i) => stack.slice(0, i + 1).join(" "))),
    );
  }
});

const PROFILE: readonly Event[] = [
  costCentre(1, "GC", "GC", "<built-in>"),
  costCentre(2, "IDLE", "IDLE", "<built-in>"),
  costCentre(30, "GC", "Mine"),
  costCentre(31, "work"),
  event(168, 2, NO_CAP, u64(1000)),
  tick(10, 0, [1]),
  tick(10, 1, [2]),
  tick(20, 0, [30, 31]),
  tick(20, 1, [2]),
  marker(25, 0, "late"),
  tick(30, 0, [31]),
  tick(40, 0, [77, 31]),
  tick(50, 0, [77, 31]),
];

test("built-ins are known by name and shown apart, and an undefined id stays", () => {
  const log = logFile(PROFILE);
  const report = json("hotspots", log);
  assert.deepEqual(
    ticksByLabel(report.built_ins),
    new Map([
      ["IDLE", 2],
      ["GC", 1],
    ]),
  );
  assert.deepEqual(flat(report), { "#77": [2, 2], work: [1, 4], GC: [1, 1], MAIN: [0, 4] });
  assert.match(report.notes[0], /does not define 1 of the frames/);
  assert.equal(json("hotspots", "--from=marker:late", log).ticks, 3);
  assert.deepEqual(Object.keys(flat(json("hotspots", "--sort=total", "--top=2", log))), [
    "MAIN",
    "work",
  ]);
  assert.match(
    output("hotspots", log),
    /25\.0% +1\.00 µs +100\.0% +4\.00 µs +work +Main +Main\.hs:1:1\n/,
  );
  assert.match(output("hotspots", "--cap=9", log), /None of the log's 7 samples/);
  assert.match(evlog("hotspots", "--callers=nothing", log).stderr, /no sample inside "nothing"/);
});

test("a short tree keeps the heaviest nodes", () => {
  const log = logFile(PROFILE);
  assert.match(
    output("hotspots", "--tree", "--top=3", log),
    / {2}MAIN .*\n.*% {3}work .*\n.*% {4}#77 .*\n {2}and 1 more/,
  );
  assert.equal(lines(output("hotspots", "--tree", "--csv", log)).length, 5);
  assert.match(output("hotspots", "--tree", "--table=cost_centres", log), /^Hotspots\n/);
});

test("a stack that the runtime may have cut gets a note", () => {
  const log = logFile([costCentre(1, "deep"), tick(5, 0, Array(255).fill(1))]);
  const report = json("hotspots", log);
  assert.deepEqual(
    [flat(report).deep, report.interval_ns, report.cost_centres[0].self_ns],
    [[1, 1], null, null],
  );
  assert.match(report.notes[0], /255 deep/);
});

function binary(time: number, tag: number, ...fields: Buffer[]): Event {
  return event(181, time, 0, u16(tag), ...fields);
}

function stackMessage(
  time: number,
  tag: number,
  cap: number,
  thread: number,
  ...frames: Buffer[]
): Event {
  return binary(time, tag, u32(cap), u32(thread), u16(frames.length), ...frames);
}

function frame(kind: number, ...ids: readonly number[]): Buffer {
  return Buffer.concat([u8(kind), ...ids.map(u64)]);
}

test("ghc-stack-profiler's stacks: in parts, with strings, locations and info tables", () => {
  const [serve, step, otherStep, inner] = [
    frame(3, 1, 5),
    frame(1, 0x10),
    frame(1, 0x20),
    frame(2, 3),
  ];
  const messages = [
    infoTable(0x10, "a_info", "30", "", "step", "Loop", "Loop.hs:4:1"),
    infoTable(0x20, "b_info", "30", "", "step", "Loop", "Loop.hs:4:1"),
    binary(3, 0xffcc, u64(1), u16(5), text("größe")),
    binary(3, 0xffcc, u64(2), u16(7), text("Main.hs")),
    binary(3, 0xffcd, u64(5), u32(12), u32(7), u64(2)),
    stackMessage(10, 0xffcb, 0, 7, serve, step),
    stackMessage(11, 0xffca, 1, 8, serve, frame(1, 0x99)),
    stackMessage(12, 0xffca, 0, 7, otherStep, inner),
    stackMessage(13, 0xffca, 0, 7, serve, frame(9, 1)),
    binary(14, 0x4f54, text("another library's")),
    binary(20, 0xffcc, u64(3), u16(5), text("inner")),
  ];
  const log = logFile(messages);
  const report = json("hotspots", "--tree", log);
  assert.equal(report.source, "ghc-stack-profiler");
  assert.deepEqual(flat(report), { inner: [1, 1], "0x99": [1, 1], größe: [0, 2], step: [0, 1] });
  assert.deepEqual(
    report.tree.slice(0, 1).map((node: Json) => node.location),
    ["Main.hs:12:7"],
  );
  assert.equal(report.tree.find((node: Json) => node.label === "inner").depth, 3);
  assert.match(report.notes.join(), /-finfo-table-map.*Skipped 1 of the messages/);
  assert.deepEqual(Object.keys(flat(json("hotspots", "--cap=1", log))), ["0x99", "größe"]);

  const both = logFile([...messages, ...PROFILE]);
  assert.equal(json("hotspots", both).ticks, 7);
  assert.equal(json("hotspots", "--source=ghc-stack-profiler", both).ticks, 2);
});

test("a log with no time profile says what would record one", () => {
  const report = json("hotspots", "--tree", "--callers=x", workload("heap-prof"));
  assert.deepEqual([report.cost_centres, report.tree, report.ticks], [null, null, null]);
  assert.equal(
    output("hotspots", workload("gc")),
    "Time profile: not recorded (needs -prof, +RTS -l -p)\n",
  );
});

test("the corpus's time profile", NEEDS_CORPUS, () => {
  const report = json("hotspots", join(CORPUS, "logs/time-prof-8.9.eventlog"));
  assert.deepEqual([report.ticks, report.notes], [340, undefined]);
  assert.ok(report.cost_centres[0].self_share > 0.9);
});
