// The text of events that no workload has, and the quirks of particular writers.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  cstr,
  type Event,
  event,
  logFile,
  NO_CAP,
  text,
  u8,
  u16,
  u32,
  u64,
  VARIABLE,
} from "./support/builder.ts";
import { assertSameText, lines, output, run } from "./support/run.ts";

function one(id: number, ...fields: Buffer[]): Event {
  return event(id, 7, NO_CAP, ...fields);
}

function texts(events: readonly Event[], declared: Record<number, number> = {}): string[] {
  const shown = output("show", "--no-header", logFile(events, declared));
  return lines(shown).map((line) => line.replace(/^7: /, ""));
}

test("rare events read as in ghc-events", () => {
  const log = logFile([
    one(3, u32(1)),
    one(5, u32(1)),
    one(6, u32(1), u16(2)),
    one(7),
    one(13, u32(1)),
    one(17, u16(4)),
    one(23, text("7.10")),
    one(24, text("a b")),
    one(25, u32(1), u16(9)),
    one(30, u32(0), cstr("é1", "", '\x0eH"\\\x01\x7f\n', "", "")),
    one(31, u32(0)),
    one(36),
    one(37),
    one(42, text("name"), u32(3)),
    one(56, u64(0xabc), u16(1), u16(2)),
    ...[60, 61, 108, 109, 111, 112, 113, 212].map((id) => one(id)),
    ...[62, 63, 110].map((id) => one(id, u32(9))),
    one(64, u32(1), u32(2)),
    one(65, u16(1), u64(2)),
    one(66, u16(1)),
    one(67, u8(0x55), u32(1), u32(2), u16(3), u32(4), u32(5)),
    one(68, u8(0x5c), u32(1), u32(2), u16(3), u32(4), u32(5), u32(6)),
    one(69, u8(0x50), u32(1), u32(2), u32(3), u32(4)),
    one(90, u32(0), u32(1), u32(2), u32(3)),
    one(91, u32(0), u64(4096)),
    ...[100, 103, 104].map((id) => one(id, u64(255), u32(26))),
    ...[101, 102, 105, 106, 107].map((id) => one(id, u64(0))),
    one(140, u32(1), text("cycles")),
    one(141, u32(1), u64(2), u64(3)),
    one(142, u32(1), u64(2)),
    one(160, u8(0), u64(5), u32(8), cstr("M", "", "T", "", "", "", "drag")),
    one(161, u32(1), cstr("l", "M", "M.hs:1"), u8(0x63)),
    one(163, u8(0), u64(16), u8(0)),
    one(166, u64(1), u64(2)),
    one(169, u64(0x4321), cstr("sat_info", "21", "Int", "main", "Main", "A.hs:5")),
    one(211, u64(1), u64(2), u64(3), u64(4)),
    one(150, u16(1)),
  ]);
  assertSameText(output("show", log), run("ghc-events", ["show", log]).stdout);
  assertSameText(output("inc", log), run("ghc-events", ["inc", log]).stdout);
});

test("events that Debian's ghc-events cannot read", () => {
  assert.deepEqual(
    texts([
      one(181, text("a\u00a0é\n\u200b"), u8(0xff), u8(0xe2), u8(0x82)),
      one(207, u16(48), u32(1), u32(2), u32(3)),
      one(208, u32(1), u32(2)),
      one(210, u64(1), u16(2), cstr("k", "n")),
      one(210, u64(1), u16(2), cstr("k", "n"), u64(255), cstr("{}")),
      one(160, u8(0), u64(5), u32(10), cstr("", "", "", "", "", "", "")),
      one(164, u8(0), u64(8), cstr("band"), text("later")),
      one(23, u8(0xe9)),
      one(19, u8(0xff), text("!")),
    ]),
    [
      "binary message a\u00a0é.....",
      "nonmoving heap census 48: 1 active segments, 2 filled segments, 3 live blocks",
      "nonmoving segments pruned: 1 pruned segments, 2 free segments retained",
      "ticky counter definition 1, arity: 2, def kinds: k, name: n, itbl: 0",
      "ticky counter definition 1, arity: 2, def kinds: k, name: n, itbl: ff",
      "start heap profiling 0 at sampling period 5 broken down by unknown 10",
      "heap prof sample 0, residency 8, label band",
      "compiler version is é",
      "\ufffd!",
    ],
  );
});

function reasons(codes: readonly number[], declared: Record<number, number>): string[] {
  const stops = codes.map((code) => one(2, u32(1), u16(code), u32(3)));
  return texts(stops, declared).map((line) => line.replace(/^stopping thread 1 \((.*)\)$/, "$1"));
}

test("stop statuses in each era", () => {
  assert.deepEqual(reasons([8, 16, 18, 19, 20, 21, 99], { 58: VARIABLE, 59: 0 }), [
    "blocked on black hole owned by thread 3",
    "blocked in a foreign call",
    "blocked in throwTo",
    "thread migrating",
    "blocked reading an MVar",
    "blocked on I/O completion",
    "No stop thread status",
  ]);
  assert.deepEqual(reasons([7, 8, 9, 13, 19], { 58: VARIABLE }), [
    "blocked on an MVar",
    "blocked reading an MVar",
    "blocked on black hole owned by thread 3",
    "blocked in STM retry",
    "blocked in throwTo",
  ]);
});

test("sizes that writers declared wrongly", () => {
  const old = [one(17, u16(2)), one(0, u32(1)), one(2, u32(1), u16(4))];
  assert.deepEqual(texts(old, { 0: 8, 2: 10, 17: 0 }), [
    "startup: 2 capabilities",
    "creating thread 1",
    "stopping thread 1 (thread blocked)",
  ]);
  const slipped = [one(55, u64(1), u16(2), u64(3)), one(201, u32(4)), one(212)];
  assert.deepEqual(texts(slipped, { 55: 14, 201: 0, 212: 32 }), [
    "task 0x1 created on cap 2 with OS kernel thread 3",
    "concurrent mark ended: marked 4 objects",
    "ticky begin counter sample",
  ]);
  assert.deepEqual(texts([one(207, u8(3), u32(1), u32(2), u32(3)), one(1, u16(1))]), [
    "nonmoving heap census 8: 1 active segments, 2 filled segments, 3 live blocks",
    "Type 1",
  ]);
});

test("Mercury's old ids", () => {
  assert.deepEqual(texts([one(39, text("s"), u32(1)), one(40)], { 39: VARIABLE }), [
    'Interned string: "s" with id 1',
    "About to call the program entry point",
  ]);
});

test("an IPE event's length may be wrong by one, wrap, or cover added fields", () => {
  const ipe = (type: string, slip: number, extra = ""): Event => {
    const made = one(169, u64(1), cstr("n", "2", type, "l", "M", "loc"), text(extra));
    return { ...made, statedLength: (made.payload.length + slip) % 65536 };
  };
  const events = [
    ipe("t", 0),
    ipe("t", 1),
    ipe("t", -1),
    ipe("t".repeat(65530), 1),
    ipe("t", 0, "new"),
  ];
  assert.deepEqual(texts(events), Array(events.length).fill("Info Table: 1:2:n - loc"));
});
