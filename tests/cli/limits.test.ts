// What an input can inflate: up to a limit it works, and past it comes a refusal. docs/limits.md
// has the table. Everything here runs under a cap on memory and on processor time.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { zstdCompressSync } from "node:zlib";
import {
  collection,
  create,
  cstr,
  type Event,
  event,
  fileWith,
  logBytes,
  logFile,
  message,
  NO_CAP,
  start,
  text,
  u8,
  u16,
  u32,
  u64,
} from "./support/builder.ts";
import {
  awkward,
  EVLOG,
  IS_SANITIZED,
  lines,
  type Outcome,
  ROOT,
  run,
  scratch,
} from "./support/run.ts";
import { Server } from "./support/viewer.ts";

interface Bounds {
  readonly mebibytes?: number;
  readonly seconds?: number;
  readonly limits?: string;
}

/** The sanitizers reserve terabytes, so there the cap is on what is resident. */
function capped(command: string, log: string, bounds: Bounds = {}): Outcome {
  const { mebibytes = 128, seconds = 20, limits = "" } = bounds;
  const cap = IS_SANITIZED
    ? `export ASAN_OPTIONS=exitcode=99:hard_rss_limit_mb=${2 * mebibytes + 300}`
    : `ulimit -d ${mebibytes * 1024}`;
  const script = `${cap}; ulimit -t ${IS_SANITIZED ? 20 : seconds}; EVLOG_LIMITS='${limits}' exec "$0" ${command} < "$1"`;
  return run("bash", ["-c", script, EVLOG, log, scratch("out")]);
}

function many(count: number, make: (i: number) => Event | Event[]): Event[] {
  return Array.from({ length: count }, (_, i) => make(i + 1)).flat();
}

function assertRefused(outcome: Outcome, reason: RegExp): void {
  assert.equal(outcome.status, 1, outcome.stderr);
  assert.match(outcome.stderr, reason);
}

const caps = (count: number): Event[] => many(count, (i) => create(i, i - 1, i));
const processes = (count: number): Event[] =>
  many(count, (i) => event(25, i, NO_CAP, u32(i), u16(2)));
const threads = (count: number): Event[] => many(count, (i) => create(i, 0, i));
const opened = (count: number): Event[] => many(count, (i) => message(i, 0, `START ${i} a`));
const closed = (names: readonly string[]): Event[] =>
  names.flatMap((name, i) => [
    message(i + 1, 0, `START ${name}`),
    message(i + 1, 0, `STOP ${name}`),
  ]);
const names = (count: number): Event[] => closed(Array.from({ length: count }, (_, i) => `n${i}`));
const census = (time: number, labels: readonly string[]): Event[] => [
  event(162, time, NO_CAP, u64(0)),
  ...labels.map((label) => event(164, time, NO_CAP, u8(0), u64(8), cstr(label))),
  event(165, time, NO_CAP, u64(0)),
];

/** One of ghc-stack-profiler's stacks, in parts of up to 5,000 frames. */
function stack(depth: number): Event[] {
  const parts = Math.ceil(depth / 5000);
  return many(parts, (i) => {
    const count = i < parts ? 5000 : depth - 5000 * (parts - 1);
    const frames = Buffer.alloc(9 * count, Buffer.concat([u8(1), u64(7)]));
    return event(181, i, 0, u16(i < parts ? 0xffcb : 0xffca), u32(0), u32(1), u16(count), frames);
  });
}

/** Each limit, a log that has exactly so many of its things, and commands that hold them. */
const LIMITS: readonly [string, (count: number) => Event[], readonly string[]][] = [
  ["caps", caps, ["summary", "watch --once", "export -f chrome"]],
  ["caps", (n) => many(n, (i) => event(45, i, NO_CAP, u16(i - 1))), ["summary"]],
  ["caps", (n) => many(n, (i) => [create(i, i - 1, i), start(i, i - 1, i)]), ["validate threads"]],
  ["processes", processes, ["summary"]],
  ["threads", threads, ["threads", "watch --once", "report -o -"]],
  ["threads", (n) => many(n, (i) => create(i, 0, 1000 * i)), ["validate threads"]],
  ["names", names, ["spans"]],
  ["names", (n) => many(n - 1, (i) => census(i, [`band ${i}`, "shared"])), ["heap"]],
  [
    "names",
    (n) => many(n, (i) => event(211, i, NO_CAP, u64(i), u64(1), u64(1), u64(1))),
    ["ticky"],
  ],
  ["name_bytes", (n) => closed(["x".repeat(n - 10), "y".repeat(10)]), ["spans"]],
  ["open_spans", opened, ["spans", "export -f csv --table spans", "watch --once"]],
  ["open_spans", (n) => many(n, (i) => message(i, 0, `ot2 end span ${i}`)), ["spans"]],
  ["span_depth", (n) => [start(1, 0, 1), ...opened(n)], ["spans"]],
  ["stack_depth", (n) => stack(n), ["hotspots"]],
];

