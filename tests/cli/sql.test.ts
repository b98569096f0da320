// evlog sql: its tables against the other commands, and its short cuts against plain SQLite.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileWith, logFile } from "./support/builder.ts";
import {
  codeBlocks,
  consumer,
  exported,
  partOf,
  queries,
  query,
  sqlite3,
} from "./support/exports.ts";
import { nonsense } from "./support/nonsense.ts";
import { heapSamples } from "./support/profiles.ts";
import { randomNumbers } from "./support/random.ts";
import {
  awkward,
  EVLOG,
  evlog,
  type Json,
  json,
  output,
  ROOT,
  run,
  sum,
  workload,
} from "./support/run.ts";

const PLAIN: string = awkward("plain");

function wholeAndPart(name: string): string[][] {
  return [[workload(name)], partOf(workload(name))];
}

/** That the rows of a query are those of a command, in the query's columns and in any order. */
function assertRows(actual: Json[] | undefined, expected: readonly Json[]): void {
  const keys = Object.keys(actual?.[0] ?? assert.fail("no rows"));
  const texts = (rows: readonly Json[]) =>
    rows
      .map((row) =>
        JSON.stringify(
          keys.map((key) => (typeof row[key] === "boolean" ? Number(row[key]) : row[key])),
        ),
      )
      .sort();
  assert.deepEqual(texts(actual ?? []), texts(expected));
}

function sumsByState(column: string, states: readonly string[]): string {
  return states
    .map((state) => `coalesce(sum(${column}) FILTER (WHERE state = '${state}'), 0) AS ${state}_ns`)
    .join();
}

test("threads, thread_states and cap_states agree with threads and summary", () => {
  const cases = [...wholeAndPart("threads"), [awkward("killed.eventlog.zst")]];
  for (const args of cases) {
    const report = json("threads", "--top=all", ...args);
    const times = Object.keys(report.threads[0]).filter((key) =>
      /^(run|gc|foreign|blocked)/.test(key),
    );
    const [threads, groups, states, caps] = queries(
      [
        `SELECT thread, label, finished, time_ns AS from_ns, duration_ns AS lifetime_ns, ${times} FROM threads`,
        'SELECT label_group AS "group", count(*) AS threads FROM threads GROUP BY 1',
        `SELECT thread, sum(duration_ns) AS lifetime_ns, sum(gc_ns) AS gc_ns, ${sumsByState("duration_ns - gc_ns", ["running", "runnable", "blocked_mvar"])} FROM thread_states GROUP BY 1`,
        `SELECT cap, ${sumsByState("duration_ns", ["running", "collecting", "gc_wait", "idle"])} FROM cap_states GROUP BY 1`,
      ],
      ...args,
    );
    assertRows(threads, report.threads);
    assertRows(groups, report.groups);
    assertRows(
      states,
      report.threads.filter((thread: Json) => thread.lifetime_ns > 0),
    );
    assertRows(caps, json("summary", ...args).cap_times);
  }
});

test("collections, sync_pauses, heap_sizes and logs agree with gc and summary", () => {
  const figures =
    "count(*) AS count, sum(pause_ns) AS total_ns, percentile(pause_ns, 90) AS p90_ns";
  for (const args of wholeAndPart("nonmoving")) {
    const [each, pauses, memory, logs] = queries(
      [
        "SELECT time_ns, pause_ns, wait_ns, generation, copied_bytes, cap, parallel, last_thread, last_thread_label FROM collections",
        `SELECT CAST(generation AS TEXT) AS generation, ${figures} FROM collections GROUP BY 1 UNION ALL SELECT 'sync', ${figures} FROM sync_pauses HAVING count > 0`,
        "SELECT sum(bytes) FILTER (WHERE kind = 'allocated') AS allocated_bytes, max(bytes) FILTER (WHERE kind = 'heap') AS max_heap_bytes FROM heap_sizes",
        "SELECT program, runtime, caps, complete, duration_ns AS elapsed_ns FROM logs",
      ],
      ...args,
    );
    const [gc, summary] = [json("gc", "--top=all", ...args), json("summary", ...args)];
    assertRows(each, gc.longest);
    assertRows(pauses, gc.pauses.slice(0, -1));
    assertRows(memory, [summary]);
    assertRows(logs, [summary]);
  }
});

