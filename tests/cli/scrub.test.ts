// evlog scrub.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  cstr,
  event,
  label,
  logFile,
  marker,
  message,
  NO_CAP,
  text,
  u8,
  u16,
  u32,
  u64,
} from "./support/builder.ts";
import { assertGhcEventsReads, assertValid, edited, shown } from "./support/editing.ts";
import { assertSameText, corpusLogs, evlog, scratch, workload } from "./support/run.ts";

const PRIVATE: string = logFile([
  event(24, 1, NO_CAP, text("SECRET invocation")),
  event(30, 2, NO_CAP, u32(0), cstr("SECRET", "--password=SECRET")),
  event(31, 3, NO_CAP, u32(0), cstr("KEY=SECRET")),
  event(250, 4, 0, text("SECRET")),
  event(9, 5, 0, text("SECRET")),
  event(164, 6, NO_CAP, u8(0), u64(8), cstr("Private.Type"), text("SECRET")),
  event(29, 7, NO_CAP, u32(0), text("GHC-9.0.2 rts_l")),
  message(8, 0, "Private message"),
  marker(9, 0, "Private marker"),
  label(10, 0, 1, "Private label"),
  event(16, 11, NO_CAP, text("Private log")),
  event(181, 12, 0, text("Private bytes")),
  event(42, 13, NO_CAP, text("Private string"), u32(1)),
  event(140, 14, NO_CAP, u32(1), text("Private perf")),
  event(160, 15, NO_CAP, u8(0), u64(1), u32(1), cstr("Private", "", "", "", "", "", "")),
  event(161, 16, NO_CAP, u32(1), cstr("Private.f", "Private", "Private.hs:1"), u8(0)),
  event(
    169,
    17,
    NO_CAP,
    u64(16),
    cstr("Private", "15", "Private", "Private", "Private", "Private"),
  ),
  event(210, 18, NO_CAP, u64(1), u16(1), cstr("Private", "Private"), u64(1), cstr("Private")),
]);

test("arguments, the environment and all that is not understood are gone", () => {
  const log = edited("scrub", PRIVATE);
  assert.doesNotMatch(readFileSync(log, "latin1"), /SECRET|Type 250/);
  assert.deepEqual(shown(log), shown(PRIVATE).slice(4));
  assert.match(evlog("scrub", PRIVATE, "-o", scratch("out")).stderr, /1 events of unknown types/);
});

test("--text leaves none of the program's words, and every time", () => {
  const log = edited("scrub", "--text", PRIVATE);
  assert.doesNotMatch(readFileSync(log, "latin1"), /SECRET|Private/);
  const times = (lines: string[]): number[] => lines.map((line) => Number.parseInt(line, 10));
  assert.deepEqual(times(shown(log)), times(shown(PRIVATE).slice(4)));
  assert.match(shown(log).join("\n"), /GHC-9\.0\.2 rts_l.*Info Table: 10:15:/s);
});

test("pseudonyms are stable, and keep spans and the runtime's own names", () => {
  const log = logFile([
    message(1, 0, "START 4711 query"),
    label(2, 0, 1, "query"),
    label(3, 0, 2, "IOManager on cap 0"),
    label(4, 0, 3, "IOManager of mine"),
    event(164, 5, NO_CAP, u8(0), u64(8), cstr("0x4a0")),
    message(6, 0, "STOP 4711 query"),
  ]);
  assert.deepEqual(shown(edited("scrub", "--text", log)), [
    "1: cap 0: START 1 text_b",
    '2: cap 0: thread 1 has label "text_b"',
    '3: cap 0: thread 2 has label "IOManager on cap 0"',
    '4: cap 0: thread 3 has label "text_c"',
    "5: heap prof sample 0, residency 8, label 0x4a0",
    "6: cap 0: STOP 1 text_b",
  ]);
});

test("real logs lose nothing else, and stay readable", () => {
  const isPrivate = /^\d+: (capset \d+: (args|env): |(cap \d+: )?program invocation)/;
  const small = corpusLogs().filter((log) => /eden|hello|stop-7|queens-6|ticky/.test(log));
  for (const log of [workload("messages"), ...small]) {
    const rest = shown(log).filter((line) => !isPrivate.test(line));
    assertSameText(shown(edited("scrub", log)).join("\n"), rest.join("\n"));
  }
  const log = edited("scrub", "--text", workload("messages"));
  assertValid(log);
  assertGhcEventsReads(log);
});
