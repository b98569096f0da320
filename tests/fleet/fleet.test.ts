// The fleet query of docs/exports.md, in Spark and in DuckDB. scripts/test-fleet runs this.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { logFile, message } from "../cli/support/builder.ts";
import { codeBlocks, HOSTILE_TEXT, query } from "../cli/support/exports.ts";
import { awkward, type Json, lines, output, ROOT, recorded, scratch } from "../cli/support/run.ts";

const PYTHON: string = join(process.env.EVLOG_ENGINES ?? "", "bin/python");
const [FLEET_QUERY = ""] = codeBlocks("exports.md", "sql fleet");

const folder: string = scratch("fleet");
mkdirSync(folder);
const oddName: string = join(folder, "wéb 1=50%:a+b.eventlog");
copyFileSync(recorded("collatz"), oddName);
const talker: string = join(folder, "talker.eventlog");
renameSync(logFile([message(2 ** 53 + 2, 0, HOSTILE_TEXT)]), talker);
const LOGS: readonly string[] = [
  oddName,
  talker,
  recorded("fib"),
  recorded("feeds"),
  awkward("plain"),
  awkward("killed.eventlog.zst"),
  join(ROOT, "tests/fixtures/profiles/leak-prof.eventlog.zst"),
];
output("export", "--out-dir", join(folder, "fleet"), ...LOGS);

for (const engine of ["duckdb", "spark"]) {
  test(`${engine} reads the data set as it is, and agrees with evlog sql`, () => {
    const documented = codeBlocks("exports.md", `sql ${engine}`).join("").split(";").slice(0, -1);
    const tables = readdirSync(join(folder, "fleet"));
    const others = tables
      .filter((table) => !["collections", "logs", "events"].includes(table))
      .map((table) => documented[0]?.replaceAll("collections", table) ?? "");
    const questions = [
      FLEET_QUERY,
      "SELECT log, type, count(*) AS n FROM events GROUP BY log, type ORDER BY log, type",
      "SELECT sum(copied) AS copied, max(bytes) AS bytes, count(status_name) AS stops FROM events",
      "SELECT text, time_ns % 1000 AS ns FROM events WHERE time_ns > 9007199254740992",
      "SELECT label, sum(running_ns) AS ns FROM threads WHERE label > '' GROUP BY 1 ORDER BY 1",
      ...tables.map((table) => `SELECT count(*) AS n, sum(time_ns % 1000) AS ns FROM ${table}`),
    ];
    const script = join(import.meta.dirname, "run_sql.py");
    const printed = execFileSync(PYTHON, [script, engine, ...documented, ...others, ...questions], {
      cwd: folder,
      encoding: "utf8",
      env: { ...process.env, LC_ALL: "C.UTF-8", SPARK_LOCAL_IP: "127.0.0.1" },
    });
    const answers: Json[] = lines(printed).map((line) => JSON.parse(line));
    for (const [i, question] of questions.entries()) {
      const expected = query(question, ...LOGS);
      assert.ok(expected.length > 0, question);
      assert.deepEqual(answers.at(i - questions.length), expected, question);
    }
  });
}
