// heap on eventlogs, against the runtime's own .hp files and plain arithmetic.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { zstdDecompressSync } from "node:zlib";
import {
  type Event,
  event,
  fileWith,
  logBytes,
  logFile,
  marker,
  NO_CAP,
  u32,
  u64,
} from "./support/builder.ts";
import {
  addTo,
  assertClose,
  BREAKDOWN,
  census,
  costCentre,
  heapProfileBegin,
  heapSamples,
  infoTable,
  readHp,
  runWorkload,
  type Sample,
  SECOND,
} from "./support/profiles.ts";
import { randomNumbers } from "./support/random.ts";
import {
  awkward,
  BUILD,
  CORPUS,
  corpusLogs,
  evlog,
  type Json,
  json,
  lines,
  NEEDS_CORPUS,
  output,
  run,
  scratch,
  sum,
  WORKLOADS,
  workload,
} from "./support/run.ts";

function names(report: Json): string[] {
  return report.bands.map((band: Json) => band.band);
}

function peaks(report: Json): Record<string, number> {
  return Object.fromEntries(report.bands.map((band: Json) => [band.band, band.peak_bytes]));
}

function assertEqualsHp(stem: string, rename: (label: string) => string): void {
  const theirs = readHp(`${stem}.hp`).map(({ bands }) => {
    // The runtime logs no event for the retainer set MANY.
    const logged = [...bands].filter(([label]) => label !== "MANY");
    return new Map(logged.map(([label, bytes]) => [rename(label), bytes]));
  });
  assert.ok(theirs.length >= 2, "too few censuses to tell anything");
  assert.deepEqual(
    heapSamples(`${stem}.eventlog`).map(({ bands }) => bands),
    theirs,
  );
}

test("every band of every census equals the .hp file: -hT and -hc", () => {
  assertEqualsHp(join(WORKLOADS, "heap"), (label) => label);
  assertEqualsHp(join(WORKLOADS, "heap-prof"), (label) => label.replace(/^\(\d+\)/, ""));
});

for (const [letter, breakdown] of Object.entries({
  m: "module",
  d: "closure_description",
  y: "type",
  r: "retainer",
  b: "biography",
})) {
  test(`every band of every census equals the .hp file: -h${letter}`, () => {
    const stem = runWorkload("heap-prof", 5000, "-l-au", `-h${letter}`, "-i0.01");
    assertEqualsHp(stem, (label) => label);
    assert.equal(json("heap", `${stem}.eventlog`).breakdown, breakdown);
    assert.equal(json("heap", `${stem}.hp`).breakdown, breakdown);
  });
}

