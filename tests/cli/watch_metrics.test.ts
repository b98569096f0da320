// The page /metrics, as promtool and a real Prometheus read it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, type TestContext, test } from "node:test";
import {
  cstr,
  type Event,
  event,
  fileWith,
  label,
  logBytes,
  marker,
  message,
  NO_CAP,
  start,
  stop,
  text,
  u32,
  u64,
} from "./support/builder.ts";
import { Running, SocketServer, summaryOf, Watch } from "./support/live.ts";
import {
  BREAKDOWN,
  census,
  costCentre,
  heapProfileBegin,
  heapSamples,
  infoTable,
  tick,
} from "./support/profiles.ts";
import {
  awkward,
  EVLOG,
  type Json,
  json,
  lines,
  ROOT,
  run,
  scratch,
  sum,
  workload,
} from "./support/run.ts";

const unpacking = run(join(ROOT, "scripts/unpack-prometheus"), []);
assert.equal(unpacking.status, 0, unpacking.stderr);
const TOOLS: string = unpacking.stdout.trim();

/** Values by their series, from a page that promtool accepts. */
async function scrape(url: string): Promise<Map<string, number>> {
  const page = await (await fetch(url)).text();
  const check = run(join(TOOLS, "promtool"), ["check", "metrics"], Buffer.from(page));
  assert.deepEqual([check.status, check.stdout, check.stderr], [0, "", ""]);
  const samples = lines(page).filter((line) => !line.startsWith("#"));
  const values = new Map(
    samples.map((line) => [line.replace(/ \S+$/, ""), Number(line.split(" ").at(-1))]),
  );
  assert.equal(values.size, samples.length);
  return values;
}

function total(values: Map<string, number>, prefix: string): number {
  return sum([...values].filter(([series]) => series.startsWith(prefix)).map(([, value]) => value));
}

/** The metrics after a whole log. */
async function metricsOf(
  t: TestContext,
  log: string,
  ...options: readonly string[]
): Promise<Map<string, number>> {
  const watch = new Watch(t, log, "--prometheus", "0", "--wait", "1h", ...options);
  await watch.until(() => watch.ends[0]);
  const values = await scrape(await watch.metricsUrl());
  await watch.stop();
  return values;
}

function madeLog(events: readonly Event[]): string {
  return fileWith(logBytes(events));
}

