// Reading exports back with the tools that they are for.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { type Json, json, lines, output, ROOT, run, scratch } from "./run.ts";

/** Something of every format's syntax. */
export const HOSTILE_TEXT: string = '=1+1,"x";\'); DROP TABLE events; --\\ \u001b[31m\n\tgrüß 😀';

/** Export to a new file, whose name ends like this. */
export function exported(name: string, ...args: readonly string[]): string {
  const path = scratch(name);
  output("export", "-o", path, ...args);
  return path;
}

/** A log's second quarter, as arguments. The workloads' times depend on the machine. */
export function partOf(log: string): string[] {
  const quarter = Math.round(json("info", log).duration_ns / 4);
  return [`--from=${quarter}ns`, `--to=${2 * quarter}ns`, log];
}

export function objects(text: string): Json[] {
  return lines(text).map((line) => JSON.parse(line));
}

export function query(sql: string, ...args: readonly string[]): Json[] {
  return json("sql", ...args, sql);
}

/** Several queries in one run. */
export function queries(statements: readonly string[], ...args: readonly string[]): Json[][] {
  const arrays = output("sql", "--json", ...args, statements.join(";\n"));
  return JSON.parse(`[${arrays.replaceAll(/\]\n\[/g, "],[")}]`);
}

/** The output of another program, which has to succeed without a complaint. */
export function consumer(program: string, args: readonly string[], input?: Uint8Array): string {
  const outcome = run(program, args, input);
  assert.deepEqual([outcome.status, outcome.stderr], [0, ""], `${program} ${args.join(" ")}`);
  return outcome.stdout;
}

/** The rows of the last of some commands. */
export function sqlite3(database: string, ...commands: readonly string[]): Json[] {
  return JSON.parse(consumer("sqlite3", ["-json", database, ...commands]) || "[]");
}

/** The blocks of a page in docs/ whose opening fence is followed by `info`. */
export function codeBlocks(page: string, info: string): string[] {
  const text = readFileSync(join(ROOT, "docs", page), "utf8");
  const blocks = [...text.matchAll(/^```(.+)\n([^`]*)^```/gm)];
  return blocks.filter((block) => block[1] === info).map((block) => block[2] ?? "");
}

/** From `go tool pprof -top`: each function's own value and its total. */
export function pprofTop(path: string, ...options: readonly string[]): Map<string, number[]> {
  const everything = ["-top", "-nodefraction=0", "-nodecount=100000"];
  const report = consumer("go", ["tool", "pprof", ...everything, ...options, path]);
  const rows = report.matchAll(/^ *(\d+)\w* +\S+% +\S+% +(\d+)\w* +\S+% {2}(.*)$/gm);
  return new Map([...rows].map(([, own, all, name = ""]) => [name, [Number(own), Number(all)]]));
}

export interface Imported {
  readonly name: string;
  readonly unit: string;
  /** By the name of a frame: its own weight and its total. */
  readonly frames: Map<string, number[]>;
}

const complaints: unknown[] = [];
let importer: Promise<Json> | undefined;

/** speedscope's package has only its page. This runs the page's script as far as the importer. */
function loadImporter(): Promise<Json> {
  const folder = join(ROOT, "node_modules/speedscope/dist/release");
  const file = readdirSync(folder).find((name) => /^speedscope-.*\.js$/.test(name)) ?? "";
  const script = readFileSync(join(folder, file), "utf8");
  const use = script.match(/return\(await ([\w$]+)\)\.importProfilesFromArrayBuffer\(.*?\)\}/);
  assert.ok(use?.index, "speedscope's script has changed its shape");
  const anything: object = new Proxy(Function, {
    get: (_, key) => (key === Symbol.toPrimitive ? () => "" : anything),
    apply: () => anything,
    construct: () => anything,
  });
  const complain = (text: unknown) => complaints.push(text);
  return runInNewContext(`${script.slice(0, use.index + use[0].length)};return ${use[1]}})()`, {
    console: { log: () => {}, warn: complain, error: complain },
    window: anything,
    self: anything,
    document: anything,
    navigator: anything,
    TextDecoder,
    TextEncoder,
  });
}

/** The profiles that speedscope finds in a file, which it has to take without a warning. */
export async function speedscope(path: string): Promise<Imported[]> {
  importer ??= loadImporter();
  const bytes = new Uint8Array(readFileSync(path)).buffer;
  const group = await (await importer).importProfilesFromArrayBuffer(path, bytes);
  assert.deepEqual(complaints.splice(0), []);
  return Array.from(group.profiles, (profile: Json) => {
    const frames = new Map<string, number[]>();
    profile.forEachFrame((frame: Json) => {
      const [own = 0, all = 0] = frames.get(frame.name) ?? [];
      frames.set(frame.name, [own + frame.getSelfWeight(), all + frame.getTotalWeight()]);
    });
    return { name: profile.getName(), unit: profile.getWeightUnit(), frames };
  });
}