for (const [key, make, commands] of LIMITS) {
  test(`the limit on ${key} is exact, in ${commands.join(", ")}`, () => {
    const most = key === "stack_depth" ? 6000 : 200;
    const [within, past] = [logFile(make(most)), logFile(make(most + 1))];
    const bounds = { limits: `${key}=${most}` };
    for (const command of commands) {
      const outcome = capped(`${command} "$1"`, within, bounds);
      assert.equal(outcome.status, 0, outcome.stderr);
      const refusal = capped(`${command} "$1"`, past, bounds);
      assertRefused(refusal, new RegExp(`${past}: after [\\d.]+s it passes the limit of`));
      assert.match(refusal.stderr, new RegExp(`EVLOG_LIMITS=${key}=${2 * most}\n`));
    }
  });
}

test("the usual limits are those in the manual", () => {
  const manual = readFileSync(join(ROOT, "docs/limits.md"), "utf8");
  const source = readFileSync(join(ROOT, "src/support/limits.c"), "utf8");
  const limits = [...source.matchAll(/\[LIMIT_(\w+)\] = ([\d']+),/g)];
  assert.equal(limits.length, new Set(LIMITS.map(([key]) => key)).size);
  for (const [, key = "", digits = ""] of limits) {
    const value = Number(digits.replaceAll("'", "")).toLocaleString("en");
    assert.ok(manual.includes(`| ${value} | \`${key.toLowerCase()}\` |`), key);
  }
  assertRefused(capped('summary "$1"', logFile(caps(20_000))), /limit of 1,024 caps/);
  assertRefused(capped('summary "$1"', logFile(processes(20_000))), /limit of 1,024 processes/);
  assertRefused(capped('info "$1"', logFile(processes(20_000))), /limit of 1,024 processes/);
  assertRefused(capped('hotspots "$1"', logFile(stack(1_000_001))), /limit of 1,000,000 frames/);
});

test("both of a refusal's next steps work", () => {
  const log = logFile(many(3000, (i) => create(1000 * i, 0, i)));
  const bounds = { limits: "threads=2000" };
  const { stderr } = capped('summary "$1"', log, bounds);
  const [, cut] = /evlog (cut --to \S+) FILE/.exec(stderr) ?? [];
  const part = fileWith(capped(`${cut} "$1" -o -`, log, bounds).bytes);
  assert.equal(capped('summary "$1"', part, bounds).status, 0);
  assert.match(capped('show "$1"', part).stdout, /creating thread 1000\n/);
  const [, limits = ""] = /EVLOG_LIMITS=(\S+)/.exec(stderr) ?? [];
  assert.equal(capped('summary "$1"', log, { limits }).status, 0);
});

test("a mistake in EVLOG_LIMITS is wrong usage", () => {
  for (const limits of ["cap=5", "caps", "caps=-1", "caps=9,threads=1e6"]) {
    const outcome = capped('summary "$1"', logFile(caps(1)), { limits });
    assert.equal(outcome.status, 2, limits);
    assert.match(outcome.stderr, /is not like caps=4096\n {2}The limits are: caps, processes, /);
  }
});

test("the viewer's server ends with the refusal", () => {
  for (const command of ['view --no-open "$1"', "view --no-open --follow -"]) {
    assertRefused(capped(command, logFile(caps(2000))), /limit of 1,024 caps/);
  }
});

test("a real lack of memory names the file", { skip: IS_SANITIZED }, () => {
  const log = logFile(many(1500, (i) => message(i, 0, `START ${String(i).padEnd(20_000, "x")}`)));
  assertRefused(capped('spans "$1"', log, { mebibytes: 32 }), new RegExp(`${log}: out of memory`));
});

test("a header that claims too much is refused", () => {
  const head = Buffer.concat([text("hdrbhetb"), cstr("etb"), u16(0), u16(0)]);
  const claim = fileWith(Buffer.concat([head, u32(0xffffffff), Buffer.alloc(100)]));
  assertRefused(capped('summary "$1"', claim), /the header is damaged at byte 20/);
  const record = Buffer.concat([head.subarray(8), u32(0), u32(0), cstr("ete")]);
  const endless = fileWith(Buffer.concat([text("hdrbhetb"), Buffer.alloc(5_000_000, record)]));
  assertRefused(capped('summary "$1"', endless), /larger than the limit of 4 MiB/);
});

/** A log's header, and then `count` copies of some bytes, as a small compressed file. */
function bomb(events: readonly Event[], body: (blocks: Buffer) => Buffer, count: number): string {
  const log = logBytes(events);
  const size = log.indexOf("datb") + 4;
  const frame = zstdCompressSync(body(log.subarray(size, -2)));
  const header = zstdCompressSync(log.subarray(0, size));
  return fileWith(Buffer.concat([header, Buffer.alloc(count * frame.length, frame)]));
}

const LONG_MESSAGE: readonly Event[] = [message(5, 0, "x".repeat(60_000))];
const timesHundred = (blocks: Buffer): Buffer => Buffer.alloc(100 * blocks.length, blocks);

test("a file that unpacks to 600 GB is refused after little more than the first", () => {
  const outcome = capped('info "$1"', bomb(LONG_MESSAGE, timesHundred, 100_000));
  assertRefused(outcome, /at byte \d{5,6} it passes the limit on unpacking.*its own unpacker/);
});

test("a log that overlaps itself too much is refused", { skip: IS_SANITIZED }, () => {
  const log = bomb(LONG_MESSAGE, timesHundred, 95);
  const outcome = capped('summary "$1"', log, { mebibytes: 3000 });
  assertRefused(outcome, /at byte \d+ it passes the limit of 512 MiB.*overlap in time.*evlog inc/);
});

test("a log in too many pieces is refused", { skip: IS_SANITIZED }, () => {
  const piece = (block: Buffer): Buffer => Buffer.concat([block, u16(0xffff)]);
  const log = bomb([event(9, 5, 0)], (block) => Buffer.alloc(3_600_000, piece(block)), 45);
  const outcome = capped('summary "$1"', log, { mebibytes: 512 });
  assertRefused(outcome, /at byte \d+ it passes the limit of 4000000 separate pieces.*evlog inc/);
});

const EVERY_READER: readonly string[] = [
  ...["summary", "gc", "threads", "spans", "sparks", "heap", "hotspots", "ticky", "info", "inc"],
  ...["show threads", "show caps", "sparks-csv", "watch --once", "report -o -", "scrub -o -"],
  ...["cut --from 1ns -o -", "export -f chrome", "export -f sqlite -o -", "export -f pprof -o -"],
];

test("cap 65534, thread 4 billion and a time near 2^64 cost almost nothing", () => {
  const log = join(ROOT, "tests/fuzz/inputs/log/extremes");
  for (const command of EVERY_READER) {
    const outcome = capped(`${command} "$1"`, log, { mebibytes: command[0] === "w" ? 96 : 32 });
    assert.equal(outcome.status, 0, `${command}: ${outcome.stderr}`);
  }
  const late = logFile([start(1, 65534, 2 ** 32 - 1), ...collection(65534, 2, 3, 4, 65535)]);
  assert.match(capped('threads --csv "$1"', late, { mebibytes: 32 }).stdout, /^4294967295,/m);
});

// In the time that the cap allows, only work that is linear can get through these.
test("ids that differ only in their upper halves do not collide", { skip: IS_SANITIZED }, () => {
  const count = 150_000;
  const one = logBytes([event(211, 1, NO_CAP, u64(0), u64(1), u64(1), u64(1))]);
  const [first, size] = [one.indexOf("datb") + 4, 66];
  const blocks = Buffer.alloc(count * size, one.subarray(first, -2));
  for (let i = 0; i < count; i++) {
    blocks.writeUInt32BE(i, i * size + 34);
  }
  const log = fileWith(Buffer.concat([one.subarray(0, first), blocks, u16(0xffff)]));
  const outcome = capped('ticky --csv "$1"', log, { mebibytes: 256, seconds: 3 });
  assert.equal(lines(outcome.stdout).length, count + 1, outcome.stderr);
});

test("headers inside headers are parsed only a few times", () => {
  const type = (size: number): Buffer => Buffer.concat([cstr("etb"), u16(1), u16(0), u32(size)]);
  const nested = Buffer.concat([type(20), text("hdrbhetb"), type(0), u32(0), cstr("ete")]);
  const bad = Buffer.concat([text("hdrbhetb"), Buffer.alloc(4_000_000, nested), text("junk")]);
  const log = fileWith(Buffer.concat([logBytes(caps(1)), bad, bad, bad, logBytes(threads(2))]));
  const outcome = capped('inc "$1"', log, { seconds: 2 });
  assert.equal(outcome.status, 3);
  assert.equal(lines(outcome.stdout).length, 3);
});

test("watch keeps up with tiny blocks on caps with high numbers", { skip: IS_SANITIZED }, () => {
  const log = logFile(many(100_000, (i) => start(i, 65534 - (i % 2), 1)));
  const outcome = capped("watch --once -n 1h -", log, { mebibytes: 256, seconds: 2 });
  assert.equal(JSON.parse(outcome.stdout).events, 100_000);
});

test("the viewer answers once for a track that is named many times", async () => {
  await using server = await Server.start("view", awkward("plain"));
  const ask = async (tracks: string): Promise<string> =>
    (await server.fetch("window", { level: 12, count: 4000, tracks })).text();
  assert.equal(await ask("cap-0,cap-00,gc,cap-0"), await ask("cap-0,gc"));
});

test("watch keeps up with a new band in every census", { skip: IS_SANITIZED }, () => {
  const log = logFile(many(20_000, (i) => census(i, [`band ${i}`])));
  const outcome = capped('watch --once "$1" -n 1h', log, { mebibytes: 256, seconds: 2 });
  assert.equal(JSON.parse(outcome.stdout).bands[0].name, "band 20000");
});
