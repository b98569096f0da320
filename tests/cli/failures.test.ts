// When the system fails the program: a clear error, no half-written output, no stray temporary
// file, and the input untouched. tests/tools/faults.c makes each call fail in its turn.
import assert from "node:assert/strict";
import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { gzipSync } from "node:zlib";
import { awkward, BUILD, EVLOG, IS_SANITIZED, ROOT, scratch, unpacked } from "./support/run.ts";

type Files = ReadonlyMap<string, Buffer>;

const PROFILE: Buffer = unpacked(join(ROOT, "tests/fixtures/profiles/leak-prof.eventlog.zst"));
const INPUTS: Files = new Map([
  ["log", readFileSync(awkward("plain"))],
  ["log.zst", readFileSync(awkward("plain.eventlog.zst"))],
  ["log.xz", readFileSync(awkward("plain.eventlog.xz"))],
  ["profile", PROFILE],
  ["stored.gz", gzipSync(PROFILE, { level: 0 })],
  ["heap.hp", readFileSync(join(ROOT, "tests/fuzz/inputs/hp/plain"))],
  ["old.out", Buffer.from("An earlier result, which a failure must leave as it is.")],
]);

const WRITERS: readonly string[] = [
  "cut log -o old.out",
  "scrub log -o new",
  "merge new log log.zst",
  "report heap.hp -o new.html",
  "heap heap.hp -o new.svg",
  "export --format ndjson log -o new.gz",
  "export --format chrome log -o old.out",
  "export --format pprof profile -o new",
  "export --format sqlite --table collections log -o old.out",
  "export --format sqlite --table collections log -o new.zst",
  "export --out-dir set/of/logs --table collections,threads,logs log",
  "summary log.zst",
];

/** A folder has no bytes. */
function filesIn(folder: string): Files {
  return new Map(
    readdirSync(folder, { recursive: true, withFileTypes: true }).map((entry) => {
      const path = join(entry.parentPath, entry.name);
      return [relative(folder, path), entry.isFile() ? readFileSync(path) : Buffer.alloc(0)];
    }),
  );
}

interface Trial extends SpawnSyncReturns<string> {
  readonly hasStruck: boolean;
  readonly before: Files;
  readonly after: Files;
  readonly title: string;
}

/** Run a command in a folder of its own, which is also its $TMPDIR. */
function trial(command: string, fault: string, after: number, given: Files = INPUTS): Trial {
  const [folder, witness] = [scratch("folder"), scratch("witness")];
  const words = command.split(" ");
  mkdirSync(folder);
  for (const [name, bytes] of given) {
    if (given !== INPUTS || words.includes(name)) {
      mkdirSync(join(folder, bytes.length > 0 ? `${name}/..` : name), { recursive: true });
      bytes.length > 0 && writeFileSync(join(folder, name), bytes);
    }
  }
  const before = filesIn(folder);
  const env = {
    TMPDIR: folder,
    LD_PRELOAD: join(BUILD, "tests/libfaults.so"),
    ASAN_OPTIONS: "exitcode=99:detect_leaks=0",
    UBSAN_OPTIONS: "exitcode=99",
    FAULT: fault,
    FAULT_AFTER: String(after),
    FAULT_WITNESS: witness,
    FAULT_FILE: words.find((word) => INPUTS.has(word)),
  };
  const options = { cwd: folder, env, timeout: 120_000, maxBuffer: 2 ** 28 };
  const result = spawnSync(EVLOG, words, { ...options, encoding: "utf8" });
  const title = `${command}, ${fault} after ${after}: ${result.signal} ${result.stderr}`;
  const files = filesIn(folder);
  rmSync(folder, { recursive: true });
  return { ...result, hasStruck: existsSync(witness), before, after: files, title };
}

/** The trials in which the fault comes ever later, until the command ends before it. */
function* trials(command: string, fault: string, growth: number, given?: Files): Generator<Trial> {
  for (let after = 0; ; after = Math.floor(after * growth) + 1) {
    const result = trial(command, fault, after, given);
    if (!result.hasStruck) {
      assert.ok(after > 0 && result.status === 0, result.title);
      return;
    }
    yield result;
  }
}

function assertNoTrace(result: Trial): void {
  assert.deepEqual([...result.after.keys()].sort(), [...result.before.keys()].sort(), result.title);
  for (const [name, bytes] of result.before) {
    assert.ok(result.after.get(name)?.equals(bytes), `${name} changed: ${result.title}`);
  }
}

