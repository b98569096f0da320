// Every command and format on logs of every shape, at two sizes: 10 MB and 100 MB.
// SHAPES='live-threads piped' runs only those.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, statSync } from "node:fs";
import { atMost, EVLOG, figure, measure, print } from "../measure.ts";
import { answerMs, open, peakMegabytes, questions, slowMs } from "../viewing.ts";

const SIZES: readonly number[] = [10, 100];
const MADE: readonly string[] = [
  "many-caps",
  "tiny-blocks",
  "live-threads",
  "unique-spans",
  "long-messages",
];
const RECORDED: readonly string[] = ["threads", "sparks", "messages"];
const WRAPPED: readonly string[] = ["zstd", "gzip", "piped"];

/** The larger log may take this many times as long: ten, and what caches and noise add. */
const MOST_GROWTH: number = 14;

/** LOG stands for the log, and OUT for a path that is free. */
const COMMANDS: readonly string[] = [
  ...["summary", "summary --json", "diagnose", "gc", "threads", "threads --csv", "sparks", "spans"],
  ...["heap", "hotspots", "ticky", "info", "show", "show caps", "show threads", "show --grep=zzz"],
  ...["inc", "validate", "simulate threadrun", "profile threads", "sparks-csv", "watch --once"],
  ...["cut --from=1ms -o OUT", "scrub -o OUT", "report --max-size=2MB -o OUT"],
  ...["ndjson", "chrome", "sqlite -o OUT"].map((format) => `export --format=${format}`),
  ...["events", "threads", "thread_states", "spans"].map(
    (table) => `export --format=csv --table=${table}`,
  ),
  "export --out-dir=OUT",
].map((command) => `${command} LOG`);
const OF_FILES_ONLY: readonly string[] = ["compare LOG LOG", "merge OUT LOG LOG"];
const QUERY: string = "SELECT type, count(*) FROM events GROUP BY type";

/** `watch` does not unpack. */
const LEFT_OUT: readonly RegExp[] = [/^(zstd|gzip): watch/];

function logOf(logs: string, shape: string, megabytes: number): string {
  const path = `${logs}/shapes/${shape}-${megabytes}.eventlog`;
  if (shape === "piped") {
    return logOf(logs, "threads", megabytes);
  }
  if (existsSync(path)) {
    return path;
  }
  mkdirSync(`${logs}/shapes`, { recursive: true });
  if (MADE.includes(shape)) {
    execFileSync("build/bench/make_shape_log", [shape, path, String(megabytes)]);
  } else if (RECORDED.includes(shape)) {
    const whole = `${logs}/large/${shape}.eventlog`;
    const info = JSON.parse(execFileSync(EVLOG, ["info", "--json", whole], { encoding: "utf8" }));
    const end = Math.round((info.last_event_ns * megabytes * 1e6) / info.size_bytes);
    execFileSync(EVLOG, ["cut", `--to=${end}ns`, whole, "-o", path]);
  } else {
    execFileSync("sh", ["-c", `${shape} -1 <"$0" >"$1"`, logOf(logs, "threads", megabytes), path]);
  }
  return path;
}

/** What the command writes is removed first, and a validator's "no" is no failure here. */
function commandLine(
  words: readonly string[],
  log: string,
  isPiped: boolean,
  out: string,
): string[] {
  const args = words.map((word) =>
    word === "LOG" ? (isPiped ? "-" : log) : word.replace("OUT", out),
  );
  const run = `${isPiped ? 'cat "$0" | ' : ""}"$@"${words[1] === "validate" ? " || [ $? = 1 ]" : ""}`;
  return ["sh", "-c", `rm -rf '${out}'; ${run}`, log, ...args];
}

function timeCommands(logs: string, shape: string): void {
  const out = `${logs}/shapes/out`;
  const paths = SIZES.map((megabytes) => logOf(logs, shape, megabytes));
  const plain = WRAPPED.includes(shape) ? "threads" : shape;
  const [smallBytes = 0, largeBytes = 0] = SIZES.map(
    (size) => statSync(logOf(logs, plain, size)).size,
  );
  const texts = [...COMMANDS, ...(shape === "piped" ? [] : OF_FILES_ONLY)];
  const commands = texts.map((text) => [EVLOG, ...text.split(" ")]);
  commands.push([EVLOG, "sql", "LOG", QUERY], ["build/examples/count_stops", "LOG"]);
  for (const words of commands) {
    const title = words
      .slice(words[0] === EVLOG ? 1 : 0)
      .filter((word) => !/^(LOG|OUT|-o|SELECT.*)$/.test(word));
    const what = `${shape}: ${title.join(" ").replace(/--format=|build\/examples\//, "")}`;
    if (
      LEFT_OUT.some((pattern) => pattern.test(what)) ||
      (shape === "piped" && words[0] !== EVLOG)
    ) {
      continue;
    }
    const [small, large] = paths.map((log) =>
      measure(commandLine(words, log, shape === "piped", out), 1),
    );
    if (small && large) {
      const growth = (large.seconds / small.seconds) * ((10 * smallBytes) / largeBytes);
      print(
        what,
        figure(largeBytes / 1e6 / large.seconds, " MB/s"),
        atMost(growth, MOST_GROWTH, "x the time"),
        figure(large.peakMegabytes, " MB"),
      );
    }
  }
  rmSync(out, { recursive: true, force: true });
}

async function timeViewer(logs: string, shape: string): Promise<void> {
  const opening = await open(logOf(logs, shape, Math.max(...SIZES)));
  await using server = opening.server;
  print(
    `${shape}: view`,
    figure(opening.status.bytes / 1e6 / opening.indexedSeconds, " MB/s"),
    figure(peakMegabytes(server), " MB"),
  );
  for (const [what, ask] of Object.entries(questions(opening.status))) {
    print(`${shape}: view, ${what}`, figure(await slowMs(server, ask, 40), " ms, p95"));
  }
  const panels = ["gc", "threads", "spans", "sparks", "process"].map(
    (name) => ["panel", { name }] as const,
  );
  for (const [path, query] of [
    ...panels,
    ["row", { thread: 1000 }],
    ["row", { group: "worker-#" }],
  ] as const) {
    print(
      `${shape}: view, ${path} ${Object.values(query)}`,
      figure(await answerMs(server, path, query), " ms"),
    );
  }
}

export async function suite(logs: string): Promise<void> {
  for (const shape of process.env.SHAPES?.split(" ") ?? [...RECORDED, ...MADE, ...WRAPPED]) {
    timeCommands(logs, shape);
    if (shape !== "piped") {
      await timeViewer(logs, shape);
    }
  }
}
