// evlog export: chrome, speedscope, pprof and folded, read back by speedscope and pprof.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import {
  collection,
  create,
  event,
  label,
  logFile,
  marker,
  message,
  STATUS,
  start,
  stop,
  text,
  u8,
  u16,
  u32,
  u64,
  wake,
} from "./support/builder.ts";
import {
  consumer,
  exported,
  type Imported,
  partOf,
  pprofTop,
  query,
  speedscope,
} from "./support/exports.ts";
import { nonsense } from "./support/nonsense.ts";
import {
  addTo,
  BREAKDOWN,
  census,
  costCentre,
  heapProfileBegin,
  tick,
} from "./support/profiles.ts";
import {
  awkward,
  evlog,
  type Json,
  json,
  output,
  sum,
  WORKLOADS,
  workload,
} from "./support/run.ts";

const TIME_PROFILE: string = workload("timeprof");

function trace(...args: readonly string[]): Json[] {
  return JSON.parse(output("export", "--format=chrome", ...args)).traceEvents;
}

function ownWeight(
  profiles: readonly Imported[],
  isWanted: (name: string) => boolean = () => true,
): number {
  const frames = profiles.flatMap((profile) => [...profile.frames]);
  return sum(frames.map(([name, [own = 0]]) => (isWanted(name) ? own : 0)));
}

/** What `hotspots` charges to each name, as the exports call it: its own ticks and its total. */
function hotspots(...args: readonly string[]): Map<string, number[]> {
  const spots: Json[] = json("hotspots", "--top=all", ...args).cost_centres;
  const nameOf = (spot: Json) =>
    spot.module === spot.label ? spot.label : `${spot.module}.${spot.label}`;
  return new Map(spots.map((spot) => [nameOf(spot), [spot.self_ticks, spot.total_ticks]]));
}

function merged(profiles: readonly Imported[], divisor: number): Map<string, number[]> {
  const [owns, alls] = [new Map<string, number>(), new Map<string, number>()];
  for (const [name, [own = 0, all = 0]] of profiles.flatMap((profile) => [...profile.frames])) {
    addTo(owns, name, own / divisor);
    addTo(alls, name, all / divisor);
  }
  return new Map([...alls].map(([name, all]) => [name, [owns.get(name) ?? 0, all]]));
}

test("speedscope finds in a Chrome trace the times of summary, threads and gc", async () => {
  const options = partOf(workload("threads"));
  const profiles = await speedscope(exported("trace.json.gz", "--format=chrome", ...options));
  const named = (start: string) => profiles.filter((profile) => profile.name.startsWith(start));
  // A slice is 0.1 ns short, and speedscope counts in microseconds.
  const assertNear = (us: number, ns: number) =>
    assert.ok(Math.abs(1000 * us - ns) <= 1e-3 * ns, `${us} µs is not ${ns} ns`);

  for (const cap of json("summary", ...options).cap_times) {
    const track = named(`Caps (pid 1), cap ${cap.cap} `);
    assertNear(ownWeight(track), cap.running_ns + cap.collecting_ns + cap.gc_wait_ns);
    assertNear(
      ownWeight(track, (name) => name === "collecting"),
      cap.collecting_ns,
    );
  }
  const { threads } = json("threads", "--top=all", ...options);
  const tracks = named("Threads");
  assert.equal(tracks.length, threads.filter((thread: Json) => thread.lifetime_ns > 0).length);
  for (const state of ["running", "blocked_mvar", "blocked_stm"]) {
    assertNear(
      ownWeight(tracks, (name) => name === state),
      sum(threads.map((thread: Json) => thread[`${state}_ns`])),
    );
  }
  assertNear(ownWeight(named("Collector")), json("gc", ...options).pauses.at(-1).total_ns);
});

test("jq finds in a Chrome trace the spans and counters of spans and summary", () => {
  const log = workload("messages");
  const program = `.traceEvents | map(select(.args.unfinished).id) as $open | {
    spans: map(select(.ph == "b")) | length,
    span_ns: map(select(.cat == "span" and (.id | IN($open[]) | not))
      | (.ts * 1000 | round) * if .ph == "b" then -1 else 1 end) | add,
    allocated: map(select(.name == "allocated").args.bytes) | last,
    live: map(select(.name == "live").args.bytes) | max }`;
  const { spans } = json("spans", log);
  const memory = json("summary", log);
  assert.deepEqual(
    JSON.parse(consumer("jq", [program, exported("t.json", "--format=chrome", log)])),
    {
      spans: sum(spans.map((span: Json) => span.count + span.unfinished)),
      span_ns: sum(spans.map((span: Json) => span.total_ns)),
      allocated: memory.allocated_bytes,
      live: memory.max_live_bytes,
    },
  );
  assert.ok(trace(workload("sparks")).some((record) => record.args?.sparks > 0));
});

