// evlog export: ndjson, csv, sqlite and --out-dir, and what all the formats share.
import assert from "node:assert/strict";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import {
  create,
  cstr,
  event,
  fileWith,
  label,
  logBytes,
  logFile,
  message,
  NO_CAP,
  STATUS,
  start,
  stop,
  u16,
  u32,
  u64,
} from "./support/builder.ts";
import {
  consumer,
  exported,
  HOSTILE_TEXT,
  objects,
  partOf,
  queries,
  query,
  sqlite3,
} from "./support/exports.ts";
import { infoTable, tick } from "./support/profiles.ts";
import {
  assertSameText,
  awkward,
  corpusLogs,
  EVLOG,
  evlog,
  type Json,
  json,
  lines,
  NEEDS_CORPUS,
  output,
  run,
  scratch,
  workload,
} from "./support/run.ts";

const PLAIN: string = awkward("plain");
const TABLES: readonly string[] = [
  ...output("sql", "--schema").matchAll(/^CREATE TABLE (\w+)/gm),
].map((match) => match[1] ?? "");

function ndjson(...args: readonly string[]): Json[] {
  return objects(output("export", "--format=ndjson", ...args));
}

function countsInInfo(log: string): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const type of json("info", log).types.filter((row: Json) => row.events > 0)) {
    const name = type.type ?? "unknown";
    counts[name] = (counts[name] ?? 0) + type.events;
  }
  return counts;
}

function countsByJq(log: string): Record<string, number> {
  const program = "reduce inputs as $event ({}; .[$event.type] += 1)";
  return JSON.parse(consumer("jq", ["-n", program, exported("events.ndjson", log)]));
}

/** The rows of each part of a data set, by the part's path within it. */
function readDataSet(folder: string): Map<string, Json[]> {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  const paths = entries
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return new Map(
    paths.map((path) => [
      path.slice(folder.length + 1),
      objects(gunzipSync(readFileSync(path)).toString()),
    ]),
  );
}

test("jq counts the events of each type that info does, and the bytes that summary does", () => {
  assert.deepEqual(countsByJq(workload("threads")), countsInInfo(workload("threads")));
  const events = exported("gc.jsonl", "--type=gc", workload("gc"));
  const copied = consumer("jq", ["-n", "[inputs.copied] | add", events]);
  assert.equal(Number(copied), json("summary", workload("gc")).copied_bytes);
});

test(
  "logs of other runtimes have the same counts, and all their tables can be read",
  NEEDS_CORPUS,
  () => {
    for (const log of corpusLogs().filter((path) =>
      /(6.12|eden-7|mercury|bio|ipe|ticky-json|9.14)/.test(basename(path)),
    )) {
      const [byType = []] = queries(
        [
          "SELECT type, count(*) AS n FROM events GROUP BY type",
          ...TABLES.map((table) => `SELECT count(*) FROM ${table}`),
        ],
        log,
      );
      assert.deepEqual(
        Object.fromEntries(byType.map((row) => [row.type, row.n])),
        countsInInfo(log),
        log,
      );
    }
  },
);

test("an event has its fields by name, and no value that JavaScript would round", () => {
  const log = logFile([
    event(45, 1, NO_CAP, u16(3)),
    infoTable(2n ** 64n - 1n, "f_info", "15", "Int", "f", "M", "M.hs:1:1"),
    event(30, 3, NO_CAP, u32(0), cstr("app", 'a "b"')),
    stop(4, 3, 7, STATUS.blackHole, 9),
    tick(5, 1, [8, 9]),
    event(181, 6, 0, Buffer.from([0, 0xff])),
    event(250, 7, 0, u16(0xabcd)),
    event(51, 2n ** 53n - 1n, 0, u32(0), u64(2n ** 53n + 1n)),
    event(51, 2n ** 64n - 1n, 0, u32(0), u64(2n ** 64n - 1n)),
  ]);
  const names = { name: "f_info", closure_type: "15", field_type: "Int", label: "f", module: "M" };
  assert.deepEqual(ndjson(log), [
    { time_ns: 1, cap: null, type: "cap_create", field_cap: 3 },
    {
      time_ns: 2,
      cap: null,
      type: "ipe",
      info: "0xffffffffffffffff",
      ...names,
      srcloc: "M.hs:1:1",
    },
    { time_ns: 3, cap: null, type: "program_args", capset: 0, strings: ["app", 'a "b"'] },
    {
      time_ns: 4,
      cap: 3,
      type: "stop_thread",
      thread: 7,
      status: 8,
      status_name: "BlockedOnBlackHole",
      info: 9,
    },
    {
      time_ns: 5,
      cap: null,
      type: "prof_sample_cost_centre",
      field_cap: 1,
      tick: 1,
      stack: [8, 9],
    },
    { time_ns: 6, cap: 0, type: "user_binary_msg", data: "00ff" },
    { time_ns: 7, cap: 0, type: "unknown", wire_id: 250, data: "abcd" },
    { time_ns: 2 ** 53 - 1, cap: 0, type: "heap_live", capset: 0, bytes: "9007199254740993" },
    {
      time_ns: "18446744073709551615",
      cap: 0,
      type: "heap_live",
      capset: 0,
      bytes: "18446744073709551615",
    },
  ]);
  assert.deepEqual(query("SELECT bytes FROM events WHERE bytes", log), [
    { bytes: "9007199254740993" },
    { bytes: 2 ** 64 },
  ]);
});

