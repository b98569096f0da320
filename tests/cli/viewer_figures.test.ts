// The viewer's server starts from checkpoints and summaries. It must agree with the commands,
// which read the whole log, and with itself from one zoom to the next.
import assert from "node:assert/strict";
import { basename } from "node:path";
import { test } from "node:test";
import {
  create,
  type Event,
  label,
  logFile,
  message,
  STATUS,
  start,
  stop,
} from "./support/builder.ts";
import { nonsense } from "./support/nonsense.ts";
import { randomNumbers } from "./support/random.ts";
import { awkward, type Json, json, lines, output, sum, workload } from "./support/run.ts";
import { Server } from "./support/viewer.ts";

/** So many threads are alive that most checkpoints can afford only the running ones. */
function crowd(): Event[] {
  const threads = Array.from({ length: 6000 }, (_, i) => i + 1);
  const births = threads.flatMap((id) => [create(id, 0, id), label(id, 0, id, `worker-${id}`)]);
  const turns = [...threads, ...threads].flatMap((id, turn) => {
    const time = 10_000 + 1000 * turn;
    const words = `${turn < threads.length ? "START" : "STOP"} ${id} job`;
    const cap = turn % 2;
    return [
      start(time, cap, id),
      message(time + 1, cap, words),
      stop(time + 1500, cap, id, STATUS.mvar),
    ];
  });
  return [...births, ...turns];
}

const CROWD: string = logFile(crowd());
const REAL_LOGS: readonly string[] = [
  ...["threads", "sparks", "messages", "nonmoving", "manycaps"].map(workload),
  awkward("killed.eventlog.zst"),
];

/** The tables that have a key, and the records that have none, as --json has them. */
function asJson(report: Json): Json {
  const entries = report.tables.flatMap((table: Json) => {
    const rows = table.rows.map((row: Json[]) =>
      Object.fromEntries(
        table.columns.flatMap(({ key }: Json, i: number) => (key ? [[key, row[i]]] : [])),
      ),
    );
    if (table.key === null) {
      return table.isRecord && !table.absent ? Object.entries(rows[0]) : [];
    }
    return [[table.key, table.absent ? null : table.isRecord ? rows[0] : rows]];
  });
  return Object.fromEntries(entries);
}

async function checkPanels(server: Server, log: string, from: number, to: number): Promise<void> {
  for (const name of ["summary", "gc", "threads", "spans", "sparks"]) {
    const top = name === "summary" || name === "sparks" ? [] : ["--top", "500"];
    const expected = json(name, log, "--from", `${from}ns`, "--to", `${to}ns`, ...top);
    const { examples, ...actual } = asJson(await server.ask("panel", { name, from, to }));
    for (const [key, value] of Object.entries(actual)) {
      assert.deepEqual(value, expected[key], `${name}.${key} from ${from} to ${to}`);
    }
  }
}

for (const log of [...REAL_LOGS, CROWD]) {
  test(`a range's panels equal the commands on ${basename(log)}`, async () => {
    await using server = await Server.start("view", log);
    const status = await server.ask("status");
    const below = randomNumbers(status.events);
    const moment = (): number =>
      status.from + below(1000) * Math.floor((status.to - status.from) / 1000);
    for (let round = 0; round < 2; round++) {
      const [from = 0, to = 0] = [moment(), moment()].sort((a, b) => a - b);
      await checkPanels(server, log, from, to + 1);
    }
    const findings = asJson(await server.ask("panel", { name: "findings" })).findings;
    assert.deepEqual(findings, json("diagnose", log).findings);
  });
}

function valuesOf(track: Json, lane: string, count: number): Float32Array {
  const text = track.lanes[lane];
  return text
    ? new Float32Array(Uint8Array.from(Buffer.from(text, "base64")).buffer)
    : new Float32Array(count);
}

const BLENDS: Record<string, (a: number, b: number) => number> = {
  instants: (a, b) => a | b,
  ...Object.fromEntries(
    ["longest", "size", "blocks", "live", "largest"].map((lane) => [lane, Math.max]),
  ),
};

/** Each column has to be what its two halves make. */
function checkHalves(coarse: Json, fine: Json): number {
  let columns = 0;
  for (const [name, track] of Object.entries<Json>(coarse.tracks)) {
    for (const lane of Object.keys({ ...track.lanes, ...fine.tracks[name].lanes })) {
      const halves = valuesOf(fine.tracks[name], lane, fine.count);
      valuesOf(track, lane, coarse.count).forEach((value, i) => {
        const blend = BLENDS[lane] ?? ((a, b) => (a + b) / 2);
        const expected = blend(halves[2 * i] ?? 0, halves[2 * i + 1] ?? 0);
        const where = `${name}.${lane} at level ${coarse.level}, column ${coarse.first + i}`;
        assert.ok(
          Math.abs(value - expected) <= 0.002 * expected,
          `${where}: ${value}, not ${expected}`,
        );
        columns += Number(value > 0);
      });
    }
  }
  return columns;
}