test("a trace's wake-ups, instants and track names, and what the filters keep of them", () => {
  const log = logFile([
    ...[
      create(1000, 0, 1),
      start(1000, 0, 1),
      label(1100, 0, 1, "waiter"),
      stop(2000, 0, 1, STATUS.mvar),
    ],
    ...[
      create(1000, 1, 2),
      start(1500, 1, 2),
      message(2500, 1, "hello"),
      message(2600, 1, "START a"),
    ],
    ...[wake(3000, 1, 1, 0), marker(3500, 1, "done"), stop(4000, 1, 2, STATUS.finished)],
    ...[
      start(3200, 0, 1),
      stop(4100, 0, 1, STATUS.finished),
      ...collection(0, 5000, 5100, 6000, 1),
    ],
  ]);
  const pick = (records: Json[], phases: string, ...keys: string[]) =>
    records
      .filter((record) => phases.includes(record.ph))
      .map((record) => keys.map((key) => record[key]));
  const all = trace(log);
  assert.deepEqual(pick(all, "sf", "ph", "pid", "tid", "ts", "id"), [
    ["s", 4, 2, 3, 1],
    ["f", 4, 1, 3, 1],
  ]);
  assert.deepEqual(pick(all, "i", "name", "s"), [
    ["hello", "t"],
    ["marker: done", "g"],
  ]);
  assert.deepEqual(pick(all, "be", "ts", "args"), [
    [2.6, { thread: 2 }],
    [6.001, { unfinished: true }],
  ]);
  assert.deepEqual(
    pick(
      all.filter((record) => record.pid === 2),
      "X",
      "name",
      "ts",
      "dur",
      "args",
    ),
    [["GC gen 1", 5, 0.9999, { cap: 0, wait_ns: 100, copied_bytes: 1000 }]],
  );

  const names = (records: Json[]) =>
    records.filter((record) => record.name === "thread_name").map((record) => record.args.name);
  assert.deepEqual(names(all), ["thread 2", "waiter", "cap 0", "cap 1", "collections"]);
  assert.deepEqual(names(trace("--cap=1", log)), ["thread 2", "cap 1", "collections"]);
  const one = trace("--thread=waiter", log);
  assert.deepEqual([names(one)[0], pick(one, "sfibe", "ph")], ["waiter", []]);
  assert.deepEqual(pick(trace("--type=scheduler", "--grep=^waking", log), "i", "ts"), [[3]]);
});

test("on any events, a trace's slices are those of thread_states and never overlap", () => {
  for (let seed = 1; seed <= 6; seed++) {
    const log = logFile(nonsense(seed, 400));
    const slices = trace(log)
      .filter((record) => record.ph === "X" && record.pid === 4)
      .map(({ tid, ts, dur, name }) => ({
        thread: tid,
        time_ns: Math.round(ts * 1000),
        duration_ns: Math.round(dur * 1000),
        state: name,
      }));
    assert.deepEqual(
      slices,
      query("SELECT thread, time_ns, duration_ns, state FROM thread_states", log),
    );
    for (const track of Map.groupBy(slices, (slice) => slice.thread).values()) {
      const ends = track.map((slice) => slice.time_ns + slice.duration_ns);
      assert.ok(
        track.every((slice, i) => slice.time_ns >= (ends[i - 1] ?? 0)),
        `seed ${seed}`,
      );
    }
  }
});

test("pprof and speedscope charge each name what hotspots does", async () => {
  const interval = json("hotspots", TIME_PROFILE).interval_ns;
  for (const options of [[TIME_PROFILE], partOf(TIME_PROFILE)]) {
    const expected = hotspots(...options);
    assert.ok(expected.size > 3);
    assert.deepEqual(
      pprofTop(exported("cpu.pb.gz", ...options), "-sample_index=samples"),
      expected,
    );
    const own = await speedscope(exported("a.json", "--format=speedscope", ...options));
    assert.deepEqual(merged(own, interval), expected);
    assert.ok(own.every(({ name, unit }) => /^cap \d+$/.test(name) && unit === "nanoseconds"));
    assert.deepEqual(merged(await speedscope(exported("a.folded", ...options)), 1), expected);
  }

  const { ticks } = json("hotspots", TIME_PROFILE);
  const whole = exported("all.pprof", "--built-ins", TIME_PROFILE);
  assert.equal(pprofTop(whole, "-unit=ns").get("MAIN")?.[1], ticks * interval);
  assert.ok(
    [...pprofTop(whole, "-lines").keys()].some((name) => /digitSum .*TimeProf.hs:\d+$/.test(name)),
  );
  const all = await speedscope(
    exported("a.json", "--format=speedscope", "--built-ins", TIME_PROFILE),
  );
  assert.equal(ownWeight(all), ticks * interval);
});