test("the filters let through the events that they do in show", () => {
  const log = workload("messages");
  for (const filters of [
    [...partOf(log).slice(0, -1), "--cap=0,1,none"],
    ["--type=gc,user_marker"],
    ["--thread=wörker-#", "--grep=^STOP"],
  ]) {
    const shown = lines(output("show", "--no-header", ...filters, log)).map((line) =>
      Number.parseInt(line, 10),
    );
    assert.ok(shown.length > 0, filters.join(" "));
    assert.deepEqual(
      ndjson(...filters, log).map((row) => row.time_ns),
      shown,
    );
  }
  const states = ndjson("--table=thread_states", "--thread=wörker-#", "--cap=0,1", log);
  const wanted =
    "SELECT time_ns FROM thread_states WHERE cap < 2 AND thread IN (SELECT thread FROM threads WHERE label_group = 'wörker-#')";
  assert.ok(states.length > 0);
  assert.deepEqual(
    states.map(({ time_ns }) => ({ time_ns })),
    query(wanted, log),
  );
});

test("every table has the same rows in SQL, CSV, a database and a data set", () => {
  const logs = ["messages", "sparks", "nonmoving", "heap-prof", "timeprof"].map(workload);
  const options = ["--to=25ms", ...logs];
  const database = exported("all.db", ...options);
  const folder = scratch("set");
  output("export", "--out-dir", folder, "--table", TABLES.slice(1).join(), ...options);
  const parts = [...readDataSet(folder)];
  const totalsOf = (table: string) =>
    `SELECT count(*) AS n, coalesce(sum(time_ns), 0) AS ns, count(DISTINCT log) AS logs FROM ${table}`;
  const expected = queries(TABLES.map(totalsOf), ...options);
  assert.deepEqual(sqlite3(database, "PRAGMA integrity_check"), [{ integrity_check: "ok" }]);
  for (const [i, table] of TABLES.entries()) {
    assert.deepEqual(sqlite3(database, totalsOf(table)), expected[i], table);
    if (table === "events") {
      continue;
    }
    const csv = exported("table.csv", "--table", table, ...options);
    assert.deepEqual(
      sqlite3(":memory:", `.import --csv ${csv} t`, totalsOf("t")),
      expected[i],
      table,
    );
    const rows = parts.filter(([path]) => path.startsWith(`${table}/`)).flatMap(([, part]) => part);
    assert.equal(rows.length, expected[i]?.[0].n, table);
  }
  assert.ok(expected.filter(([totals]) => totals.n > 0).length >= TABLES.length - 3);
});

