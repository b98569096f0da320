// What holds for every command: its options, its outputs, and its warnings.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { fileWith, logBytes } from "./support/builder.ts";
import { census, SECOND } from "./support/profiles.ts";
import { awkward, EVLOG, evlog, json, output, run, scratch, workload } from "./support/run.ts";

const LOG: string = awkward("plain");

test("an option has to be written in full, and has to apply", () => {
  const mistakes: [string[], RegExp][] = [
    [["watch", "--to", "5", LOG], /has no option --to\n/],
    [["gc", "--js", LOG], /has no option --js\n/],
    [["watch", "--quiet=1", LOG], /has no option --quiet=1/],
    [["validate", "threads", "--table", "caps", LOG], /--table/],
    [
      ["export", "-f", "sqlite", "--table", "threads", "--grep", "x", "-o", scratch("x.db"), LOG],
      /--grep does not apply/,
    ],
    [["export", "-f", "csv", "-o", "", LOG], /needs a name/],
    [["compare", "-", "-"], /only one input/],
  ];
  for (const [args, message] of mistakes) {
    const outcome = evlog(...args);
    assert.match(outcome.stderr, message);
    assert.equal(outcome.status, 2);
  }
  assert.equal(output("gc", "--top=2", LOG), output("gc", "--top", "2", LOG));
});

test("an output's name compresses it", () => {
  for (const [command, start] of [
    ["cut", "hdrb"],
    ["scrub", "hdrb"],
    ["report", "<!do"],
  ] as const) {
    const path = scratch("out.gz");
    output(command, LOG, "-o", path);
    assert.equal(gunzipSync(readFileSync(path)).toString("latin1", 0, 4), start);
  }
});

test("-o /dev/stdout adds to the file that the shell has opened", () => {
  const path = fileWith("kept\n");
  run("sh", ["-c", '"$0" export -f csv --table logs -o /dev/stdout "$1" >>"$2"', EVLOG, LOG, path]);
  assert.match(readFileSync(path, "utf8"), /^kept\nlog,/);
});

test("a broken budget fails even if nobody reads the report", () => {
  const script = `trap '' PIPE; set -o pipefail; { sleep 0.2; "$0" summary --fail-if 'elapsed_ns>1ns' "$1"; } | true`;
  const outcome = run("bash", ["-c", script, EVLOG, LOG]);
  assert.match(outcome.stderr, /over budget/);
  assert.equal(outcome.status, 1);
});

test("joined runs get one warning from every analysis, also after an edit", () => {
  const joined = fileWith(
    Buffer.concat(["heap", "timeprof"].map((name) => readFileSync(workload(name)))),
  );
  const edited = scratch("edited.eventlog");
  const warnings = (...args: string[]): number =>
    evlog(...args).stderr.match(/of different runs/g)?.length ?? 0;
  assert.equal(warnings("cut", joined, "-o", edited), 1);
  for (const command of [
    "summary",
    "heap",
    "hotspots",
    "ticky",
    "report -o /dev/null",
    "export -f folded",
  ]) {
    const counts = [joined, edited].map((log) => warnings(...command.split(" "), log));
    assert.deepEqual(counts, [1, 1], command);
  }
});

test("a census that was cut off is still left out after a repair", () => {
  // Before GHC 8.10 nothing marks a census's end.
  const events = [1, 2].flatMap((n) =>
    census(n * SECOND, [
      ["a", 100],
      ["b", 200],
    ]).slice(0, -1),
  );
  const cut = fileWith(logBytes(events).subarray(0, -10));
  const repaired = scratch("repaired.eventlog");
  output("cut", cut, "-o", repaired);
  assert.deepEqual(
    [cut, repaired].map((log) => json("heap", log).censuses),
    [1, 1],
  );
});