test("stacks of several cost centres are named as in the .hp file", () => {
  const stem = runWorkload("timeprof", 16, "-l-au", "-hc", "-i0.01", "-L200");
  const sorted = (bands: Map<string, number>): string[] =>
    [...bands].map(([name, bytes]) => `${name.replace(/^\(\d+\)| \(#.*\)$/g, "")} ${bytes}`).sort();
  const ours = heapSamples(`${stem}.eventlog`).map(({ bands }) => sorted(bands));
  assert.deepEqual(
    ours,
    readHp(`${stem}.hp`).map(({ bands }) => sorted(bands)),
  );
  assert.match(ours.join(), /digitSum\/\w+Path\//);
});

test("the planted leak has the steepest slope, a good fit and a source location", () => {
  // The last census may fall after main has ended, when the leak is gone.
  const end = `--to=${heapSamples(workload("heap")).at(-1)?.time}ns`;
  const [leak] = json("heap", "--sort", "slope", end, workload("heap")).bands;
  assert.match(leak.band, /LeakedSession/);
  assert.ok(leak.fit > 0.8);
  const [site] = json("heap", "--sort", "slope", workload("heap-prof")).bands;
  assert.deepEqual([site.band, site.module], ["rememberSession", "Main"]);
  assert.match(site.location, /Heap\.hs:17:/);
  assert.match(output("heap", workload("heap-prof")), /rememberSession +Main +Heap\.hs:17:/);
});

function checkTrend(band: Json, xs: readonly number[], ys: readonly number[]): void {
  const centred = (values: readonly number[]): number[] =>
    values.map((value) => value - sum(values) / values.length);
  const dot = (a: number[], b: number[]): number => sum(a.map((value, i) => value * (b[i] ?? 0)));
  const [x, y] = [centred(xs), centred(ys)];
  const areas = xs.slice(1).map((to, i) => ((to - (xs[i] ?? 0)) * sum(ys.slice(i, i + 2))) / 2);
  assert.deepEqual(
    [band.peak_bytes, band.first_bytes, band.last_bytes, band.growth_bytes - band.shrinkage_bytes],
    [Math.max(...ys), ys[0], ys.at(-1), (ys.at(-1) ?? 0) - (ys[0] ?? 0)],
  );
  assertClose(band.integrated_byte_seconds, sum(areas), "the integral");
  assertClose(band.deviation_bytes, Math.sqrt(dot(y, y) / y.length), "the deviation");
  assertClose(band.slope_bytes_per_s, dot(x, y) / dot(x, x), "the slope");
  assertClose(band.fit, dot(x, y) ** 2 / dot(x, x) / dot(y, y), "the fit");
}

test("property: the figures of random profiles, in any range, equal a naive calculation", () => {
  for (let seed = 1; seed <= 20; seed++) {
    const random = randomNumbers(seed);
    let time = 0;
    const censuses = Array.from({ length: 6 + random(30) }, () => {
      time += 1 + random(SECOND);
      const samples = Array.from({ length: random(12) }, (): [string, number] => [
        `band ${random(7)}`,
        1 + random(1e9),
      ]);
      const bands = new Map<string, number>();
      for (const [name, bytes] of samples) {
        addTo(bands, name, bytes);
      }
      return { time, samples, bands };
    });
    const log = logFile(censuses.flatMap((each) => census(each.time, each.samples)));
    const inside = censuses.slice(random(3), censuses.length - random(3));
    const range = [`--from=${inside[0]?.time}ns`, `--to=${(inside.at(-1)?.time ?? 0) + 1}ns`];
    for (const grouping of [[], ["--by=name"]]) {
      const report = json("heap", ...range, ...grouping, log);
      assert.equal(report.censuses, inside.length);
      assert.equal(
        report.peak_bytes,
        Math.max(...inside.map(({ bands }) => sum([...bands.values()]))),
      );
      assert.deepEqual(
        new Set(names(report)),
        new Set(inside.flatMap(({ bands }) => [...bands.keys()])),
      );
      for (const band of report.bands) {
        const ys = inside.map(({ bands }) => bands.get(band.band) ?? 0);
        checkTrend(
          band,
          inside.map((each) => each.time / SECOND),
          ys,
        );
      }
    }
  }
});

const STORY: readonly Event[] = [
  heapProfileBegin(BREAKDOWN.closureType),
  ...census(1 * SECOND, [
    ["steady", 5000],
    ["leak", 1000],
    ["cache", 4000],
  ]),
  marker(1.5 * SECOND, 0, "warm"),
  ...census(2 * SECOND, [
    ["steady", 5000],
    ["leak", 2000],
    ["cache", 9000],
  ]),
  ...census(3 * SECOND, [
    ["steady", 5000],
    ["leak", 3000],
  ]),
  marker(3.5 * SECOND, 0, "done"),
  ...census(4 * SECOND, [
    ["steady", 5000],
    ["leak", 4000],
    ["cache", 10],
  ]),
];

test("--sort, --reverse, --bands and --grep choose the rows", () => {
  const log = logFile(STORY);
  const ranked = (...args: string[]): string => names(json("heap", ...args, log)).join();
  assert.equal(ranked(), "steady,cache,leak");
  assert.equal(ranked("--sort=peak"), "cache,steady,leak");
  assert.equal(ranked("--sort=slope"), "leak,steady,cache");
  assert.equal(ranked("--sort=fit"), "leak,cache,steady");
  assert.equal(ranked("--sort=stddev"), "cache,leak,steady");
  assert.equal(ranked("--sort=name", "--reverse"), "steady,leak,cache");
  assert.equal(ranked("--grep=ea"), "steady,leak");
  assert.equal(ranked("--bands=1"), "steady");
  assert.equal(json("heap", "--bands=1", log).bands_omitted, 2);
  assert.equal(heapSamples("--bands=1", log)[0]?.bands.size, 3);
  const [steady] = json("heap", log).bands;
  assert.deepEqual([steady.slope_bytes_per_s, steady.fit], [0, null]);
  assert.match(output("heap", log), /leak +3\.91 KiB +7\.32 KiB·s +\+1000 B\/s +1\.00 +▂+▄+▆+█\n/);
});

test("--at shows the nearest census, and a range what grew", () => {
  const log = logFile(STORY);
  const one = json("heap", "--at=2.2s", log);
  assert.deepEqual([one.censuses, one.from_ns], [1, 2 * SECOND]);
  assert.deepEqual(
    one.bands.map((band: Json) => [band.bytes, band.share]),
    [
      [9000, 0.5625],
      [5000, 0.3125],
      [2000, 0.125],
    ],
  );
  assert.equal(json("heap", "--at=marker:done", log).from_ns, 4 * SECOND);

  const range = ["--from=marker:warm", "--to=marker:done"];
  assert.deepEqual(names(json("heap", ...range, log)), ["leak", "steady", "cache"]);
  assert.match(output("heap", ...range, log), /cache +8\.79 KiB +0 B +-8\.79 KiB /);
  const between = evlog("heap", "--from=1.1s", "--to=1.2s", log);
  assert.equal(between.status, 1);
  assert.match(between.stderr, /no whole census in the range\n.*4 from 1\.0+s to 4\.0+s/);
});

test("wrong usage is refused before the log is read", () => {
  for (const options of [
    "--at=1s --to=2s",
    "--by=colour",
    "--sort=age",
    "--bands=x",
    "--grep=(",
    "-o x.png",
  ]) {
    assert.equal(evlog("heap", ...options.split(" "), "missing.eventlog").status, 2, options);
  }
});

const INFO_TABLES: readonly Event[] = [
  infoTable(0x10, "sat_info", "15", "[Int]", "go", "App.Db", "src/App/Db.hs:7:3-9"),
  infoTable(0x20, "sat_info", "16", "[Int]", "run", "App.Web", "src/App/Web.hs:9:1-4"),
  infoTable(0xffff_ffff_0000_0030n, "Row_con_info", "1", "Row", "", "App.Db", ":"),
  infoTable(0x50, "unused_info", "1", "Unused", "", "App.Unused", ":"),
];

function infoTableLog(definitions: readonly Event[]): string {
  const sizes = (a: number, b: number): Sample[] => [
    ["0x10", a],
    ["0000000000000020", 200],
    ["0xffffffff00000030", b],
    ["0x40", 7],
  ];
  return logFile([
    heapProfileBegin(BREAKDOWN.infoTable),
    ...definitions,
    ...census(SECOND, sizes(900, 1)),
    ...census(2 * SECOND, sizes(100, 500)),
  ]);
}

for (const error of [0, 1, -1]) {
  test(`info tables are resolved when their length is off by ${error}`, () => {
    const stated = INFO_TABLES.map((each) => ({
      ...each,
      statedLength: each.payload.length + error,
    }));
    const report = json("heap", infoTableLog(stated));
    const fields = [
      "band",
      "address",
      "name",
      "closure_type",
      "type",
      "label",
      "module",
      "location",
    ];
    assert.deepEqual(
      report.bands.map((band: Json) => fields.map((field) => band[field])),
      [
        [
          "sat_info (0x10)",
          "0x10",
          "sat_info",
          "THUNK",
          "[Int]",
          "go",
          "App.Db",
          "src/App/Db.hs:7:3-9",
        ],
        [
          "Row_con_info",
          "0xffffffff00000030",
          "Row_con_info",
          "CONSTR",
          "Row",
          null,
          "App.Db",
          null,
        ],
        [
          "sat_info (0000000000000020)",
          "0x20",
          "sat_info",
          "THUNK_1_0",
          "[Int]",
          "run",
          "App.Web",
          "src/App/Web.hs:9:1-4",
        ],
        ["0x40", "0x40", null, null, null, null, null, null],
      ],
    );
    assert.match(report.notes[0], /does not define 1 of the bands.*-finfo-table-map/);
  });
}

test("--by gives the peak of each group, not the sum of its bands' peaks", () => {
  const log = infoTableLog(INFO_TABLES);
  const by = (field: string, ...more: string[]): Json =>
    peaks(json("heap", `--by=${field}`, ...more, log));
  assert.deepEqual(by("module"), { "App.Db": 901, "App.Web": 200, "0x40": 7 });
  assert.deepEqual(by("type"), { "[Int]": 1100, Row: 500, "0x40": 7 });
  assert.deepEqual(by("name"), { sat_info: 1100, Row_con_info: 500, "0x40": 7 });
  assert.deepEqual(by("closure-type"), { THUNK: 900, CONSTR: 500, THUNK_1_0: 200, "0x40": 7 });
  assert.deepEqual(by("label"), { go: 900, "(none)": 500, run: 200, "0x40": 7 });
  assert.deepEqual(by("location", "--grep=^App.Db$"), {
    "src/App/Db.hs:7:3-9": 900,
    "(none)": 500,
  });
  assert.equal(heapSamples("--by=module", log)[1]?.bands.get("App.Db"), 600);
  assert.match(evlog("heap", "--by=module", workload("heap")).stderr, /does not give the module/);
});

test("a cost centre with no definition keeps its id", () => {
  const log = logFile([
    heapProfileBegin(BREAKDOWN.costCentre),
    costCentre(1, "parse"),
    costCentre(2, "CAF", "Lexer"),
    ...census(SECOND, [
      [[1, 2], 30],
      [[9, 1], 20],
      [[], 10],
      [[1], 5],
    ]),
  ]);
  assert.deepEqual(names(json("heap", log)), ["parse/Lexer.CAF", "#9/parse", "MAIN", "parse"]);
  assert.deepEqual(peaks(json("heap", "--by=name", log)), { parse: 35, "#9": 20, MAIN: 10 });
});

test("eras sort as numbers", () => {
  const log = logFile([
    heapProfileBegin(BREAKDOWN.era),
    ...census(SECOND, [
      ["10", 1],
      ["9", 2],
      ["100", 3],
    ]),
  ]);
  const report = json("heap", "--sort=name", log);
  assert.deepEqual([report.breakdown, names(report)], ["era", ["9", "10", "100"]]);
});

test("a biographical census has its own time, not that of its events", () => {
  const late = (time: number, bytes: number): Event[] => [
    event(166, 9 * SECOND, NO_CAP, u64(3), u64(time)),
    ...census(9 * SECOND, [["DRAG", bytes]]).slice(1),
  ];
  const log = logFile([
    heapProfileBegin(6),
    ...late(SECOND, 10),
    ...late(2 * SECOND, 20),
    ...late(3 * SECOND, 30),
  ]);
  const timesAndSizes = (...args: string[]): unknown[] =>
    heapSamples(...args, log).map(({ time, bands }) => [time / SECOND, bands.get("DRAG")]);
  assert.deepEqual(timesAndSizes("--to=2.5s"), [
    [1, 10],
    [2, 20],
  ]);
  assert.deepEqual(timesAndSizes("--at=2s"), [[2, 20]]);
});

for (const [age, kept] of [
  ["today's", (_: Event): boolean => true],
  ["one with no end events", (each: Event): boolean => each.id !== 165],
] as const) {
  test(`a log that is cut anywhere, ${age}, has only whole censuses`, () => {
    const bytes = logBytes(STORY.filter(kept));
    const whole = heapSamples(fileWith(bytes));
    assert.equal(whole.length, 4);
    for (let size = bytes.length - 3; size > bytes.length - 450; size -= 23) {
      const found = heapSamples(fileWith(bytes.subarray(0, size)));
      assert.deepEqual(found, whole.slice(0, found.length));
    }
    const report = json("heap", fileWith(bytes.subarray(0, bytes.lastIndexOf("cache"))));
    assert.equal(report.censuses, 3);
    assert.match(report.notes[0], /census at 4\.0+s is cut off/);
  });
}

test("a census with damage inside it is left out", () => {
  const bytes = logBytes(STORY);
  const sample = bytes.lastIndexOf("leak") - 21;
  const outcome = evlog("heap", "--json", fileWith(bytes.fill(0xee, sample, sample + 10)));
  assert.equal(outcome.status, 3);
  assert.equal(JSON.parse(outcome.stdout).censuses, 3);
});

test("sums stop at the largest number", () => {
  const most = 2n ** 64n - 1n;
  const log = logFile(
    [1, 2].flatMap((s) =>
      census(s * SECOND, [
        ["a", most],
        ["a", 5],
        ["b", most],
      ]),
    ),
  );
  assert.match(
    output("heap", "--json", "-o", scratch("most.svg"), log),
    new RegExp(`\n  "peak_bytes": ${most},`),
  );
  assert.equal(lines(output("heap", "--csv", log))[1], `${SECOND},a,${most}`);
});

test("with no heap profile it shows the collector's sizes, and the flag to add", () => {
  const size = (id: number, time: number, bytes: number): Event =>
    event(id, time * SECOND, 0, u32(0), u64(bytes));
  const log = logFile([
    size(50, 1, 900),
    size(91, 1, 700),
    size(51, 2, 100),
    size(50, 3, 950),
    size(51, 4, 500),
  ]);
  const report = json("heap", log);
  assert.equal(report.bands, null);
  assert.deepEqual(
    report.sizes.map((each: Json) => [each.band, each.peak_bytes, each.slope_bytes_per_s]),
    [
      ["heap", 950, 25],
      ["blocks", 700, null],
      ["live", 500, 200],
    ],
  );
  assert.match(output("heap", log), /not recorded \(needs \+RTS -l -hT\)/);
  assert.equal(
    output("heap", "--csv", "--from=4s", log),
    `time_ns,band,bytes\n${4 * SECOND},live,500\n`,
  );
  assert.equal(evlog("heap", "--at=1s", log).status, 1);
  assert.match(output("heap", logFile([heapProfileBegin(7)])), /before its first census.*-i0\.01/);

  const residency = readFileSync(join(WORKLOADS, "gc.rts-s.txt"), "utf8").match(
    /([\d,]+) bytes maximum residency/,
  );
  const live = json("heap", workload("gc")).sizes.find((each: Json) => each.band === "live");
  assert.equal(live.peak_bytes, Number(residency?.[1]?.replaceAll(",", "")));
});

function chart(...args: readonly string[]): string {
  const path = scratch("chart.svg");
  output("heap", "-o", path, ...args);
  return readFileSync(path, "utf8");
}

test("the chart stacks the chosen bands and the rest, to scale", () => {
  const svg = chart("--bands=1", logFile(STORY));
  const layers = [...svg.matchAll(/<polygon [^>]*points="([^"]*) "><title>(.*?)</g)];
  assert.deepEqual(
    layers.map((layer) => layer[2]),
    ["2 more", "steady"],
  );
  const [rest = [], steady = []] = layers.map(([, points = ""]) => {
    const ys = points.split(" ").map((point) => Number(point.split(",")[1]));
    return ys.slice(0, 4).map((floor, i) => floor - (ys[7 - i] ?? 0));
  });
  const tenths = rest.map((height, i) => Math.round((10 * height) / (steady[i] ?? 0)));
  assert.deepEqual(tenths, [10, 22, 6, 8]);
  assert.match(svg, /<title>warm<\/title>/);
  assert.match(chart(workload("gc")), /<polyline .*<title>live</);

  const path = scratch("none.svg");
  assert.equal(evlog("heap", "-o", path, awkward("header-only")).status, 1);
  assert.ok(!existsSync(path));
});

test("a hostile label stays text", () => {
  const label = '=</title><script>&"\x1b[2J\uffff';
  const log = logFile([...census(SECOND, [[label, 8]]), marker(SECOND, 0, label)]);
  assert.deepEqual(names(json("heap", log)), [label]);
  assert.ok(!output("heap", log).includes("\x1b"));
  assert.match(output("heap", "--csv", log), /,"'=<\/title><script>&""\\x1b/);
  const svg = chart(log);
  assert.match(svg, /=&#60;\/title&#62;&#60;script&#62;&#38;"\\x1b\[2J\ufffd/);
  assert.doesNotMatch(svg, /<script|\uffff/);
});

test("the corpus's heap profiles add up to what ghc-events prints", NEEDS_CORPUS, () => {
  const profiles = corpusLogs().filter((log) => /-h[cdmyT]-|biography/.test(basename(log)));
  assert.equal(profiles.length, 7);
  for (const log of profiles) {
    const shown = join(CORPUS, "expected", basename(log).replace(/\.eventlog.*/, ".show.zst"));
    const residencies = zstdDecompressSync(readFileSync(shown))
      .toString()
      .matchAll(/residency (\d+)/g);
    const ours = heapSamples(log).flatMap(({ bands }) => [...bands.values()]);
    assert.equal(sum(ours), sum([...residencies].map(([, bytes]) => Number(bytes))), log);
    assert.equal(json("heap", log).notes, undefined, log);
  }
});

test("a large -hi log from our writer, with the IPE lengths of newer runtimes", () => {
  const log = scratch("hi.eventlog");
  const made = run(join(BUILD, "bench/make_heap_log"), ["hi", log, "50000", "5000", "20"]);
  assert.equal(made.status, 0, made.stderr);
  const report = json("heap", "--sort=growth", "--bands=all", log);
  assert.deepEqual([report.censuses, report.bands.length, report.notes], [20, 5000, undefined]);
  const [leak] = report.bands;
  assert.deepEqual(
    [leak.growth_bytes, leak.location],
    [19 * 2 ** 20, "src/Service/Part0.hs:1:5-40"],
  );
  assert.equal(json("heap", "--by=module", log).bands.length, 100);
});
