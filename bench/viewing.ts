// Timing the viewer's server as its page uses it.
import { readFileSync } from "node:fs";
import { randomNumbers } from "../tests/cli/support/random.ts";
import type { Json } from "../tests/cli/support/run.ts";
import { Server } from "../tests/cli/support/viewer.ts";

/** A timeline of 1,272 pixels has from half as many columns to as many, and asks for 30% more. */
const FEWEST_COLUMNS: number = 827;
const ROWS_ON_SCREEN: number = 40;
const POLL_MS: number = 20;

export interface Opening {
  readonly server: Server;
  readonly status: Json;
  readonly firstPictureSeconds: number;
  readonly indexedSeconds: number;
}

function overview(server: Server, status: Json): Promise<Json> {
  const level = Math.max(0, Math.ceil(Math.log2(status.to / FEWEST_COLUMNS)));
  const tracks = status.tracks.slice(0, ROWS_ON_SCREEN);
  return server.ask("window", { level, first: 0, count: FEWEST_COLUMNS, tracks });
}

export async function open(log: string): Promise<Opening> {
  const start = performance.now();
  const server = await Server.launch("view", log);
  await overview(server, await server.until((status) => status.indexedTo > status.from, POLL_MS));
  const firstPictureSeconds = (performance.now() - start) / 1000;
  const status = await server.until(({ phase }) => phase === "ready", POLL_MS);
  return {
    server,
    status,
    firstPictureSeconds,
    indexedSeconds: (performance.now() - start) / 1000,
  };
}

export function peakMegabytes(server: Server): number {
  const status = readFileSync(`/proc/${server.process.pid}/status`, "utf8");
  return (Number(status.match(/VmHWM:\s*(\d+)/)?.[1]) * 1024) / 1e6;
}

type Question = readonly [path: string, query: Record<string, unknown>];

/** Each makes a request from a source of numbers from 0 to 1. */
export function questions(status: Json): Record<string, (random: () => number) => Question> {
  const moment = (random: () => number): number =>
    Math.floor(status.from + random() * (status.to - status.from));
  const topLevel = Math.ceil(Math.log2(status.to / FEWEST_COLUMNS));
  return {
    "pan or zoom": (random) => {
      const level = Math.floor(random() * (topLevel + 1));
      const count = Math.floor(FEWEST_COLUMNS * (1 + random()));
      const first = Math.max(0, Math.floor(moment(random) / 2 ** level - count / 2));
      return ["window", { level, first, count, tracks: status.tracks.slice(0, ROWS_ON_SCREEN) }];
    },
    "range's summary": (random) => {
      const [from, to] = [moment(random), moment(random)].sort((a, b) => a - b);
      return ["panel", { name: "summary", from, to }];
    },
    "page of events": (random) => [
      "events",
      { first: Math.floor(random() * status.events), count: 500 },
    ],
    search: (random) => ["search", { text: "gc start", row: Math.floor(random() * status.events) }],
  };
}

/** The 95th percentile of the time until the whole answer is there. */
export async function slowMs(
  server: Server,
  ask: (random: () => number) => Question,
  count: number,
): Promise<number> {
  const below = randomNumbers(count);
  const times: number[] = [];
  for (let i = 0; i < count; i++) {
    const [path, query] = ask(() => below(1e6) / 1e6);
    times.push(await answerMs(server, path, query));
  }
  return times.sort((a, b) => a - b)[Math.ceil(0.95 * count) - 1] ?? Number.NaN;
}

export async function answerMs(
  server: Server,
  path: string,
  query: Record<string, unknown>,
): Promise<number> {
  const start = performance.now();
  const response = await server.fetch(path, query);
  const body = await response.arrayBuffer();
  if (!response.ok) {
    throw new Error(`${path}: ${Buffer.from(body)}`);
  }
  return performance.now() - start;
}
