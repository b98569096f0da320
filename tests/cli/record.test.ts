import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { Running } from "./support/live.ts";
import { EVLOG, json, output, ROOT, run, scratch, WORKLOADS } from "./support/run.ts";

const [major = 0, minor = 0] = run("ghc", ["--numeric-version"]).stdout.split(".").map(Number);
const ALWAYS_LOGS: boolean = major * 100 + minor >= 904;
const EVENTLOG: string[] = ALWAYS_LOGS ? [] : ["-eventlog"];
const objects: string = scratch("objects");
mkdirSync(objects);

function linked(name: string, ...flags: readonly string[]): string {
  const program = join(objects, name);
  const source = join(ROOT, "tests/tools/Recorded.hs");
  const ghc = run("ghc", ["-v0", "-outputdir", objects, "-o", program, ...flags, source]);
  assert.equal(ghc.status, 0, ghc.stderr);
  return program;
}

const APP: string = linked("app", "-rtsopts", ...EVENTLOG);

function newFolder(): string {
  const folder = scratch("with space");
  mkdirSync(folder);
  return folder;
}

async function record(t: TestContext, folder: string, ...args: readonly string[]) {
  const running = new Running(t, EVLOG, ["record", ...args], folder);
  return { status: await running.ended, stdout: running.stdout, stderr: running.stderr };
}

test("record passes the arguments on, keeps the exit status, and prints the summary", async (t) => {
  const folder = newFolder();
  for (const [code, log] of [
    [0, "app.eventlog"],
    [7, "app.2.eventlog"],
  ] as const) {
    const { status, stdout, stderr } = await record(
      t,
      folder,
      "--",
      APP,
      `${code}`,
      "a b",
      "--",
      "+RTS",
    );
    assert.equal(status, code);
    assert.equal(stdout, `["${code}","a b","--","+RTS"]\n${output(join(folder, log))}`);
    assert.equal(stderr, `evlog: the log is ${log}\n`);
  }
});

test("--json has standard output to itself, and budgets are checked", async (t) => {
  const log = join(newFolder(), "my log");
  const args = [
    "--json",
    "--fail-if",
    "allocated_bytes>1",
    "-o",
    log,
    "--",
    APP,
    "0",
    "+RTS",
    "-A8m",
  ];
  const { status, stdout, stderr } = await record(t, newFolder(), ...args);
  assert.equal(status, 1);
  assert.deepEqual(JSON.parse(stdout), json("summary", log));
  assert.ok(JSON.parse(stdout).arguments.includes("-A8m"));
  assert.match(stderr, /^\["0"\]\n.*allocated_bytes/s);
});

test("--heap and --sparks record what they say, and replace no file", async (t) => {
  const folder = newFolder();
  writeFileSync(join(folder, "heap.hp"), "precious");
  const heap = await record(
    t,
    folder,
    "--heap",
    "--",
    join(WORKLOADS, "build/heap"),
    "2000",
    "+RTS",
    "-i0",
  );
  assert.match(heap.stdout, /has a heap profile/);
  assert.equal(readFileSync(join(folder, "heap.2.hp"), "utf8"), "precious");

  await record(t, folder, "--sparks", join(WORKLOADS, "build/sparks"), "1");
  assert.match(
    output("show", "--type", "spark_create", join(folder, "sparks.eventlog")),
    /spark created/,
  );

  const again = await record(t, folder, "-o", "heap.2.hp", APP);
  assert.deepEqual([again.status, again.stdout], [1, ""]);
  assert.match(again.stderr, /heap.2.hp exists already/);
});

test("a program with no eventlog support is not run", { skip: ALWAYS_LOGS }, async (t) => {
  const { status, stdout, stderr } = await record(t, newFolder(), linked("plain"));
  assert.deepEqual([status, stdout], [1, ""]);
  assert.match(stderr, /linked without eventlog support\n {2}Link it with -eventlog -rtsopts/);
});

test("a program that refuses RTS flags is told to be linked with -rtsopts", async (t) => {
  const folder = newFolder();
  const { status, stderr } = await record(t, folder, "--heap", linked("locked", ...EVENTLOG));
  assert.equal(status, 1);
  assert.match(stderr, /wrote no eventlog\n.*link it with -rtsopts/);
  assert.deepEqual(readdirSync(folder), []);
});

test("what is no Haskell program gets an error, with a shell's status", async (t) => {
  const folder = newFolder();
  writeFileSync(join(folder, "text"), "");
  for (const [program, status, error] of [
    ["./absent", 127, /cannot run .\/absent: No such file/],
    ["./text", 126, /cannot run .\/text: Permission denied/],
    ["true", 1, /Name the Haskell program itself/],
  ] as const) {
    const outcome = await record(t, folder, program);
    assert.equal(outcome.status, status);
    assert.match(outcome.stderr, error);
  }
});

test("Ctrl-C stops the program, and its whole log is summarised", async (t) => {
  const folder = newFolder();
  const terminal = new Running(
    t,
    "script",
    ["-qec", `exec ${EVLOG} record ${APP} wait`, "/dev/null"],
    folder,
  );
  await terminal.until(() => terminal.stdout.includes('["wait"]'));
  terminal.child.stdin.write("\x03");
  assert.equal(await terminal.ended, 130);
  assert.match(terminal.stdout, /Allocated/);
  assert.equal(json("summary", join(folder, "app.eventlog")).complete, true);
});

test("signals are passed on, and a log that they spoil does not hide the status", async (t) => {
  for (const [signal, status] of [
    ["SIGTERM", 143],
    ["SIGINT", 130],
  ] as const) {
    const folder = newFolder();
    const running = new Running(t, EVLOG, ["record", APP, "wait"], folder);
    await running.until(() => running.stdout.includes("wait"));
    running.child.kill(signal);
    assert.equal(await running.ended, status);
    assert.match(running.stderr, /was ended by a signal/);
    assert.ok(existsSync(join(folder, "app.eventlog")));
  }
});

test("record refuses the runtime's -ol, but not an argument of the program's that looks like it", async (t) => {
  const ofRuntime = await record(t, newFolder(), "--", APP, "0", "+RTS", "-olother");
  assert.match(ofRuntime.stderr, /name the log with evlog's -o/);
  const ofProgram = await record(t, newFolder(), "--", APP, "0", "-old", "+RTS", "-A2m");
  assert.deepEqual([ofRuntime.status, ofProgram.status], [2, 0]);
});
