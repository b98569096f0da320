// heap on .hp files: as the runtime writes them, and as they reach us.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync, zstdCompressSync } from "node:zlib";
import { fileWith } from "./support/builder.ts";
import { type Census, heapSamples, readHp, SECOND } from "./support/profiles.ts";
import { randomNumbers } from "./support/random.ts";
import { CORPUS, EVLOG, evlog, json, NEEDS_CORPUS, output, run, WORKLOADS } from "./support/run.ts";

const PROFILE: string = `JOB "app ""a b"" +RTS -hd"
DATE "Tue Jan  5 04:33 2027"
SAMPLE_UNIT "seconds"
VALUE_UNIT "bytes"
BEGIN_SAMPLE 0.000000
END_SAMPLE 0.000000
BEGIN_SAMPLE 0.25
Map k v\t100
Größe 大\t20
MARK\t3
END_SAMPLE\t4
END_SAMPLE 0.25
MARK 0.3
BEGIN_SAMPLE 0.500001
Map k v\t150
Map k v\t50
END_SAMPLE 0.500001
BEGIN_SAMPLE 0.6
END_SAMPLE 0.6
`;

const CENSUSES: readonly Census[] = [
  {
    time: 250_000_000,
    bands: new Map([
      ["Map k v", 100],
      ["Größe 大", 20],
      ["MARK", 3],
      ["END_SAMPLE", 4],
    ]),
  },
  { time: 500_001_000, bands: new Map([["Map k v", 200]]) },
];

function hp(content: string | Uint8Array): string {
  return fileWith(content, "made.hp");
}

for (const [form, content] of Object.entries({
  "spaces, non-ASCII text and keywords in labels, and a MARK": PROFILE,
  "CRLF line ends": PROFILE.replaceAll("\n", "\r\n"),
  "a byte order mark and empty lines": `\ufeff${PROFILE.replaceAll("\n", "\n\n")}`,
  "no last line end": PROFILE.trimEnd(),
  "decimal commas": PROFILE.replaceAll("0.", "0,"),
  "spaces for tabs": PROFILE.replaceAll("v\t", "v    "),
  "a line break in the job": PROFILE.replace("a b", "a\nb"),
  gzip: gzipSync(PROFILE),
  zstd: zstdCompressSync(PROFILE),
})) {
  test(`a .hp file with ${form}`, () => {
    assert.deepEqual(heapSamples(hp(content)), CENSUSES);
    const piped = run(EVLOG, ["heap", "--json", "-"], Buffer.from(content));
    assert.deepEqual([piped.stderr, JSON.parse(piped.stdout).censuses], ["", 2]);
  });
}

test("the runtime's .hp files read as they are", () => {
  for (const name of ["heap.hp", "heap-prof.hp"]) {
    assert.deepEqual(heapSamples(join(WORKLOADS, name)), readHp(join(WORKLOADS, name)));
  }
});

test("the corpus's .hp files read as they are", NEEDS_CORPUS, () => {
  for (const name of readdirSync(join(CORPUS, "hp")).filter((file) => file.endsWith(".hp"))) {
    const path = join(CORPUS, "hp", name);
    assert.deepEqual(heapSamples(path), readHp(path), name);
  }
});

test("a MARK is a marker, and an empty census in mid-run is real", () => {
  assert.equal(json("heap", "--from=marker:MARK", hp(PROFILE)).from_ns, 500_001_000);
  const report = json("heap", hp(`${PROFILE}BEGIN_SAMPLE 1\nx\t1\nEND_SAMPLE 1\n`));
  assert.deepEqual([report.censuses, report.to_ns], [4, SECOND]);
});

test("a file that is cut anywhere has only whole censuses", () => {
  const bytes = Buffer.from(PROFILE.replace("END_SAMPLE\t4\n", ""));
  const whole = heapSamples(hp(bytes));
  for (let size = bytes.indexOf("BEGIN_SAMPLE 0.25"); size < bytes.length; size += 2) {
    const ended =
      bytes
        .subarray(0, size)
        .toString()
        .match(/END_SAMPLE/g)?.length ?? 0;
    const found = heapSamples(hp(bytes.subarray(0, size)));
    assert.deepEqual(found, whole.slice(0, found.length));
    assert.ok(found.length >= Math.min(ended - 1, 2) - 1 && found.length < ended, `cut at ${size}`);
  }
  for (const tail of ["", "\0".repeat(100_000)]) {
    const outcome = evlog("heap", hp(PROFILE.slice(0, PROFILE.indexOf("\t50") + 2) + tail));
    assert.equal(outcome.status, 0);
    assert.match(outcome.stderr, /made\.hp: the profile is cut short at line 16/);
    assert.match(outcome.stdout, /Note: The census at 0\.500001s is cut off/);
  }
});

test("a file that breaks the format is refused, with the line", () => {
  const faults: readonly [string, string, RegExp][] = [
    ["\t100", "\t1e2", /line 8: expected a label, a tab and a whole number/],
    ["\t100", "\t99999999999999999999", /line 8: expected a label/],
    ["MARK 0.3", "MARK soon", /line 13: the time is not a number/],
    ["MARK 0.3", "stray\t1", /line 13: expected BEGIN_SAMPLE/],
    ["BEGIN_SAMPLE 0.6", "BEGIN_SAMPLE 0.1", /line 18: this census is earlier/],
    ["END_SAMPLE 0.25\n", "", /line 13: a census begins, but/],
    ['"bytes"', '"words"', /line 4: the VALUE_UNIT/],
    ["MARK 0.3", 'JOB "again"', /line 13: a second profile/],
    ["Größe", "x".repeat(70_000), /line 9: the line is longer/],
  ];
  for (const [good, bad, message] of faults) {
    const outcome = evlog("heap", hp(PROFILE.replace(good, bad)));
    assert.equal(outcome.status, 1);
    assert.match(outcome.stderr, message);
  }
  assert.match(evlog("heap", hp(PROFILE.replaceAll("\n", "\r"))).stderr, /end in CR alone/);
  assert.match(evlog("inc", hp(PROFILE)).stderr, /read it with: evlog heap/);
});

test("long labels and long gaps are no damage", () => {
  const label = "x".repeat(50_000);
  const late = `BEGIN_SAMPLE 9000000\n${label}\t7\nEND_SAMPLE 9000000\n`;
  assert.equal(
    heapSamples(hp(PROFILE + late))
      .at(-1)
      ?.bands.get(label),
    7,
  );
  assert.match(output("heap", hp(PROFILE + late)), /Censuses +4,/);
});

test("property: a file with random bytes changed is read or refused, and never crashes", () => {
  const random = randomNumbers(5);
  for (let round = 0; round < 60; round++) {
    const bytes = round % 2 ? Buffer.from(PROFILE) : readFileSync(join(WORKLOADS, "heap-prof.hp"));
    for (let changes = 1 + random(3); changes > 0; changes--) {
      bytes[random(bytes.length)] = random(256);
    }
    const outcome = evlog("heap", hp(bytes));
    assert.ok(
      outcome.status === 0 || /^evlog: error: .*made\.hp/.test(outcome.stderr),
      outcome.stderr,
    );
  }
});
