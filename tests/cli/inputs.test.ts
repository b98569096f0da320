// Logs as people have them: compressed, piped, killed, damaged, or not logs at all.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { test } from "node:test";
import {
  cstr,
  event,
  fileWith,
  logBytes,
  message,
  NO_CAP,
  text,
  u16,
  u32,
  u64,
} from "./support/builder.ts";
import {
  assertSameText,
  awkward,
  EVLOG,
  evlog,
  lines,
  output,
  ROOT,
  run,
  scratch,
} from "./support/run.ts";

const READABLE: [name: string, events: number, status: number, warning: RegExp][] = [
  ["plain", 2575, 0, /^$/],
  ["killed.eventlog.zst", 170859, 0, /cut short/],
  ["cut-mid-event", 1269, 0, /cut short, inside an event, at byte 29970/],
  ["no-end-marker", 2575, 0, /cut short/],
  ["header-only", 0, 0, /--eventlog-flush-interval/],
  ["zero-padded", 1269, 3, /zeros/],
  ["overwritten", 401 + 1340, 3, /damaged at byte 11174 .* skipped 18132 bytes/],
  ["bad-utf8", 2575, 0, /^$/],
  ["restarted", 574, 0, /^$/],
  ["two-streams", 546 + 574, 0, /^$/],
  ["forked-child", 562, 0, /^$/],
];

for (const [name, events, status, warning] of READABLE) {
  test(`${name} has ${events} events`, () => {
    for (const args of [["show", "--no-header"], ["inc"], ["info", "--json"], ["summary"]]) {
      const outcome = evlog(...args, awkward(name));
      assert.equal(outcome.status, status);
      assert.match(outcome.stderr, warning);
      if (args[0] === "info") {
        const info = JSON.parse(outcome.stdout);
        assert.deepEqual([info.events, info.complete], [events, outcome.stderr === ""]);
      } else if (args[0] !== "summary") {
        assert.equal(lines(outcome.stdout).length, events);
      }
    }
  });
}

test("logs of different runs that were joined get a warning from the analyses", () => {
  const joined = Buffer.concat(["plain", "throw-to"].map((name) => readFileSync(awkward(name))));
  assert.match(run(EVLOG, ["summary", "-"], joined).stderr, /different runs[\s\S]*evlog merge/);
});

test("a bad byte becomes U+FFFD, and throwTo is named", () => {
  assert.equal(output("show", awkward("bad-utf8")).match(/\ufffd/g)?.length, 1);
  assert.match(output("show", awkward("throw-to")), /stopping thread 5 \(blocked in throwTo\)/);
});

test("what cannot be read gets one line that says why", () => {
  const cases: [string, RegExp][] = [
    [awkward("crlf-mangled"), /line-end conversion/],
    [awkward("cut-in-header"), /cut short inside the header/],
    [awkward("empty"), /empty/],
    [ROOT, /directory/],
    [scratch("absent.eventlog"), /No such file/],
    [fileWith("version https://git-lfs.github.com/spec/v1\noid sha256:0\n"), /Git LFS/],
    [fileWith("\tTue Jan  5 2027 Time and Allocation Profiling Report  (Final)\n"), /\.prof/],
    [fileWith('JOB "app"\nDATE "today"\n'), /evlog heap/],
    [fileWith("hello"), /not an eventlog/],
  ];
  for (const [file, words] of cases) {
    const outcome = evlog("show", file);
    assert.deepEqual([outcome.status, outcome.stdout, lines(outcome.stderr).length], [1, "", 1]);
    assert.ok(outcome.stderr.includes(file));
    assert.match(outcome.stderr, words);
  }
  assert.match(run(EVLOG, ["info", "-"], Buffer.alloc(0)).stderr, /standard input: it is empty/);
});

test("compressed files, pipes and FIFOs give the same output", () => {
  const bzipped = fileWith(run("bzip2", ["-c", awkward("plain")]).bytes);
  const files = ["", ".gz", ".xz", ".zst"].map((ending) => awkward(`plain.eventlog${ending}`));
  for (const command of ["show", "inc", "summary"]) {
    const expected = output(command, awkward("plain"));
    for (const file of [...files, bzipped]) {
      assert.equal(output(command, file), expected);
      assert.equal(run(EVLOG, [command, "-"], readFileSync(file)).stdout, expected);
      const script = 'mkfifo "$1"; cat "$2" > "$1" & "$3" "$4" "$1"';
      const args = ["-c", script, "-", scratch("fifo"), file, EVLOG, command];
      assert.equal(run("bash", args).stdout, expected);
    }
  }
});

