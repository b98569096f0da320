// Programs that run while a test goes on, and the servers that feed them.
import assert from "node:assert/strict";
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer, type Server, type Socket } from "node:net";
import type { TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { type Event, u16, u32, u64, VARIABLE } from "./builder.ts";
import { EVLOG, evlog, type Json, lines } from "./run.ts";

const PATIENCE_MS: number = 120_000;

/** The first truthy result of `probe`. */
export async function until<T>(
  probe: () => T | Promise<T>,
  what: () => string,
): Promise<NonNullable<T>> {
  const deadline = performance.now() + PATIENCE_MS;
  for (;;) {
    const result = await probe();
    if (result) {
      return result;
    }
    assert.ok(performance.now() < deadline, `gave up waiting for ${what()}`);
    await sleep(5);
  }
}

/** It is killed when its test ends. */
export class Running {
  readonly child: ChildProcessWithoutNullStreams;
  readonly ended: Promise<number | null>;
  stdout: string = "";
  stderr: string = "";
  #hasEnded: boolean = false;

  constructor(t: TestContext, program: string, args: readonly string[], cwd?: string) {
    const env = {
      ...process.env,
      TERM: "xterm",
      ASAN_OPTIONS: "exitcode=99",
      UBSAN_OPTIONS: "exitcode=99",
    };
    this.child = spawn(program, args, { cwd, env });
    this.child.stdout.setEncoding("utf8").on("data", (text: string) => {
      this.stdout += text;
    });
    this.child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.stderr += text;
    });
    this.child.stdin.on("error", () => {});
    this.ended = once(this.child, "close").then(([status]) => {
      this.#hasEnded = true;
      return status;
    });
    t.after(() => this.child.kill("SIGKILL"));
  }

  /** This fails at once if the program ends first. */
  until<T>(probe: () => T | Promise<T>): Promise<NonNullable<T>> {
    const what = () => `${probe}\n${this.stderr}\n${this.stdout.slice(-3000)}`;
    return until(async () => {
      const hadEnded = this.#hasEnded;
      const result = await probe();
      assert.ok(result || !hadEnded, `it ended before ${what()}`);
      return result;
    }, what);
  }

  async succeeds(): Promise<void> {
    assert.equal(await this.ended, 0, this.stderr);
  }

  stop(): Promise<void> {
    this.child.kill("SIGINT");
    return this.succeeds();
  }
}

export class Watch extends Running {
  constructor(t: TestContext, ...args: readonly string[]) {
    super(t, EVLOG, ["watch", "--interval", "10ms", ...args]);
  }

  get latest(): Json {
    const end = this.stdout.lastIndexOf("\n");
    return end < 0
      ? {}
      : JSON.parse(this.stdout.slice(this.stdout.lastIndexOf("\n", end - 1) + 1, end));
  }

  /** The last line of each run. */
  get ends(): Json[] {
    return [...this.stdout.matchAll(/^\{"kind": "end".*\n/gm)].map(([line]) => JSON.parse(line));
  }

  get all(): Json[] {
    return lines(this.stdout).map((line) => JSON.parse(line));
  }

  /** Write to its standard input, and wait for a line that has counted that many events in all. */
  async feed(bytes: Uint8Array, events: number): Promise<Json> {
    this.child.stdin.write(bytes);
    await this.until(() => this.latest.events >= events);
    return this.latest;
  }

  /** Close its standard input, and give the last line. */
  async finish(bytes: Uint8Array = END_MARKER): Promise<Json> {
    this.child.stdin.end(bytes);
    await this.succeeds();
    return this.latest;
  }

  async metricsUrl(): Promise<string> {
    return (await this.until(() => this.stderr.match(/serving (\S+)\n/)))[1] ?? "";
  }
}

export const END_MARKER: Buffer = u16(0xffff);

/** A block of these events, in the layouts of `sizes`. An empty one is dated `emptyAt`. */
export function block(
  cap: number,
  events: readonly Event[],
  sizes: ReadonlyMap<number, number>,
  emptyAt: number = 0,
): Buffer {
  const body = Buffer.concat(
    events.flatMap(({ id, time, payload }) => [
      u16(id),
      u64(time),
      ...(sizes.get(id) === VARIABLE ? [u16(payload.length)] : []),
      payload,
    ]),
  );
  const times = events.length > 0 ? events.map(({ time }) => Number(time)) : [emptyAt];
  const [from, to] = [
    times.reduce((a, b) => Math.min(a, b)),
    times.reduce((a, b) => Math.max(a, b)),
  ];
  return Buffer.concat([u16(18), u64(from), u32(24 + body.length), u64(to), u16(cap), body]);
}

/** What holds however late a cap flushes: all but how its time off is split, and the findings. */
export function exactTotals(report: Json): Json {
  const keys = [
    "program arguments runtime caps complete from_ns to_ns elapsed_ns allocated_bytes copied_bytes",
    "max_live_bytes live_samples max_slop_bytes max_heap_bytes collections gc_elapsed_ns",
    "max_pause_ns max_felt_pause_ns work_balance generations sparks",
  ].flatMap((line) => line.split(" "));
  const ofCap = (cap: Json): number[] => [
    cap.running_ns,
    cap.collecting_ns,
    cap.gc_wait_ns + cap.idle_ns,
  ];
  assert.ok(keys.every((key) => key in report));
  return {
    ...Object.fromEntries(keys.map((key) => [key, report[key]])),
    times: report.cap_times.map(ofCap),
  };
}

export function allTotals(report: Json): Json {
  return { ...exactTotals(report), time: report.time, cap_times: report.cap_times };
}

/** It may warn of a log that is cut short or damaged. */
export function summaryOf(log: string): Json {
  return JSON.parse(evlog("summary", "--json", log).stdout);
}

/** It stands in for a program with eventlog-socket, and records what each client sends. */
export class SocketServer {
  readonly clients: Socket[] = [];
  readonly received: Buffer[] = [];
  readonly #server: Server = createServer({ noDelay: true }, (socket) => {
    const index = this.clients.push(socket) - 1;
    this.received.push(Buffer.alloc(0));
    socket.on("error", () => {});
    socket.on("data", (bytes: Buffer) => {
      this.received[index] = Buffer.concat([this.received[index] as Buffer, bytes]);
    });
  });

  /** On a Unix socket if there is a path, or else on loopback. The result is a SOURCE. */
  async listen(t: TestContext, path?: string): Promise<string> {
    this.#server.listen(path ? { path } : { host: "127.0.0.1", port: 0 });
    t.after(() => {
      this.#server.close();
      for (const client of this.clients) {
        client.destroy();
      }
    });
    await once(this.#server, "listening");
    return path ?? `127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  client(index: number): Promise<Socket> {
    return until(
      () => this.clients[index],
      () => `connection ${index}`,
    );
  }
}

export async function sendInPieces(
  socket: Socket,
  bytes: Buffer,
  below: (limit: number) => number,
): Promise<void> {
  for (let at = 0; at < bytes.length; ) {
    const piece = bytes.subarray(at, at + 1 + below([7, 311, 40_009][below(3)] as number));
    await new Promise((done) => socket.write(piece, done));
    at += piece.length;
  }
}