test("text from a log stays text", () => {
  const broken = event(19, 5, 0, Buffer.from([0x61, 0xff, 0, 0x62]));
  const log = logFile([
    create(1, 0, 1),
    start(2, 0, 1),
    label(3, 0, 1, HOSTILE_TEXT),
    message(4, 0, `START ${HOSTILE_TEXT}`),
    broken,
  ]);
  const texts = [HOSTILE_TEXT, `START ${HOSTILE_TEXT}`, "a\ufffd\0b"];
  assert.deepEqual(objects(consumer("jq", [".text // empty", exported("a.ndjson", log)])), texts);

  const database = exported("a.sqlite", log);
  const stored = sqlite3(database, "SELECT hex(text) AS hex FROM events WHERE text IS NOT NULL");
  assert.deepEqual(
    stored.map((row) => Buffer.from(row.hex, "hex").toString()),
    texts,
  );
  assert.deepEqual(sqlite3(database, "SELECT name, label FROM spans"), [
    { name: HOSTILE_TEXT, label: HOSTILE_TEXT },
  ]);

  const csv = exported("a.csv", "--type=thread_label", "--name=@log", log);
  assert.deepEqual(sqlite3(":memory:", `.import --csv ${csv} t`, "SELECT * FROM t"), [
    {
      log: "'@log",
      time_ns: "3",
      cap: "0",
      type: "thread_label",
      thread: "1",
      text: `'${HOSTILE_TEXT.replace("\u001b", "\\x1b")}`,
    },
  ]);
  const shown = output("sql", log, "SELECT label FROM threads");
  assert.equal(lines(shown).length, 2);
  assert.ok(shown.includes("\\x1b[31m\\n\\tgrüß"));

  const trace = JSON.parse(output("export", "--format=chrome", log));
  assert.ok(
    trace.traceEvents.some((record: Json) => record.ph === "b" && record.name === HOSTILE_TEXT),
  );
});

test("the environment is absent without --include-env", () => {
  const log = logFile([event(31, 1, NO_CAP, u32(0), cstr("TOKEN=hunter2"))]);
  const commands = [
    ...["ndjson", "csv", "sqlite"].map((format) => ["export", "--format", format, log]),
    ["export", "--format=chrome", "--type=process", log],
    ["sql", log, "SELECT * FROM events"],
  ];
  for (const command of commands) {
    assert.ok(!output(...command).includes("hunter2"), command.join(" "));
    assert.ok(output(...command, "--include-env").includes("hunter2"), command.join(" "));
  }
  const folder = scratch("set");
  output("export", "--out-dir", folder, "--name=a", log);
  assert.deepEqual(readDataSet(folder).get("events/type=program_env/log=a/part-00000.json.gz"), [
    { time_ns: 1, cap: null },
  ]);
});

test("compressed, piped and killed logs give the same results", () => {
  for (const format of [["--format=csv", "--name=a"], ["--format=chrome"]]) {
    const expected = output("export", ...format, PLAIN);
    assertSameText(output("export", ...format, awkward("plain.eventlog.xz")), expected);
    const piped = run(
      EVLOG,
      ["export", ...format, "-"],
      readFileSync(awkward("plain.eventlog.gz")),
    );
    assertSameText(piped.stdout, expected);
  }
  const unended = evlog("export", "--format=ndjson", awkward("no-end-marker"));
  assert.match(unended.stderr, /cut short/);
  assertSameText(unended.stdout, output("export", "--format=ndjson", PLAIN));
  assert.deepEqual(countsByJq(awkward("cut-mid-event")), countsInInfo(awkward("cut-mid-event")));
  assert.equal(evlog("export", "--format=csv", awkward("overwritten"), PLAIN).status, 3);
});

test("the output's name chooses its format and its compression", () => {
  const expected = output("export", "--format=ndjson", PLAIN);
  for (const [suffix, tool] of Object.entries({
    gz: "gzip",
    zst: "zstd",
    xz: "xz",
    bz2: "bzip2",
  })) {
    assertSameText(consumer(tool, ["-dc", exported(`a.ndjson.${suffix}`, PLAIN)]), expected);
  }
  assert.equal(consumer("gzip", ["-dc", exported("none.ndjson.gz", "--type=ticky", PLAIN)]), "");
  const database = readFileSync(exported("a.db", PLAIN));
  assert.ok(gunzipSync(readFileSync(exported("a.db.gz", PLAIN))).equals(database));
  assert.ok(evlog("export", "--format=sqlite", PLAIN).bytes.equals(database));
});

test("a failure leaves no file, and an input is never replaced", () => {
  const folder = scratch("out");
  mkdirSync(folder);
  for (const name of ["a.csv.gz", "a.db"]) {
    const outcome = evlog("export", "-o", join(folder, name), PLAIN, awkward("crlf-mangled"));
    assert.equal(outcome.status, 1);
    assert.match(outcome.stderr, /crlf-mangled/);
    const limited = run("sh", [
      "-c",
      'ulimit -f 1; exec "$@"',
      "sh",
      EVLOG,
      "export",
      "-o",
      join(folder, name),
      PLAIN,
    ]);
    assert.equal(limited.status, 1);
    assert.match(limited.stderr, /cannot write to .*a\./);
  }
  assert.deepEqual(readdirSync(folder), []);

  const copy = join(folder, "log");
  copyFileSync(PLAIN, copy);
  assert.equal(evlog("export", "--format=sqlite", "-o", copy, copy).status, 2);
  assert.ok(readFileSync(copy).equals(readFileSync(PLAIN)));
});

