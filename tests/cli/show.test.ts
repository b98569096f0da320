// show and inc, against ghc-events and the corpus, and show's filters.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { zstdDecompressSync } from "node:zlib";
import {
  create,
  event,
  fileWith,
  label,
  logFile,
  marker,
  message,
  STATUS,
  start,
  stop,
  u32,
  wake,
} from "./support/builder.ts";
import {
  assertSameText,
  awkward,
  CORPUS,
  corpusLogs,
  EVLOG,
  evlog,
  json,
  lines,
  NEEDS_CORPUS,
  output,
  readTsv,
  run,
  workloadLogs,
} from "./support/run.ts";

/** The differences of docs/ghc-events.md that real logs show. */
function corrected(text: string): string {
  return text.replaceAll("(waiting for data to be globalised)", "(blocked in throwTo)");
}

for (const log of workloadLogs()) {
  for (const command of ["show", "show caps", "inc"]) {
    test(`${command} equals ghc-events on ${basename(log)}`, () => {
      const args = [...command.split(" "), log];
      assertSameText(output(...args), corrected(run("ghc-events", args).stdout));
    });
  }
}

test("every corpus log has its count and its expected output", NEEDS_CORPUS, () => {
  const rows = readTsv(join(CORPUS, "index.tsv"));
  assert.equal(rows.length, corpusLogs().length);
  for (const { name, events, state } of rows) {
    const log = corpusLogs().find((path) => basename(path).startsWith(`${name}.eventlog`)) ?? "";
    const info = json("info", log);
    assert.deepEqual(
      [name, info.events, info.complete],
      [name, Number(events), state === "complete"],
    );

    const packed = readFileSync(join(CORPUS, "expected", `${name}.show.zst`));
    let actual = output("show", log);
    if (name?.startsWith("mercury")) {
      assert.equal(actual.match(/: Interned string: ".+" with id \d+$/gm)?.length, 4);
      const description = actual.match(/^39: (.*) \(size variable\)$/m)?.[1] ?? "";
      actual = actual
        .replace(/Interned string: .*/g, description)
        .replace("About to call the program entry point", "spark fizzled");
    }
    assertSameText(actual, corrected(zstdDecompressSync(packed).toString()));
  }
});

test("show threads equals ghc-events, but for labels and wake-ups across caps", () => {
  const log = awkward("plain");
  const moved = /has label|waking up/;
  const keep = (text: string) => lines(text).filter((line) => !moved.test(line));
  const ours = output("show", "threads", log);
  assert.deepEqual(keep(ours), keep(run("ghc-events", ["show", "threads", log]).stdout));

  let group = "";
  for (const line of lines(ours)) {
    group = line.match(/^Just (\d+)$/)?.[1] ?? group;
    if (moved.test(line)) {
      assert.match(line, new RegExp(`thread ${group} `));
    }
  }
});

test("groups that spill to a temporary file come out whole and in order", () => {
  const filler = "x".repeat(20_000);
  const events = Array.from({ length: 1500 }, (_, i) => message(i + 1, (i * 7) % 5, filler));
  const expected = [0, 1, 2, 3, 4].flatMap((cap) => [
    `Just ${cap}`,
    ...events.filter((e) => e.cap === cap).map((e) => `  ${e.time}: cap ${cap}: ${filler}`),
  ]);
  assertSameText(
    output("show", "caps", "--no-header", logFile(events)),
    `${expected.join("\n")}\n`,
  );
});

const story: string = logFile([
  create(10, 0, 5),
  start(20, 0, 5),
  label(30, 0, 5, "worker"),
  marker(40, 0, "phase two"),
  message(50, 0, "hello"),
  stop(60, 0, 5, STATUS.mvar),
  start(70, 1, 6),
  wake(80, 1, 5, 0),
  marker(90, 1, "phase"),
  stop(100, 1, 6, STATUS.blackHole, 5),
]);

function times(...args: string[]): number[] {
  return lines(output("show", "--no-header", ...args, story)).map((line) =>
    Number.parseInt(line, 10),
  );
}

test("filters choose events", () => {
  assert.deepEqual(times("--from", "20ns", "--to", "0.05us"), [20, 30, 40]);
  assert.deepEqual(times("--from", "marker:phase t", "--to", "marker:phase"), [40, 50, 60, 70, 80]);
  assert.deepEqual(times("--from", "marker:phase"), [90, 100]);
  assert.deepEqual(times("--cap", "1"), [70, 80, 90, 100]);
  assert.deepEqual(times("--thread", "worker"), [10, 20, 30, 40, 50, 60, 80]);
  assert.deepEqual(times("--thread", "6", "--from", "80ns"), [90, 100]);
  assert.deepEqual(times("--type", "run_thread,STOP_THREAD", "--type", "8"), [20, 60, 70, 80, 100]);
  assert.deepEqual(times("--type", "user"), [40, 50, 90]);
  assert.deepEqual(times("--grep", "^(hello|marker: phase)$"), [50, 90]);
});

test("--thread takes each type of event that begins with a thread", () => {
  const ids = [3, 5, 6, 13, 14, 64, 110];
  const log = logFile([
    start(1, 0, 1),
    ...ids.map((id) => event(id, 10 + id, 0, u32(7), u32(0), u32(0))),
  ]);
  assert.equal(lines(output("show", "--no-header", "--thread=7", log)).length, ids.length);
  assert.equal(output("show", "--no-header", "--thread=1", log), "1: cap 0: running thread 1\n");
});

test("--labels names a thread from its first event on", () => {
  const shown = lines(output("show", "--no-header", "--labels", story));
  assert.equal(shown[0], '10: cap 0: creating thread 5 "worker"');
  assert.equal(shown[2], '30: cap 0: thread 5 has label "worker"');
  assert.equal(
    shown.at(-1),
    '100: cap 1: stopping thread 6 (blocked on black hole owned by thread 5 "worker")',
  );
});

test("--pretty-time keeps the leading zeros of nanoseconds", () => {
  const log = logFile([1000, 1002003004, 1234000000450].map((time) => message(time, 0, "m")));
  assert.deepEqual(lines(output("show", "--pretty-time", "--no-header", log)), [
    "  0s   0ms   1.0   us: cap 0: m",
    "  1s   2ms   3.004 us: cap 0: m",
    "1234s   0ms   0.450 us: cap 0: m",
  ]);
});

test("wrong usage exits 2, and a name that the log lacks exits 1", () => {
  const cases: [string[], number, RegExp][] = [
    [["--from", "5"], 2, /no unit[\s\S]*5ms/],
    [["--from", "2s", "--to", "1s"], 2, /is after/],
    [["--type", "nonsense"], 2, /not an event type/],
    [["--grep", "("], 2, /regular expression/],
    [["--cap", "x"], 2, /not a cap/],
    [["--frobnicate"], 2, /no option --frobnicate/],
    [["--thread", "nobody"], 1, /no thread labelled "nobody"/],
    [["--to", "marker:never"], 1, /no marker/],
  ];
  for (const [args, status, words] of cases) {
    const outcome = evlog("show", story, ...args);
    assert.deepEqual([args, outcome.status, outcome.stdout], [args, status, ""]);
    assert.match(outcome.stderr, words);
  }
});

test("control characters go through a pipe, but not to a terminal", () => {
  const log = logFile([message(1, 0, "\x1b]0;title\x07")]);
  assert.ok(output("inc", log).includes("\x1b]0;title\x07"));
  const onTerminal = run("script", ["-qec", `${EVLOG} inc ${log}`, fileWith("")]).stdout;
  assert.match(onTerminal, /cap 0: \\x1b\]0;title\\x07/);
});