test("speedscope's format keeps each cap's order, and names stay whole", async () => {
  const log = logFile([
    costCentre(1, "a;b\nc", "M", "C:\\src\\M.hs:(12,1)-(14,3)"),
    costCentre(2, "d"),
    ...[
      tick(10, 7, [1]),
      tick(11, 0, [2, 1]),
      tick(12, 7, [1]),
      tick(13, 7, [2]),
      tick(14, 7, [1]),
    ],
  ]);
  const file = JSON.parse(output("export", "--format=speedscope", log));
  assert.deepEqual(file.shared.frames[1], { name: "M.a;b\\nc", file: "C:\\src\\M.hs", line: 12 });
  assert.deepEqual(
    file.profiles.map(({ name, unit, samples, weights, endValue }: Json) => [
      name,
      unit,
      samples,
      weights,
      endValue,
    ]),
    [
      ["cap 0", "none", [[0, 1, 2]], [1], 1],
      [
        "cap 7",
        "none",
        [
          [0, 1],
          [0, 2],
          [0, 1],
        ],
        [2, 1, 1],
        4,
      ],
    ],
  );
  assert.equal(output("export", "--format=folded", "--cap=0", log), "MAIN;M.a:b\\nc;Main.d 1\n");
  assert.equal(
    JSON.parse(output("export", "--format=speedscope", "--cap=7", log)).profiles.length,
    1,
  );
  assert.equal(
    output("export", "--format=folded", log),
    "MAIN;M.a:b\\nc 3\nMAIN;M.a:b\\nc;Main.d 1\nMAIN;Main.d 1\n",
  );
});

test("the samples of ghc-stack-profiler are exported too", async () => {
  const binary = (time: number, tag: number, ...fields: Buffer[]) =>
    event(181, time, 0, u16(tag), ...fields);
  const sample = (time: number) => binary(time, 0xffca, u32(0), u32(7), u16(1), u8(2), u64(1));
  const log = logFile([sample(1), sample(2), binary(3, 0xffcc, u64(1), u16(5), text("serve"))]);
  const expected = new Map([["serve", [2, 2]]]);
  assert.deepEqual(pprofTop(exported("a.pb", log)), expected);
  assert.deepEqual(
    merged(await speedscope(exported("a.json", "--format=speedscope", log)), 1),
    expected,
  );
  assert.deepEqual(query("SELECT stack, interval_ns FROM profile_samples LIMIT 1", log), [
    { stack: "serve", interval_ns: null },
  ]);
});

test("pprof finds in a census the bytes that heap does", () => {
  for (const log of [workload("heap"), join(WORKLOADS, "heap.hp")]) {
    const { bands } = json("heap", "--at=100ms", "--top=all", log);
    const top = pprofTop(exported("heap.pb.gz", "--at=100ms", log), "-unit=B");
    assert.deepEqual(
      top,
      new Map(bands.map((band: Json) => [band.band, [band.bytes, band.bytes]])),
    );
  }
  const log = workload("heap-prof");
  const top = pprofTop(exported("heap.pb", log), "-unit=B");
  assert.equal(top.get("MAIN")?.[1], json("heap", log).peak_bytes);
});

test("the census is the largest in the range, or the nearest, and cost centres are its stacks", () => {
  const log = logFile([
    ...[
      heapProfileBegin(BREAKDOWN.costCentre),
      costCentre(1, "outer"),
      costCentre(2, "inner"),
      tick(5, 0, [1]),
    ],
    ...census(100, [[[1], 10]]),
    ...census(200, [
      [[2, 1], 70],
      [[], 5],
    ]),
    ...census(300, [[[2], 20]]),
    ...census(400, [[[2], 900]]).slice(0, -1),
  ]);
  const folded = (...args: string[]) => output("export", "--format=folded", ...args, log);
  assert.equal(folded(), "MAIN;Main.outer 1\n");
  assert.equal(folded("--heap"), "MAIN;Main.outer;Main.inner 70\nMAIN 5\n");
  assert.equal(folded("--heap", "--from=250ns"), "MAIN;Main.inner 20\n");
  assert.equal(folded("--at=120ns"), "MAIN;Main.outer 10\n");
  assert.match(evlog("export", "--format=folded", "--heap", log).stderr, /census at .* is cut off/);
  assert.match(evlog("sql", log, "SELECT * FROM heap_samples").stderr, /census at .* is cut off/);
});

test("with no profile to export, it says what would record one", () => {
  const cases: [string[], RegExp][] = [
    [["--format=speedscope", workload("heap")], /has no time profile\n.*-prof.*\+RTS -l -p/],
    [["--format=pprof", awkward("plain")], /neither a time profile nor a heap census\n.*-hT/],
    [["--format=pprof", "--heap", TIME_PROFILE], /has no heap census\n.*-hT/],
    [["--format=folded", "--to=1us", workload("heap")], /no whole heap census in the range/],
    [["--format=folded", "--to=1us", TIME_PROFILE], /no sample of the program in the chosen range/],
  ];
  for (const [args, advice] of cases) {
    const outcome = evlog("export", ...args);
    assert.deepEqual([outcome.status, outcome.stdout], [1, ""], args.join(" "));
    assert.match(outcome.stderr, advice);
  }
});