test("a compressed file that is cut short gives what it can, and says so", () => {
  const packed = readFileSync(awkward("killed.eventlog.zst"));
  const outcome = evlog("inc", fileWith(packed.subarray(0, packed.length / 2)));
  assert.equal(outcome.status, 3);
  assert.match(outcome.stderr, /compressed data is cut short/);
  assert.ok(lines(outcome.stdout).length > 50_000);
  assert.ok(output("inc", awkward("killed.eventlog.zst")).startsWith(outcome.stdout));
});

test("inc force follows a growing file", { timeout: 60_000 }, async () => {
  const whole = readFileSync(awkward("plain"));
  const firstPart = readFileSync(awkward("cut-mid-event"));
  const file = fileWith(firstPart);
  const child = spawn(EVLOG, ["inc", "force", file]);
  const seen: string[] = [];
  for await (const line of createInterface(child.stdout)) {
    seen.push(line);
    if (seen.length === 1269) {
      appendFileSync(file, whole.subarray(firstPart.length));
    } else if (seen.length === 2575) {
      break;
    }
  }
  child.kill();
  await once(child, "exit");
  assert.deepEqual(seen, lines(output("inc", awkward("plain"))));
});

test("a closed pipe is quiet, and a full disk is an error", () => {
  const shell = (script: string) => run("bash", ["-c", script, EVLOG, awkward("plain")]);
  assert.equal(shell('"$0" show "$1" | head -1').stderr, "");
  const full = shell('"$0" show "$1" > /dev/full');
  assert.equal(full.status, 1);
  assert.match(full.stderr, /No space left/);
});

test("every command has help with examples", () => {
  assert.match(output("--version"), /^evlog \d+\.\d+\.\d+\n$/);
  const section = output("--help").split("Commands\n")[1]?.split("\n\n")[0] ?? "";
  const commands = [...section.matchAll(/^ {2}(\S+)/gm)].map((match) => match[1] ?? "");
  assert.ok(commands.includes("show"));
  for (const command of commands) {
    assert.match(output(command, "--help"), /Examples\n {2}.*evlog /);
  }
  assert.equal(evlog().status, 2);
  assert.equal(evlog("sumary", awkward("plain")).status, 2);
});

test("a large file, which two threads scan, reads as it does through a pipe", () => {
  const filler = "x".repeat(60);
  const events = Array.from({ length: 90_000 }, (_, i) =>
    message((i * 7919) % 5000, i % 3, filler),
  );
  // As in GHC's own logs, the events that name the program are in the last blocks.
  events.push(
    event(25, 1, NO_CAP, u32(0), u16(2)),
    event(27, 1, NO_CAP, u32(0), u16(7)),
    event(29, 1, NO_CAP, u32(0), text("GHC-9.0.2")),
    event(30, 1, NO_CAP, u32(0), cstr("app", "-v")),
    event(32, 1, NO_CAP, u32(0), u32(4242)),
    event(43, 9000, NO_CAP, u32(0), u64(1_700_000_000), u32(0)),
  );
  const whole = logBytes(events);
  const damagedAt = (share: number) => {
    const at = Math.round(whole.length * share);
    return Buffer.from(whole).fill(0xab, at, at + 4000);
  };
  const variants = [
    whole,
    whole.subarray(0, -30),
    ...[0.2, 0.55, 0.9].map(damagedAt),
    Buffer.concat([whole, readFileSync(awkward("plain"))]),
    Buffer.concat([readFileSync(awkward("plain")), whole]),
  ];
  for (const bytes of variants) {
    const file = fileWith(bytes);
    for (const command of [["show"], ["info", "--json"]]) {
      const [split, piped] = [evlog(...command, file), run(EVLOG, [...command, "-"], bytes)];
      assertSameText(split.stdout, piped.stdout);
      assert.equal(split.stderr.replaceAll(file, "standard input"), piped.stderr);
      assert.equal(split.status, piped.status);
    }
  }
  const copy = scratch("copy.eventlog");
  output("cut", "--from", "0s", fileWith(whole), "-o", copy);
  assert.equal(lines(output("inc", copy)).length, events.length);
});
