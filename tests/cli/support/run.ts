// Running evlog and its peers, and finding the logs to run them on.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { zstdDecompressSync } from "node:zlib";

export const ROOT: string = resolve(import.meta.dirname, "../../..");
export const BUILD: string = resolve(ROOT, process.env.EVLOG_BUILD ?? "build");
export const EVLOG: string = join(BUILD, "evlog");
export const IS_SANITIZED: boolean = BUILD.endsWith("sanitize");
export const WORKLOADS: string = resolve(ROOT, process.env.EVLOG_WORKLOADS ?? "build/logs/small");
export const CORPUS: string = resolve(ROOT, "../shared/corpus");

/** The options of a test that needs other people's logs, which are not part of the project. */
export const NEEDS_CORPUS: { skip: string | false } = {
  skip: existsSync(CORPUS) ? false : "../shared/corpus is absent",
};

export interface Outcome {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
  readonly bytes: Buffer;
}

export function run(program: string, args: readonly string[], input?: Uint8Array): Outcome {
  const result = spawnSync(program, args, {
    input,
    maxBuffer: 2 ** 30,
    timeout: 300_000,
    // A sanitizer's report must not pass for one of the program's own exit codes.
    env: {
      ...process.env,
      LC_ALL: "C.UTF-8",
      ASAN_OPTIONS: "exitcode=99",
      UBSAN_OPTIONS: "exitcode=99",
    },
  });
  assert.ok(result.stdout, `${program}: ${result.error}`);
  return {
    status: result.status,
    stdout: result.stdout.toString(),
    stderr: result.stderr.toString(),
    bytes: result.stdout,
  };
}

export function evlog(...args: readonly string[]): Outcome {
  return run(EVLOG, args);
}

/** The output of a run that has to succeed. */
export function output(...args: readonly string[]): string {
  const outcome = evlog(...args);
  assert.equal(outcome.status, 0, `evlog ${args.join(" ")}: ${outcome.stderr}`);
  return outcome.stdout;
}

// biome-ignore lint/suspicious/noExplicitAny: the tests are what checks the shape of the JSON
export type Json = any;

export function json(...args: readonly string[]): Json {
  return JSON.parse(output(...args, "--json"));
}

export function lines(text: string): string[] {
  return text === "" ? [] : text.replace(/\n$/, "").split("\n");
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

export function awkward(name: string): string {
  return join(ROOT, "tests/fixtures/awkward", name.includes(".") ? name : `${name}.eventlog`);
}

export function recorded(name: string): string {
  return join(ROOT, "tests/cases/recorded", `${name}.eventlog.zst`);
}

export function workload(name: string): string {
  return join(WORKLOADS, `${name}.eventlog`);
}

export function logsIn(folder: string): string[] {
  const files = existsSync(folder) ? readdirSync(folder) : [];
  return files.filter((file) => /\.eventlog(\.zst)?$/.test(file)).map((file) => join(folder, file));
}

export function workloadLogs(): string[] {
  const logs = logsIn(WORKLOADS);
  assert.ok(logs.length > 0, `${WORKLOADS} has no logs; \`make test\` makes them`);
  return logs;
}

/** None if the corpus is absent. */
export function corpusLogs(): string[] {
  return logsIn(join(CORPUS, "logs"));
}

/** A log's bytes, unpacked if need be. */
export function unpacked(log: string): Buffer {
  const bytes = readFileSync(log);
  return log.endsWith(".zst") ? zstdDecompressSync(bytes) : bytes;
}

export function readTsv(path: string): Record<string, string>[] {
  const [head = [], ...rows] = lines(readFileSync(path, "utf8")).map((line) => line.split("\t"));
  return rows.map((row) => Object.fromEntries(head.map((key, i) => [key, row[i] ?? ""])));
}

const scratchFolder: string = mkdtempSync(join(tmpdir(), "evlog-test-"));
process.on("exit", () => rmSync(scratchFolder, { recursive: true }));
let scratchCount = 0;

/** A new path, in a folder that is removed after the tests. */
export function scratch(name: string): string {
  return join(scratchFolder, `${scratchCount++}-${name}`);
}

/** Like assert.equal, but a failure shows the first differing line of two long texts. */
export function assertSameText(actual: string, expected: string): void {
  if (actual === expected) {
    return;
  }
  const [ours, theirs] = [actual.split("\n"), expected.split("\n")];
  const index = ours.findIndex((line, i) => line !== theirs[i]);
  const at = index >= 0 ? index : ours.length;
  assert.fail(`line ${at + 1} is\n  ${ours[at]}\nand should be\n  ${theirs[at]}`);
}