function assertFailed(result: Trial, reason: RegExp): void {
  assert.equal(result.status, 1, result.title);
  assert.match(result.stderr, new RegExp(`^evlog: error: .*(${reason.source})`, "m"), result.title);
  assertNoTrace(result);
}

for (const command of WRITERS) {
  test(`a full disk, a read-only folder and Ctrl-C leave no trace: ${command}`, () => {
    for (const result of trials(command, "disk", 3)) {
      assertFailed(result, /No space left on device|disk is full/);
    }
    for (const result of trials(command, "read-only", 3)) {
      assertFailed(result, /Read-only file system/);
    }
    for (const result of trials(command, "interrupt", 3)) {
      assert.equal(result.signal, "SIGINT", result.title);
      assertNoTrace(result);
    }
  });
}

test("a data set keeps a log's old tables until all of the new ones are written", () => {
  const command = "export --out-dir set --table collections,threads,logs log";
  const earlier = trial(`${command} --to 1ms`, "none", 0).after;
  for (const result of trials(command, "disk", 1, earlier)) {
    assertFailed(result, /No space left on device/);
  }
});

test("a limit on file size is a message, and not a signal", () => {
  const script = 'ulimit -f 8; exec "$0" show "$1" > "$2"';
  for (const [log, reason] of [
    [awkward("plain"), /cannot write to standard output: File too large/],
    [awkward("plain.eventlog.zst"), /set TMPDIR to a folder with room\): File too large/],
  ] as const) {
    const result = spawnSync("sh", ["-c", script, EVLOG, log, scratch("out")]);
    assert.equal(result.status, 1);
    assert.match(String(result.stderr), reason);
  }
});

test("every command tells of a full standard output", () => {
  const log = awkward("plain");
  const commands = ["summary", "info", "inc", "threads --csv", "validate", "export -f ndjson"]
    .map((command) => `${command} "$1"`)
    .concat('sql "$1" "SELECT 1"', 'cut "$1" -o -', 'watch --once "$1"', "schema", "--help");
  for (const command of commands) {
    const result = spawnSync("sh", ["-c", `"$0" ${command} > /dev/full`, EVLOG, log]);
    assert.equal(result.status, 1, command);
    assert.match(String(result.stderr), /cannot write to standard output: No space left/, command);
  }
});

test("a log that shrinks at any moment gives an error, or else the whole result", () => {
  for (const command of [
    "summary profile",
    "info profile",
    "info stored.gz",
    "show threads profile",
    "heap profile",
    "heap heap.hp",
    "sql profile VALUES((SELECT(count(*))FROM[events]))",
    "cut profile -o new",
    "export --format chrome profile -o new",
  ]) {
    const whole = trial(command, "none", 0);
    let errors = 0;
    for (const result of trials(command, "shrink", 2)) {
      const files = new Map([...result.after].filter(([name]) => !INPUTS.has(name)));
      if (result.status === 0) {
        assert.equal(result.stdout, whole.stdout, result.title);
        assert.deepEqual(files.get("new"), whole.after.get("new"), result.title);
      } else {
        assertFailed({ ...result, before: new Map(), after: files }, /shrank while it was read/);
        errors++;
      }
    }
    assert.ok(errors > 0, command);
  }
});

const OWNS_MALLOC: { skip: string | false } = {
  skip: IS_SANITIZED ? "AddressSanitizer has its own allocator" : false,
};

for (const command of [
  "summary log.xz",
  "show threads log.zst",
  "heap heap.hp -o new.svg",
  "cut log -o old.out",
  "export --format sqlite --table collections log -o new.gz",
  "export --out-dir set --table threads,logs log",
  "sql log VALUES((SELECT(count(*))FROM[spans]))",
  "report heap.hp -o new",
  "watch --once --quiet log",
]) {
  test(`a failed allocation gives an error, and leaves no trace: ${command}`, OWNS_MALLOC, () => {
    const whole = trial(command, "none", 0).after;
    for (const result of trials(command, "memory", 1.5)) {
      // Memory may also run out once the output is finished.
      const isFinished = isDeepStrictEqual(result.after, whole);
      assertFailed(isFinished ? { ...result, before: whole } : result, /out of memory/);
    }
  });
}
