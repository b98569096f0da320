// The writer against GHC's runtime and LTTng-UST, its clock, and merge against ghc-events.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { atLeast, atMost, EVLOG, figure, measure, peerSeconds, print } from "../measure.ts";

const POST: string = "build/bench/post";
const EVENTS: string = "20000000";
const ROUNDS: number = 7;
const CLOCK_SECONDS: string = process.env.EVLOG_CLOCK_SECONDS ?? "60";

/** Two runs of one program differ by about this much, so less is no slowdown. */
const NOISE: number = 1.1;

type Command = readonly [program: string, ...args: string[]];

function run([program, ...args]: Command): string {
  return execFileSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });
}

/** The best figure that each command prints. They take turns, so that all meet the same noise. */
function bestOf<Name extends string>(commands: Record<Name, Command>): Record<Name, number> {
  const best = {} as Record<Name, number>;
  for (let round = 0; round < ROUNDS; round++) {
    for (const name of Object.keys(commands) as Name[]) {
      best[name] = Math.min(best[name] ?? Infinity, Number(run(commands[name])));
    }
  }
  return best;
}

function againstGhc(folder: string): void {
  const peer = join(folder, "Post");
  const flags = ["-O2", "-eventlog", "-rtsopts", "-outputdir", folder, "-o", peer];
  run(["ghc", ...flags, "bench/peers/Post.hs"]);
  const { ghc, one, two, off } = bestOf({
    ghc: [peer, EVENTS, "+RTS", "-l", "-ol/dev/null"],
    one: [POST, "message", "1", EVENTS],
    two: [POST, "message", "2", EVENTS],
    off: [POST, "off", "1", EVENTS],
  });
  print("16-byte message", figure(one, " ns"), atMost(one / ghc, 0.5, "x GHC"));
  print("two caps at once", figure(two, " ns"), atMost(two / one, NOISE, "x one cap"));
  print("a class that is off", figure(off, " ns"));
}

/** A snapshot session keeps its events in memory, so it too writes nothing to a disk. */
function againstLttng(folder: string): void {
  run(["cmake", "--build", "build", "--target", "lttng_post"]);
  process.env.LTTNG_HOME = folder;
  const pidFile = join(folder, "sessiond.pid");
  run(["lttng-sessiond", "--daemonize", "--no-kernel", `--pidfile=${pidFile}`]);
  try {
    run(["lttng", "--no-sessiond", "create", "bench", "--snapshot", `--output=${folder}`]);
    run(["lttng", "enable-event", "--userspace", "evlog_bench:run_thread"]);
    run(["lttng", "start"]);
    const { lttng, ours } = bestOf({
      lttng: ["build/bench/lttng_post", EVENTS],
      ours: [POST, "small", "1", EVENTS],
    });
    print("small event", figure(ours, " ns"), atMost(ours / lttng, 0.25, "x LTTng-UST"));
    run(["lttng", "destroy"]);
  } finally {
    process.kill(Number(readFileSync(pidFile, "utf8")));
  }
}

function clock(): void {
  const printed = run(["build/bench/clock_error", CLOCK_SECONDS]);
  const [worstNs = NaN, backwards = NaN] = printed.split(" ").map(Number);
  print(
    `clock over ${CLOCK_SECONDS} s`,
    atMost(worstNs / 1000, 50, " µs off"),
    atMost(backwards, 0, " steps back"),
  );
}

function merge(logs: string): void {
  const args = ["/dev/null", `${logs}/medium/threads.eventlog`, `${logs}/medium/messages.eventlog`];
  const ours = measure([EVLOG, "merge", ...args]);
  print(
    "merge, medium",
    figure(ours.seconds, " s"),
    atLeast(peerSeconds(["ghc-events", "merge", ...args]) / ours.seconds, 25, "x ghc-events"),
    atMost(ours.peakMegabytes, 64, " MB"),
  );
  const large = ["threads", "messages"].map((name) => `${logs}/large/${name}.eventlog`);
  const { seconds, peakMegabytes } = measure([EVLOG, "merge", "/dev/null", ...large], 1);
  print("merge, large", figure(seconds, " s"), atMost(peakMegabytes, 64, " MB"));
}

export function suite(logs: string): void {
  const folder = mkdtempSync(join(tmpdir(), "evlog-bench-"));
  try {
    againstGhc(folder);
    againstLttng(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  merge(logs);
  clock();
}
