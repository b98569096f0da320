// The sources of watch, and its screen. What it counts is in watch_order.test.ts.
import assert from "node:assert/strict";
import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import {
  cstr,
  event,
  fileWith,
  label,
  logBytes,
  message,
  NO_CAP,
  start,
  stop,
  u32,
} from "./support/builder.ts";
import {
  allTotals,
  exactTotals,
  Running,
  SocketServer,
  sendInPieces,
  summaryOf,
  Watch,
} from "./support/live.ts";
import { randomNumbers } from "./support/random.ts";
import { awkward, EVLOG, evlog, run, scratch, WORKLOADS, workload } from "./support/run.ts";
import { readWire } from "./support/wire.ts";

const PLAIN: Buffer = readFileSync(awkward("plain"));

function fifo(): string {
  const path = scratch("fifo");
  assert.equal(run("mkfifo", [path]).status, 0);
  return path;
}

function control(...commands: readonly number[]): string {
  return commands
    .map((command) => `f09e978c000f6576656e746c6f672d736f636b65740${command}`)
    .join("");
}

/** Enough of it to flush several times, with a third cap that has little to say. */
function runProgram(t: TestContext, log: string): Running {
  const args = ["8000", "+RTS", "-l", "-N3", "-qg", "-qm", `-ol${log}`];
  return new Running(t, join(WORKLOADS, "build/messages"), args);
}

test("a real program through a FIFO ends with the summary of the saved log", async (t) => {
  const [source, saved] = [fifo(), scratch("saved.eventlog")];
  const watch = new Watch(t, source, "--save", saved, "--wait", "0s");
  await runProgram(t, source).succeeds();
  await watch.succeeds();
  const summary = summaryOf(saved);
  assert.equal(summary.complete, true);
  assert.deepEqual(allTotals(watch.latest), allTotals(summary));
  assert.deepEqual(watch.latest.findings, summary.findings);
  assert.equal(watch.latest.events, readWire(saved).events.length);
  assert.ok(watch.all.some((line) => line.kind === "interval" && line.allocated_bytes > 0));
});

test("it counts those totals itself, when it has no copy to read again", async (t) => {
  const [source, patientSource, hastySource] = [fifo(), fifo(), fifo()];
  const copy = scratch("copy.eventlog");
  const patient = new Watch(t, patientSource, "--wait", "1h");
  const hasty = new Watch(t, hastySource, "--wait", "0s");
  const tee = new Running(t, "sh", [
    "-c",
    'tee "$1" "$2" <"$0" >"$3"',
    source,
    patientSource,
    hastySource,
    copy,
  ]);
  await Promise.all([runProgram(t, source), tee, patient, hasty].map((each) => each.succeeds()));
  assert.deepEqual(allTotals(patient.latest), allTotals(summaryOf(copy)));
  assert.deepEqual(exactTotals(hasty.latest), exactTotals(summaryOf(copy)));
});

for (const kind of ["TCP", "Unix"]) {
  test(`a ${kind} socket is dialled again, and each run is counted and saved`, async (t) => {
    const server = new SocketServer();
    const path = kind === "Unix" ? scratch("socket") : undefined;
    const saved = scratch("run.eventlog");
    const options = [
      "--save",
      saved,
      "--wait",
      "1h",
      "--census",
      "--start-profiling",
      "--stop-heap-profiling",
    ];
    const watch = new Watch(t, path ?? (await server.listen(t)), ...options);
    if (path) {
      await watch.until(() => watch.stderr.includes("Waiting for it"));
      await server.listen(t, path);
    }
    const threads = readFileSync(workload("threads"));
    const streams = [threads.subarray(0, 700_001), readFileSync(awkward("restarted")), threads];
    for (const [index, bytes] of streams.entries()) {
      const client = await server.client(index);
      await watch.until(() => server.received[index]?.toString("hex") === control(1, 4, 5));
      await sendInPieces(client, bytes, randomNumbers(index));
      client.end();
      const end = await watch.until(() => watch.ends[index]);
      const copy = index === 0 ? saved : saved.replace(/eventlog$/, `${index + 1}.eventlog`);
      assert.ok(readFileSync(copy).equals(bytes));
      assert.equal(end.run, index + 1);
      assert.deepEqual(allTotals(end), allTotals(summaryOf(copy)));
    }
    await watch.stop();
    assert.match(watch.stderr, /the log is cut short/);
  });
}

test("censuses are asked for again and again, and a reset or a cut header is survived", async (t) => {
  const server = new SocketServer();
  const source = `tcp:${await server.listen(t)}`;
  const watch = new Watch(
    t,
    source,
    "--census-every",
    "10ms",
    "--stop-profiling",
    "--start-heap-profiling",
  );
  const first = await server.client(0);
  await watch.until(() => server.received[0]?.toString("hex").startsWith(control(2, 3, 5, 5, 5)));
  first.resetAndDestroy();
  (await server.client(1)).end(PLAIN.subarray(0, 100));
  (await server.client(2)).end(PLAIN);
  assert.equal((await watch.until(() => watch.ends[0])).events, 2575);
  await watch.stop();
  assert.match(watch.stderr, /cut short inside the header/);
});

test("a file is followed as it appears, grows, is rewritten and is replaced", async (t) => {
  const path = scratch("app.eventlog");
  const watch = new Watch(t, path, "--wait", "1h");
  await watch.until(() => watch.stderr.includes("no such file"));
  writeFileSync(path, PLAIN.subarray(0, 20_001));
  await watch.until(() => watch.latest.events > 0);
  appendFileSync(path, PLAIN.subarray(20_001));
  await watch.until(() => watch.ends.length === 1);

  // The file is never seen to be shorter than it was.
  writeFileSync(path, readFileSync(workload("gc")), { flag: "r+" });
  await watch.until(() => watch.ends.length === 2);
  writeFileSync(path, readFileSync(awkward("cut-mid-event")));
  await watch.until(() => watch.latest.run === 3 && watch.latest.events > 1200);
  renameSync(fileWith(readFileSync(workload("sparks"))), path);
  await watch.until(() => watch.ends.length === 4);
  await watch.stop();

  const logs = [awkward("plain"), workload("gc"), awkward("cut-mid-event"), workload("sparks")];
  assert.deepEqual(watch.ends.map(allTotals), logs.map(summaryOf).map(allTotals));
});