test("wrong usage says what to do", () => {
  const cases: [string[], RegExp][] = [
    [[], /needs --format: ndjson, csv/],
    [["-o", scratch("a.json")], /needs --format/],
    [["--format=xml"], /unknown format "xml"\n {2}Choose from: ndjson/],
    [["--format=csv", "--table=gc"], /unknown table "gc"\n {2}Choose from: events, threads/],
    [["--format=csv", "--table=spans,logs"], /csv holds one table/],
    [["--format=csv", "--table=collections", "--thread=1"], /--thread does not apply to the table/],
    [["--format=folded", "--grep=x"], /--grep does not apply to folded/],
    [["--format=chrome", "other"], /chrome holds one log/],
    [["--format=csv", "--name=a", "other"], /--name takes one name, for one FILE/],
    [["--format=csv", PLAIN], /named twice/],
    [["--out-dir", scratch("set"), "--format=csv"], /--format does not apply to --out-dir/],
  ];
  for (const [args, advice] of cases) {
    const outcome = evlog("export", ...args, PLAIN);
    assert.deepEqual([outcome.status, outcome.stdout], [2, ""], args.join(" "));
    assert.match(outcome.stderr, advice);
  }
  const empty = evlog("export", "--format=ndjson", "--table=profile_samples", PLAIN);
  assert.match(empty.stderr, /profile_samples: not recorded \(needs -prof/);
});

test("a data set has a partition for each log, whatever its name, and replaces only that", () => {
  const folder = join(scratch("deep"), "set");
  const name = "../../x/é=1 %";
  const component = "log=..%2F..%2Fx%2Fé%3D1%20%25";
  output("export", "--out-dir", folder, "--name", name, PLAIN);
  output("export", "--out-dir", folder, "--name=other", PLAIN);
  assert.deepEqual(readdirSync(dirname(folder)), ["set"]);
  const before = readDataSet(folder);
  for (const [type, count] of Object.entries(countsInInfo(PLAIN))) {
    assert.equal(before.get(`events/type=${type}/${component}/part-00000.json.gz`)?.length, count);
  }

  const again = evlog("export", "--out-dir", folder, "--name", name, logFile([message(1, 0, "a")]));
  assert.match(again.stderr, /already had a log named/);
  const after = [...readDataSet(folder)];
  assert.deepEqual(
    after
      .map(([path]) => path)
      .filter((path) => path.includes(component))
      .sort(),
    [
      `events/type=user_msg/${component}/part-00000.json.gz`,
      `logs/${component}/part-00000.json.gz`,
    ],
  );
  const isOther = ([path]: [string, unknown]) => path.includes("log=other");
  assert.deepEqual(new Map(after.filter(isOther)), new Map([...before].filter(isOther)));

  const unused = scratch("set");
  const tooLong = evlog("export", "--out-dir", unused, "--name", "x".repeat(300), PLAIN);
  assert.match(tooLong.stderr, /too long to name a partition\n.*--name/);
  assert.ok(!existsSync(unused));
  assert.match(
    evlog("export", "--out-dir", PLAIN, PLAIN).stderr,
    /cannot create .*Not a directory/,
  );
});

test("a long log is cut into parts, and a shorter one replaces them all", () => {
  const none = logBytes([], { 35: 0 });
  const spark = Buffer.concat([u16(35), u64(1)]);
  const sparks = Buffer.alloc(spark.length * 2_000_001, spark);
  const folder = scratch("set");
  const args = ["export", "--out-dir", folder, "--table=events", "--name=a"];
  output(...args, fileWith(Buffer.concat([none.subarray(0, -2), sparks, none.subarray(-2)])));
  const partition = join(folder, "events/type=spark_create/log=a");
  const sizes = () =>
    readdirSync(partition).map((part) => gunzipSync(readFileSync(join(partition, part))).length);
  const row = '{"time_ns":1,"cap":null}\n';
  assert.deepEqual(sizes(), [2_000_000 * row.length, row.length]);
  output(...args, logFile([event(35, 1, NO_CAP)]));
  assert.deepEqual(sizes(), [row.length]);
});
