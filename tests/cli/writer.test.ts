// The writer, against GHC's runtime, ghc-events and the system's own tools.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  assertSameText,
  BUILD,
  CORPUS,
  json,
  lines,
  NEEDS_CORPUS,
  output,
  ROOT,
  run,
  scratch,
  workload,
} from "./support/run.ts";
import { readWire } from "./support/wire.ts";

const SCHEDULER: string = join(BUILD, "examples/scheduler");
const REPOST: string = join(BUILD, "tests/repost");
const ANSWER: string = "148933 primes below 2000000\n";

function succeed(program: string, ...args: readonly string[]): string {
  const outcome = run(program, args);
  assert.equal(outcome.status, 0, `${program}: ${outcome.stderr}`);
  return outcome.stdout;
}

function exampleLog(): string {
  const log = scratch("example.eventlog");
  assert.equal(succeed(SCHEDULER, log), ANSWER);
  return log;
}

test("ghc-events reads and validates the example's log", () => {
  const log = exampleLog();
  assertSameText(succeed("ghc-events", "show", log), output("show", log));
  for (const machine of ["threads", "threadpool", "threadrun", "sparks"]) {
    assert.match(succeed("ghc-events", "validate", machine, log), /^Valid/, machine);
  }
  assert.equal(json("validate", log).valid, true);
  const { sparks } = json("summary", log);
  assert.deepEqual([sparks.total, sparks.converted + sparks.fizzled], [200, 200]);
  assert.match(output("show", log), /has label "search-\d+"/);
  assert.doesNotMatch(output("show", log), /: env: /);
});

test("the header is that of GHC 9.14, byte for byte", NEEDS_CORPUS, () => {
  const ghc = readWire(join(CORPUS, "logs/hls-9.14.1.eventlog"));
  assert.deepEqual(readWire(exampleLog()).header, ghc.header);
});

test("GHC's own events, posted again, have GHC's bytes", () => {
  const HEAP_CENSUS = 207; // Its first field has been widened since GHC 9.0.
  const payloads = (log: string): string[] =>
    readWire(log)
      .events.filter(({ id }) => id !== HEAP_CENSUS)
      .map(({ id, cap, payload }) => `${id} ${cap} ${payload.toString("hex")}`)
      .sort();
  for (const name of ["threads", "sparks", "nonmoving"]) {
    const again = scratch("again.eventlog");
    succeed(REPOST, workload(name), again);
    assertSameText(payloads(again).join("\n"), payloads(workload(name)).join("\n"));
    assert.ok(Math.max(...readWire(again).blockSizes) <= 2 ** 21);
  }
});

test("the lines on stderr are those of a -debug GHC program", () => {
  const folder = scratch("traced");
  mkdirSync(folder);
  const [program, log] = [join(folder, "Traced"), join(folder, "traced.eventlog")];
  const source = join(ROOT, "tests/tools/Traced.hs");
  succeed("ghc", "-debug", "-rtsopts", "-outputdir", folder, "-o", program, source);
  succeed(program, "+RTS", "-V0", "-l", `-ol${log}`);
  // GHC 9.0 misspells one line. Its leader's GC_END is printed after, but stamped before, the sync.
  const ghc = run(program, ["+RTS", "-V0", "-v"])
    .stderr.replaceAll(": thead ", ": thread ")
    .replaceAll(/^(.*all caps stopped for GC\n)(.*finished GC\n)/gm, "$2$1");
  const ours = run(REPOST, [log, "-"]).stderr.replaceAll(/^[ 0-9a-f]{12}: /gm, "");
  assert.match(ghc, /\["waiter"\] stopped \(blocked on STM\)/);
  assertSameText(ours, ghc);
});

test("the letter t adds times to the lines", () => {
  const printed = lines(run(SCHEDULER, ["-", "-aut"]).stderr);
  assert.ok(printed.some((line) => line.endsWith(": cap 0: User marker: counting")));
  for (const line of printed) {
    assert.match(line, /^[ 0-9a-f]{12}: [ 0-9]{9,}: /);
    assert.doesNotMatch(line, /thread|spark/);
  }
});

test("readelf lists the probes", () => {
  const notes = succeed("readelf", "-n", SCHEDULER);
  const probes = [...notes.matchAll(/Provider: HaskellEvent\s+Name: (\w+)/g)].map(
    ([, name]) => name,
  );
  assert.equal(new Set(probes).size, 44);
  for (const name of ["create__thread", "thread_wakeup", "gc__stats", "capset__assign__cap"]) {
    assert.ok(probes.includes(name), name);
  }
});

test("gdb stops on a probe, with its arguments, although its class is off", () => {
  const commands = [
    "tbreak -probe-stap HaskellEvent:capset__create",
    "run",
    'printf "capset %d of type %d\\n", $_probe_arg0, $_probe_arg1',
    "tbreak -probe-stap HaskellEvent:user__marker",
    "continue",
    'printf "cap %d: %s\\n", $_probe_arg0, $_probe_arg1',
  ].flatMap((command) => ["-ex", command]);
  const program = ["--args", SCHEDULER, scratch("probed.eventlog"), "-a"];
  const printed = succeed("gdb", "-nx", "-batch", ...commands, ...program);
  assert.match(printed, /^capset 0 of type 2$/m);
  assert.match(printed, /^cap 0: counting$/m);
});

test("EVL_NO_TRACING leaves no trace", () => {
  const untraced = join(BUILD, "examples/scheduler_untraced");
  assert.equal(succeed(untraced, "/no/such/folder/log"), ANSWER);
  assert.doesNotMatch(succeed("nm", untraced), / [A-Z] evl_/);
  assert.doesNotMatch(succeed("readelf", "-n", untraced), /HaskellEvent/);
});

test("the library exports only its own names, and needs only libc", () => {
  const library = join(ROOT, "build/libevlog-writer");
  const symbols = [
    ...lines(succeed("nm", "--dynamic", "--defined-only", "--just-symbols", `${library}.so`)),
    ...lines(succeed("nm", "--extern-only", "--defined-only", "--just-symbols", `${library}.a`)),
  ];
  assert.ok(symbols.includes("evl_trace_start_file"));
  assert.deepEqual(
    symbols.filter((name) => !/^(evl_|_\.stapsdt\.base$|\S+\.o:$|$)/.test(name)),
    [],
  );
  const needed = succeed("readelf", "--dynamic", `${library}.so`).match(/(?<=library: \[)[^\]]+/g);
  assert.deepEqual(
    needed?.filter((name) => !/^(libc\.|libpthread\.|ld-)/.test(name)),
    [],
  );
});