for (const log of [...REAL_LOGS, CROWD]) {
  test(`every zoom of ${basename(log)} adds up to the one above`, async () => {
    await using server = await Server.start("view", log);
    const status = await server.ask("status");
    const { groups, threads } = json("threads", log);
    const questions: [string, object][] = [
      ["window", { tracks: status.tracks.join() }],
      ["row", { thread: threads[0].thread }],
      ["row", { group: groups[0].group }],
    ];
    const below = randomNumbers(status.events);
    let columns = 0;
    for (let level = Math.ceil(Math.log2(status.to / 256)); level > 3; level--) {
      const first = Math.max(0, Math.floor((status.to * below(1000)) / 1000 / 2 ** level) - 128);
      for (const [path, query] of questions) {
        const coarse = await server.ask(path, { ...query, level, first, count: 256 });
        const fine = await server.ask(path, {
          ...query,
          level: level - 1,
          first: 2 * first,
          count: 512,
        });
        columns += checkHalves(coarse, fine);
      }
    }
    assert.ok(columns > 1000);
  });

  test(`the caps' columns are the summary's times on ${basename(log)}`, async () => {
    await using server = await Server.start("view", log);
    const { to } = await server.ask("status");
    for (const level of [0, 4].map((finer) => Math.ceil(Math.log2(to / 2048)) - finer)) {
      const first = Math.floor(to / 3 / 2 ** level);
      const range = [
        "--from",
        `${first * 2 ** level}ns`,
        "--to",
        `${(first + 500) * 2 ** level}ns`,
      ];
      const { time } = json("summary", log, ...range);
      const { activity } = (
        await server.ask("window", { level, first, count: 500, tracks: "activity" })
      ).tracks;
      const expected = {
        running: time.running_ns,
        collecting: time.collecting_ns,
        waiting: time.gc_wait_ns,
      };
      for (const [lane, ns] of Object.entries(expected)) {
        const drawn = sum([...valuesOf(activity, lane, 500)]) * 2 ** level;
        assert.ok(Math.abs(drawn - ns) <= 0.001 * ns, `${lane}: ${drawn}, not ${ns}`);
      }
    }
  });
}

test("a run has its thread's label, however many threads there are", async () => {
  await using server = await Server.start("view", CROWD);
  const { tracks } = await server.ask("window", {
    level: 6,
    first: 171_875,
    count: 100,
    tracks: "cap-0",
  });
  const runs = tracks["cap-0"].bars.map((bar: Json) => [bar.from, bar.to, bar.text, bar.note]);
  assert.deepEqual(runs.slice(0, 2), [
    [11_000_000, 11_001_500, "worker-4991", "blocked on an MVar"],
    [11_002_000, 11_003_500, "worker-4993", "blocked on an MVar"],
  ]);
});

test("every request is answered on logs that make no sense", async () => {
  for (const seed of [1, 4]) {
    const log = logFile(nonsense(seed, 30_000));
    await using server = await Server.start("view", log);
    const { to, tracks, events } = await server.ask("status");
    const [from, until] = [Math.floor(to / 3), Math.floor(to / 2)];
    for (const name of [
      "findings",
      "gc",
      "threads",
      "spans",
      "sparks",
      "heap",
      "bands",
      "process",
    ]) {
      assert.ok((await server.ask("panel", { name, from, to: until })).tables.length > 0);
    }
    const summary = asJson(await server.ask("panel", { name: "summary", from, to: until }));
    assert.deepEqual(
      summary.cap_times,
      json("summary", log, "--from", `${from}ns`, "--to", `${until}ns`).cap_times,
    );
    for (const level of [0, 12, 24, 55]) {
      const window = { level, first: Math.floor(from / 2 ** level), count: 300 };
      assert.deepEqual(
        Object.keys((await server.ask("window", { ...window, tracks })).tracks),
        tracks,
      );
      assert.ok((await server.ask("row", { ...window, group: "w-#" })).tracks.group);
    }
    assert.equal((await server.ask("events", { first: events - 5, count: 10 })).rows.length, 5);
  }
});

test("the events are those of an export, and the search finds each match in turn", async () => {
  const log = workload("messages");
  const expected = lines(output("export", "--format", "ndjson", log)).map((line) =>
    JSON.parse(line),
  );
  await using server = await Server.start("view", log);
  for (const first of [0, Math.floor(expected.length / 2), expected.length - 100]) {
    const { rows } = await server.ask("events", { first, count: 100 });
    assert.deepEqual(
      rows.map((row: Json[]) => row.slice(0, 3)),
      expected
        .slice(first, first + 100)
        .map((event) => [Number(event.time_ns), event.cap, event.type]),
    );
    const time = rows[50][0];
    assert.equal(
      await server.ask("locate", { time }),
      expected.findIndex((event) => event.time_ns >= time),
    );
  }

  const searches: [string, (event: Json) => boolean][] = [
    ["CHECKPOINT", (event) => event.text?.includes("checkpoint")],
    ["WÖRKER-", (event) => event.text?.includes("wörker-")],
    ["heap live", (event) => event.type === "heap_live"],
  ];
  for (const [text, matches] of searches) {
    const rows = expected.flatMap((event, row) => (matches(event) ? [row] : []));
    assert.ok(rows.length > 1, text);
    const find = async (row: number, backward: number): Promise<number | undefined> =>
      (await server.ask("search", { text, row, backward }))?.row;
    for (const [i, row] of rows.slice(0, 10).entries()) {
      assert.deepEqual([await find(row + 1, 0), await find(row, 1)], [rows[i + 1], rows[i - 1]]);
    }
    assert.equal(await find(expected.length, 1), rows.at(-1));
  }
  assert.equal(await server.ask("search", { text: "(no such text" }), null);
});