test("sparks, spark_counts and spans agree with sparks and spans", () => {
  for (const args of wholeAndPart("sparks")) {
    const [counts, [evaluated] = []] = queries(
      [
        "SELECT cap, sum(created + dud + overflowed) AS total, sum(converted) AS converted, sum(gcd) AS gcd, sum(fizzled) AS fizzled, max(remaining) AS max_pool FROM spark_counts GROUP BY cap",
        "SELECT count(*) AS count, sum(running_ns) AS total_ns FROM sparks",
      ],
      ...args,
    );
    const report = json("sparks", ...args);
    // A cap that logged no counters in the range has no rows, and the report gives it zeros.
    const logged = new Set(counts?.map((row: Json) => row.cap));
    assertRows(
      counts,
      report.cap_sparks.filter((row: Json) => logged.has(row.cap) || row.total + row.converted > 0),
    );
    for (const key of ["count", "total_ns"]) {
      assert.equal(evaluated[key], sum(report.durations.map((row: Json) => row[key])));
    }
  }
  for (const args of wholeAndPart("messages")) {
    const sums = ["running_ns", "gc_ns", "blocked_ns", "runnable_ns"].map(
      (key) => `sum(${key}) AS ${key}`,
    );
    const spans = `SELECT name, sum(duration_ns) AS total_ns, ${sums} FROM spans WHERE finished GROUP BY name`;
    assertRows(
      query(spans, ...args),
      json("spans", ...args).spans.filter((span: Json) => span.total_ns > 0),
    );
  }
});

test("heap_samples and profile_samples agree with heap and hotspots", () => {
  for (const args of [[workload("heap-prof")], partOf(workload("heap"))]) {
    const expected = heapSamples(...args).flatMap(({ time, bands }) =>
      [...bands].map(([band, bytes]) => ({ time_ns: time, band, bytes })),
    );
    assert.deepEqual(query("SELECT time_ns, band, bytes FROM heap_samples", ...args), expected);
  }
  const report = json("hotspots", "--top=all", workload("timeprof"));
  const [own, builtIn] = queries(
    [
      "SELECT name AS label, module, location, sum(interval_ns) AS self_ns FROM profile_samples WHERE NOT built_in GROUP BY 1, 2, 3",
      "SELECT name AS label, count(*) AS ticks FROM profile_samples WHERE built_in GROUP BY 1",
    ],
    workload("timeprof"),
  );
  assertRows(
    own,
    report.cost_centres.filter((spot: Json) => spot.self_ticks > 0),
  );
  assertRows(builtIn, report.built_ins);
});

test("the ten queries of the manual have answers, which sqlite3 gives too", () => {
  const questions = codeBlocks("sql.md", "sql");
  assert.equal(questions.length, 10);
  const args = [
    workload("messages"),
    awkward("cut-mid-event"),
    join(ROOT, "tests/fixtures/profiles/leak-prof.eventlog.zst"),
    workload("timeprof"),
  ];
  const database = exported("all.db", ...args);
  // Rows that tie at a LIMIT may differ, and sqlite3 has no percentile().
  const portable = questions
    .filter((question) => !question.includes("percentile"))
    .map((question) => question.replace(/ LIMIT 10$/m, ""));
  const answers = queries([...portable, ...questions], ...args);
  assert.deepEqual(
    answers.slice(portable.length).map((rows) => rows.length > 0),
    Array(10).fill(true),
  );
  for (const [i, question] of portable.entries()) {
    assertRows(answers[i], sqlite3(database, question));
  }
});