// Prometheus takes some seconds over its first scrape.
describe("--prometheus", { concurrency: 2 }, () => {
  test("a real Prometheus scrapes the totals of summary, gc and spans, over two runs", async (t) => {
    const server = new SocketServer();
    const watch = new Watch(t, await server.listen(t), "--prometheus", "0", "--wait", "1h");
    const target = new URL(await watch.metricsUrl());
    assert.equal(target.hostname, "127.0.0.1");
    const job = {
      job_name: "app",
      scrape_interval: "200ms",
      static_configs: [{ targets: [target.host] }],
    };
    const prometheus = new Running(t, join(TOOLS, "prometheus"), [
      `--config.file=${fileWith(JSON.stringify({ scrape_configs: [job] }), "prometheus.yml")}`,
      `--storage.tsdb.path=${scratch("tsdb")}`,
      "--web.listen-address=127.0.0.1:0",
    ]);
    const log = workload("messages");
    (await server.client(0)).end(readFileSync(log));
    (await server.client(1)).end(readFileSync(log));

    const [, address] = await prometheus.until(() =>
      prometheus.stderr.match(/"Listening on" address=(\S+)\n/),
    );
    const query = async (expression: string): Promise<number> => {
      const reply = await fetch(
        `http://${address}/api/v1/query?query=${encodeURIComponent(expression)}`,
      );
      return reply.ok
        ? Number(((await reply.json()) as Json).data.result[0]?.value[1])
        : Number.NaN;
    };
    await prometheus.until(async () => (await query("evlog_runs_total - evlog_source_up")) === 2);
    const summary = summaryOf(log);
    const pauses = json("gc", log).pauses.at(-1);
    const request = json("spans", log).spans.find((span: Json) => span.name === "request");
    const expected: [expression: string, once: number][] = [
      ["sum(ghc_allocated_bytes_total)", summary.allocated_bytes],
      ["sum(ghc_gc_copied_bytes_total)", summary.copied_bytes],
      ["sum(ghc_gc_pause_seconds_count)", summary.collections],
      ["1e9 * sum(ghc_gc_pause_seconds_sum)", pauses.total_ns],
      ['1e9 * sum(ghc_cap_seconds_total{state="running"})', summary.time.running_ns],
      ['1e9 * sum(ghc_cap_seconds_total{state="gc_wait"})', summary.time.gc_wait_ns],
      ['1e9 * sum(ghc_thread_seconds_total{state="running"})', summary.time.running_ns],
      ['ghc_span_seconds_bucket{span="request",le="+Inf"}', request.count],
      ['1e9 * ghc_span_seconds_sum{span="request"}', request.total_ns],
    ];
    for (const [expression, once] of expected) {
      assert.equal(Math.round(await query(expression)), 2 * once, expression);
    }
    await Promise.all([prometheus.stop(), watch.stop()]);
  });

  test("real profiles give the last census and the samples", async (t) => {
    const values = await metricsOf(t, workload("heap"), "--max-labels", "5");
    const bands = heapSamples(workload("heap")).at(-1)?.bands ?? assert.fail();
    assert.equal(total(values, "ghc_heap_census_bytes"), sum([...bands.values()]));
    assert.equal(
      [...values.keys()].filter((series) => series.startsWith("ghc_heap_census_bytes")).length,
      6,
    );

    const ticks = await metricsOf(t, workload("timeprof"));
    const count = lines(
      run(EVLOG, ["show", "--no-header", "--type", "167", workload("timeprof")]).stdout,
    ).filter(Boolean).length;
    assert.ok(count > 0);
    assert.equal(total(ticks, "ghc_profile_samples_total"), count);
    assert.equal(ticks.get('ghc_cap_profile_samples_total{cap="0"}'), count);
  });

  test("the events of newer runtimes have their metrics", async (t) => {
    const values = await metricsOf(
      t,
      madeLog([
        heapProfileBegin(BREAKDOWN.infoTable),
        costCentre(1, "go"),
        infoTable(0x4a10, "sat_s1_info", "15", "Int", "f", "Main", "Main.hs:3:1"),
        ...census(10, [["0x4a10", 4096]]),
        tick(11, 0, [1]),
        event(50, 20, 0, u32(0), u64(7000)),
        event(51, 21, 0, u32(0), u64(5000)),
        event(91, 22, 0, u32(0), u64(6000)),
        event(90, 23, 0, u32(0), u32(9), u32(7), u32(2)),
        marker(24, 0, "step 1"),
        marker(25, 0, "step 2"),
      ]),
    );
    const band =
      'band="sat_s1_info",closure_type="THUNK",type="Int",binding="f",module="Main",location="Main.hs:3:1"';
    const expected: Record<string, number | undefined> = {
      ghc_heap_size_bytes: 7000,
      ghc_heap_live_bytes: 5000,
      ghc_heap_blocks_bytes: 6000,
      ghc_memory_current_bytes: 9 << 20,
      ghc_memory_needed_bytes: 7 << 20,
      ghc_memory_returned_bytes: 2 << 20,
      [`ghc_heap_census_bytes{${band}}`]: 4096,
      'ghc_profile_samples_total{site="Main.go"}': 1,
      'ghc_markers_total{marker="step #"}': 2,
      // What the log did not record is absent, and not 0.
      'ghc_allocated_bytes_total{cap="0"}': undefined,
      'ghc_cap_seconds_total{cap="0",state="running"}': undefined,
    };
    for (const [series, value] of Object.entries(expected)) {
      assert.equal(values.get(series), value, series);
    }
  });

  test("names stay text, their number is bounded, and buckets include their bound", async (t) => {
    const hostile = 'a"} 1\nowned{x="\\';
    const names = [
      text(hostile),
      Buffer.from([0x62, 0xff]),
      Buffer.from([0x62, 0xfe]),
      ...["c", "d", "e"].map(text),
    ];
    const spans = names.flatMap((name, i) => [
      event(19, 1e6 * (i + 1), 0, text("START "), name),
      event(19, 1e6 * (i + 1) + 25_000, 0, text("STOP "), name),
    ]);
    const secret = event(31, 1, NO_CAP, u32(0), cstr("PASSWORD=hunter2"));
    const log = madeLog([
      secret,
      start(5, 0, 1),
      label(6, 0, 1, hostile),
      ...spans,
      message(9e6, 0, "x"),
      stop(1e7, 0, 1, 3),
    ]);
    const values = await metricsOf(t, log, "--max-labels", "3");
    assert.deepEqual(
      [...values].filter(([series]) => series.startsWith("ghc_span_seconds_count")).sort(),
      [
        ['ghc_span_seconds_count{span="(other)"}', 2],
        ['ghc_span_seconds_count{span="a\\"} 1\\nowned{x=\\"\\\\"}', 1],
        ['ghc_span_seconds_count{span="b\ufffd"}', 2],
        ['ghc_span_seconds_count{span="c"}', 1],
      ],
    );
    assert.equal(values.get('ghc_span_seconds_bucket{span="c",le="1e-05"}'), 0);
    assert.equal(values.get('ghc_span_seconds_bucket{span="c",le="2.5e-05"}'), 1);
    assert.ok(![...values.keys()].join().includes("hunter2"));
  });

  test("it serves before any log, only /metrics, and says so if its port is taken", async (t) => {
    const watch = new Watch(t, "-", "--prometheus", "localhost:0", "--quiet");
    const url = await watch.metricsUrl();
    assert.deepEqual(
      [...(await scrape(url))],
      [
        ["evlog_source_up", 0],
        ["evlog_runs_total", 0],
      ],
    );
    assert.equal((await fetch(new URL("/", url))).status, 404);
    assert.equal((await fetch(url, { method: "POST" })).status, 405);
    const second = run(EVLOG, ["watch", "--prometheus", new URL(url).port, awkward("plain")]);
    assert.equal(second.status, 1);
    assert.match(second.stderr, /cannot listen on port/);
    await watch.finish(readFileSync(awkward("plain")));
    assert.equal(watch.stdout, "");
  });
});