test("--forever waits for a FIFO's next writer, even one that starts with no header", async (t) => {
  const source = fifo();
  const watch = new Watch(t, source, "--forever");
  await writeFile(source, PLAIN);
  await watch.until(() => watch.ends.length === 1);
  await writeFile(source, PLAIN.subarray(11_175));
  assert.equal((await watch.until(() => watch.ends[1])).events, 1340);
  await watch.stop();
  assert.match(watch.stderr, /begins in mid-run, with no header/);
});

test("a stream with no header needs --header", async (t) => {
  const rest = PLAIN.subarray(11_175);
  const refused = run(EVLOG, ["watch", "-"], rest);
  assert.equal(refused.status, 1);
  assert.match(refused.stderr, /standard input: this is not an eventlog.*--header/s);
  const end = await new Watch(t, "-", "--header", awkward("plain.eventlog.zst")).finish(rest);
  assert.deepEqual([end.events, end.complete], [1340, false]);
});

test("logs end to end are one run if the clock goes on, and two if it starts again", async (t) => {
  const joined = new Watch(t, "--once", awkward("two-streams"));
  await joined.succeeds();
  assert.deepEqual(joined.ends.map(allTotals), [allTotals(summaryOf(awkward("two-streams")))]);

  const apart = new Watch(t, "-", "--wait", "1h");
  await apart.finish(Buffer.concat([readFileSync(workload("gc")), PLAIN]));
  assert.deepEqual(
    apart.ends.map(allTotals),
    [workload("gc"), awkward("plain")].map(summaryOf).map(allTotals),
  );
});

test("wrong usage and bad input get an error, and no file is lost or left", () => {
  const [precious, unused] = [fileWith("precious"), scratch("unused")];
  const cases: [args: string[], status: number, error: RegExp][] = [
    [["--save", precious, awkward("plain")], 1, /exists already/],
    [["--save", unused, "-"], 1, /standard input: it ended before a log began/],
    [["--save", unused, unused], 2, /another file than the source/],
    [["--census", awkward("plain")], 2, /is not a socket/],
    [["--interval", "5", "-"], 2, /not a time, such as/],
    [["--hold", "1k", "-"], 2, /4MiB or more/],
    [["--prometheus", "70000", "-"], 2, /is not like 9464/],
    [["--once", "--forever", "-"], 2, /choose one of/],
    [["tcp:nowhere"], 2, /no TCP address/],
    [[WORKLOADS], 1, /this is a directory/],
    [[awkward("crlf-mangled")], 1, /crlf-mangled.eventlog: .*line.end/],
    [["--once", awkward("overwritten")], 3, /damaged at byte/],
  ];
  for (const [args, status, error] of cases) {
    const outcome = evlog("watch", ...args);
    assert.equal(outcome.status, status, outcome.stderr);
    assert.match(outcome.stderr, error);
  }
  assert.equal(readFileSync(precious, "utf8"), "precious");
  assert.ok(!existsSync(unused));
});

test("when saving fails, watching goes on", () => {
  const command = 'ulimit -f 8; exec "$0" watch --save "$1" -';
  const { status, stdout, stderr } = run("sh", ["-c", command, EVLOG, scratch("full")], PLAIN);
  assert.equal(status, 1);
  assert.match(stderr, /cannot write to .*\n {2}Watching goes on/);
  assert.match(stdout, /"kind": "end".*"events": 2575/);
});

test("the screen shows text as text, takes keys, and gives the terminal back", async (t) => {
  const hostile = "\x1b]0;owned\x07";
  const log = logBytes([
    event(31, 1, NO_CAP, u32(0), cstr("PASSWORD=hunter2")),
    start(10, 0, 1),
    label(11, 0, 1, hostile),
    message(20, 0, `START ${hostile}`),
    message(900, 0, `STOP ${hostile}`),
    stop(1000, 0, 1, 3),
  ]);
  for (const key of ["\x03", "q"]) {
    const server = new SocketServer();
    const watch = `${EVLOG} watch -n 10ms --wait 0s ${await server.listen(t)}`;
    const command = `trap : INT; stty rows 24 cols 80; stty -g; ${watch}; echo "status $?"; stty -g`;
    const terminal = new Running(t, "script", ["-qec", command, "/dev/null"]);
    (await server.client(0)).write(log.subarray(0, -2));
    await terminal.until(() => /\\x1b\]0;owned\\x07 +1 +880 ns/.test(terminal.stdout));
    assert.match(terminal.stdout, /█{40}\S*\] +99%/);
    terminal.child.stdin.write("chHpP");
    await terminal.until(() => server.received[0]?.toString("hex") === control(5, 3, 4, 1, 2));
    terminal.child.stdin.write(key);
    await terminal.succeeds();

    const [screen = "", after = ""] = terminal.stdout.split("\x1b[?25h\x1b[?1049l");
    assert.equal(screen.split("\x1b[H").at(-1)?.split("\n").length, 24);
    assert.match(after, /Running Haskell.*status 0/s);
    assert.equal(after.trim().split("\n").at(-1), screen.split("\r")[0]);
    assert.ok(!terminal.stdout.includes(hostile) && !terminal.stdout.includes("hunter2"));
  }
});