/** Queries that reach each way of reading a table: narrowed, tallied, seeking and spilled. */
function randomQueries(seed: number, logs: readonly string[], times: readonly number[]): string[] {
  const below = randomNumbers(seed);
  const oneOf = <T>(...choices: readonly T[]): T => choices[below(choices.length)] as T;
  const time = () =>
    oneOf<unknown>(
      oneOf(...times),
      oneOf(...times),
      `${oneOf(...times)}.5`,
      `'${oneOf(...times)}'`,
      oneOf("-1", "1e30", "-1e30", "NULL", "'x'"),
    );
  const type = () =>
    `'${oneOf("run_thread", "stop_thread", "gc_start", "user_msg", "GC_END", "no")}'`;
  const onAny = (t: string) =>
    oneOf(
      `${t}.time_ns ${oneOf("<", "<=", "=", ">=", ">", "!=")} ${time()}`,
      `${t}.time_ns BETWEEN ${time()} AND ${time()}`,
      `${t}.time_ns IN (${time()}, ${time()}, ${time()})`,
      `${t}.log ${oneOf(`= '${oneOf(...logs)}'`, `IN ('${oneOf(...logs)}', NULL, 3)`)}`,
      `${t}.thread ${oneOf("= 1", "< 3", "IN (0, 2, 4, 5)", "IS NULL")}`,
    );
  const onType = () =>
    oneOf(
      `e.type = ${type()}`,
      `e.type IN (${type()}, ${type()})`,
      // With `=`, SQLite 3.40 turns an OR into an IN and forgets the collation, on any index.
      `e.type >= ${type()} COLLATE NOCASE`,
      `e.type > ${type()}`,
    );
  const onEvents = () => oneOf(onAny("e"), onType());
  const either = (term: () => string) => `(${term()} ${oneOf("AND", "OR")} ${term()})`;
  const few = () => oneOf("type", "cap", "log", "status_name", "gen");
  const totals = "count(*), total(e.time_ns), total(s.time_ns)";
  const makers: (() => string)[] = [
    () => `SELECT count(*), total(time_ns) FROM events e WHERE ${either(onEvents)}`,
    () => `SELECT count(*) FROM events e WHERE type = ${type()} COLLATE NOCASE AND ${onEvents()}`,
    () => `SELECT count(*), total(end_ns) FROM thread_states s WHERE ${either(() => onAny("s"))}`,
    () =>
      `SELECT time_ns FROM events e WHERE ${onEvents()} ORDER BY time_ns ${oneOf("", "DESC")} LIMIT 5 OFFSET 2`,
    () =>
      `SELECT ${few()} AS a, ${few()} AS b, count(*), max(cap) FROM events e WHERE ${onType()} GROUP BY 1, 2 ORDER BY 1, 2`,
    () =>
      `SELECT ${few()} AS a, total(time_ns), max(text), min(log), count(bytes) FROM events e WHERE ${onEvents()} GROUP BY 1 ORDER BY 1 ${oneOf("", "DESC")}`,
    () => `SELECT DISTINCT ${few()} FROM events ORDER BY 1 ${oneOf("", "DESC", "NULLS LAST")}`,
    () =>
      `SELECT ${totals} FROM events e ${oneOf("", "LEFT", "CROSS")} JOIN threads s USING (log, thread) WHERE ${onEvents()}`,
    () =>
      `SELECT ${totals} FROM threads s CROSS JOIN events e ON e.thread = s.thread AND ${onEvents()}`,
    () =>
      `SELECT ${totals} FROM spans s JOIN events e ON e.time_ns BETWEEN s.time_ns AND s.end_ns AND ${onEvents()}`,
    () =>
      `SELECT ${totals} FROM collections e JOIN thread_states s ON s.time_ns < e.time_ns OR s.cap = e.cap`,
    () =>
      `SELECT total((SELECT time_ns FROM events e WHERE e.time_ns > s.time_ns AND ${onType()} ORDER BY time_ns LIMIT 1)) FROM threads s`,
  ];
  return Array.from({ length: 48 }, (_, i) => makers[i % makers.length]?.() ?? "");
}

test("on any events, any query gives what SQLite gives on ordinary tables", () => {
  for (let seed = 1; seed <= 4; seed++) {
    const events = [seed, 100 + seed].slice(0, 1 + (seed % 2)).map((each) => nonsense(each, 200));
    const logs = events.map((some) => logFile(some));
    const statements = randomQueries(
      seed,
      logs,
      events.flat().map(({ time }) => Number(time)),
    );
    const separated = statements
      .map((statement) => `${statement}; SELECT 'end' AS end;`)
      .join("\n");
    const printed = consumer("sqlite3", ["-json", exported("a.db", ...logs), separated]);
    const expected = printed.split('[{"end":"end"}]\n').map((rows) => JSON.parse(rows || "[]"));
    const actual = queries(statements, ...logs);
    for (const [i, statement] of statements.entries()) {
      assert.deepEqual(
        actual[i]?.map(Object.values),
        expected[i].map(Object.values),
        `seed ${seed}: ${statement}`,
      );
    }
  }
});

test("groups too large for memory keep their rows, in order", () => {
  const logs = ["messages", "threads", "sparks"].map(workload);
  const columns =
    "count(*), sum(time_ns), min(log), length(group_concat(text)), substr(group_concat(text), -99)";
  // An expression makes SQLite sort.
  const [dealt, sorted] = queries(
    ["cap", "+cap"].map((key) => `SELECT ${columns} FROM events GROUP BY ${key}`),
    ...logs,
  );
  assert.equal(dealt?.length, 5);
  assert.deepEqual(dealt, sorted);
});

test("a scan that stops early leaves nothing behind, in any table", () => {
  const tables = [...output("sql", "--schema").matchAll(/^CREATE TABLE (\w+)/gm)].map(
    (match) => match[1],
  );
  const logs = ["messages", "sparks", "nonmoving", "heap-prof", "timeprof"].map(workload);
  const answers = queries(
    tables.map((table) => `SELECT * FROM ${table} LIMIT 1`),
    ...logs,
  );
  assert.deepEqual(
    answers.map((rows) => logs.includes(rows[0]?.log)),
    tables.map(() => true),
  );
});

test("text, CSV and JSON", () => {
  const sql =
    "SELECT 'é' AS a, -12 AS a, 0.1 AS r, NULL AS n, x'00ff' AS b, -9007199254740993 AS big UNION ALL SELECT '-x,y', 3, 1e999, 1, '', 0";
  assert.equal(
    output("sql", PLAIN, sql),
    [
      "a     a_2    r  n  b                   big",
      "é     -12  0.1  -  00ff  -9007199254740993",
      "-x,y    3  inf  1                        0\n",
    ].join("\n"),
  );
  assert.equal(
    output("sql", "--csv", PLAIN, sql),
    'a,a_2,r,n,b,big\né,-12,0.1,,00ff,-9007199254740993\n"\'-x,y",3,inf,1,,0\n',
  );
  assert.deepEqual(query(sql, PLAIN), [
    { a: "é", a_2: -12, r: 0.1, n: null, b: "00ff", big: "-9007199254740993" },
    { a: "-x,y", a_2: 3, r: null, n: 1, b: "", big: 0 },
  ]);
  assert.match(
    output("sql", PLAIN, "SELECT * FROM events LIMIT 1"),
    /^log +time_ns +type .*\n.*\n\(not shown: \d+ columns/,
  );
  const many = output("sql", workload("threads"), "SELECT time_ns FROM events LIMIT 2500");
  assert.equal(many.match(/\d+/g)?.length, 2500);
  assert.deepEqual(query("SELECT 1 WHERE false", PLAIN), []);
});

test("several statements, REGEXP, a piped log, and a schema that sqlite3 takes", () => {
  const sql =
    "CREATE TABLE t AS SELECT * FROM events WHERE type REGEXP '^gc_(start|end)$'; SELECT log, count(*) AS n FROM t; -- done";
  const piped = run(
    EVLOG,
    ["sql", "--json", "-", sql],
    readFileSync(awkward("plain.eventlog.zst")),
  );
  const [{ n }] = query(
    "SELECT count(*) AS n FROM events WHERE type IN ('gc_start', 'gc_end')",
    PLAIN,
  );
  assert.deepEqual(JSON.parse(piped.stdout), [{ log: "standard input", n }]);

  const schema = output("sql", "--schema");
  assert.match(schema, /^-- +stop_thread: thread, status, status_name, info$/m);
  const withLog =
    "SELECT count(*) AS n FROM sqlite_schema t, pragma_table_info(t.name) c WHERE c.name = 'log'";
  assert.deepEqual(sqlite3(":memory:", schema, withLog), [{ n: 13 }]);
});

test("logs of different runs that were joined end to end get one warning", () => {
  const joined = fileWith(Buffer.concat(Array(2).fill(readFileSync(workload("gc")))));
  const { stderr } = evlog("sql", joined, "SELECT count(*) FROM collections, logs");
  assert.equal(stderr.match(/different runs/g)?.length, 1);
});

test("a mistake is pointed at", () => {
  const cases: [string[], number, RegExp][] = [
    [
      [PLAIN, "SELECT 1,\n 'é', nope FROM spans"],
      2,
      /line 2, column 7: no such column: nope\n {3}'é', nope FROM spans\n {8}\^\n.*--schema/,
    ],
    [[PLAIN, "SELECT * FROM gcs"], 2, /no such table: gcs\n.*--schema/],
    [[PLAIN, "DELETE FROM events"], 2, /may not be modified/],
    [[PLAIN, "SELECT percentile(time_ns, 0.99) FROM events"], 1, /a whole percent from 1 to 100/],
    [[PLAIN, "SELECT 'a' REGEXP '('"], 2, /missing closing parenthesis/],
    [["SELECT 1", PLAIN], 2, /the query comes last/],
    [[PLAIN], 2, /needs FILE\.\.\. QUERY/],
    [["absent.eventlog", "SELECT 1"], 1, /absent.eventlog: /],
    [[awkward("overwritten"), "SELECT count(*) FROM events"], 3, /damaged at byte/],
    [[PLAIN, "SELECT * FROM heap_samples"], 0, /heap_samples: not recorded \(needs \+RTS -l -hT\)/],
  ];
  for (const [args, status, advice] of cases) {
    const outcome = evlog("sql", ...args);
    assert.equal(outcome.status, status, outcome.stderr);
    assert.match(outcome.stderr, advice);
  }
});
