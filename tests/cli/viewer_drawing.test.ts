// The pictures of the built-in traces, and that any log opens.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { collection, logFile, STATUS, start, stop } from "./support/builder.ts";
import { awkward, corpusLogs, lines, NEEDS_CORPUS, output } from "./support/run.ts";
import { closeBrowser, NEEDS_BROWSER, Server, Tab } from "./support/viewer.ts";

after(closeBrowser);

/** Running, GC and idle. */
const LETTERS: Record<string, string> = {
  "#12a583": "R",
  "#ec8a14": "G",
  "#fefefe": ".",
  "#f1f3f6": ".",
};

/** A letter for the middle of each of `count` equal parts of the view. */
async function pictureOf(tab: Tab, row: string, count: number): Promise<string> {
  const shares = Array.from({ length: count }, (_, i) => (i + 0.5) / count);
  return (await tab.coloursIn(row, shares)).map((colour) => LETTERS[colour] ?? colour).join("");
}

/** By the trace and its view, and then by the cap. */
const PICTURES: readonly [name: string, view: string, caps: readonly string[]][] = [
  ["empty", "", ["...."]],
  ["shutdown", "", ["...."]],
  ["idle-thread", "", ["...."]],
  ["nanoseconds", "", ["..R."]],
  ["microseconds", "", ["..R."]],
  ["milliseconds", "", ["..R."]],
  ["seconds", "", ["..R."]],
  ["scales", "", ["..R.", "....", "...."]],
  ["scales", "0-4000000", ["....", "..R.", "...."]],
  ["scales", "0-4000", ["....", "....", "..R."]],
  ["equal-times", "", [".RGR"]],
  ["long-turns", "9999200-10000000", ["RGRGRGRG", "RRGGRRGG"]],
];

/** From 51.2 µs on, as at the start, every cap begins with a run. */
function turnsOf(caps: number): [string, string, string[]] {
  const rowOf = (cap: number): string =>
    Array.from({ length: 8 }, (_, i) => (Math.floor(i / 2 ** cap) % 2 === 0 ? "R" : "G")).join("");
  return [
    `caps-${caps}`,
    "51200-52000",
    Array.from({ length: Math.min(caps, 8) }, (_, cap) => rowOf(cap)),
  ];
}

test("each built-in trace has its known picture", NEEDS_BROWSER, async () => {
  const pictures = [...PICTURES, ...[1, 2, 3, 4, 5, 6, 7, 8, 128].map(turnsOf)];
  const names = lines(output("demo", "--list")).map((line) => line.split(" ")[0]);
  assert.deepEqual(new Set(names), new Set(["tour", ...pictures.map(([name]) => name)]));
  await using tab = await Tab.blank();
  for (const [name, view, caps] of pictures) {
    await using server = await Server.start("demo", name);
    await tab.go(`${server.url}#view=${view}`);
    for (const [cap, expected] of caps.entries()) {
      assert.equal(
        await pictureOf(tab, `cap-${cap}`, expected.length),
        expected,
        `${name} ${view}, cap ${cap}`,
      );
    }
    await tab.leave();
  }
});

test("a run of a nanosecond and one pause in an hour do not vanish", NEEDS_BROWSER, async () => {
  const hour = 3.6e12;
  const log = logFile([
    ...collection(0, hour / 4, hour / 4, hour / 4 + 1000),
    ...[0, hour / 2, hour].flatMap((time) => [
      start(time, 0, 1),
      stop(time + 1, 0, 1, STATUS.mvar),
    ]),
  ]);
  await using server = await Server.start("view", log);
  await using tab = await Tab.open(server.url);
  const around = (share: number): number[] =>
    [-2, -1, 0, 1, 2].map((pixels) => share + pixels / 1272);
  assert.ok((await tab.coloursIn("cap-0", around(0.5))).includes("#12a583"));
  assert.ok((await tab.coloursIn("cap-0", around(0.25))).includes("#ec8a14"));
  assert.equal(await pictureOf(tab, "cap-0", 4), "....");
});

async function openEach(
  logs: readonly string[],
  showsEveryPanel: (log: string) => boolean,
): Promise<void> {
  await using tab = await Tab.blank();
  for (const log of logs) {
    await using server = await Server.start("view", log);
    await tab.go(server.url);
    assert.match(await tab.page.locator(".facts").innerText(), /event/, log);
    for (const panel of showsEveryPanel(log)
      ? await tab.page.getByRole("tab").allTextContents()
      : []) {
      await tab.show(panel);
    }
    assert.deepEqual(tab.complaints, [], log);
    await tab.leave();
  }
}

test("killed, damaged and empty logs open", NEEDS_BROWSER, async () => {
  const names = ["killed.eventlog.zst", "overwritten", "header-only", "two-streams", "bad-utf8"];
  await openEach(names.map(awkward), (log) => log.includes("header-only"));
});

test("every corpus log opens", { skip: NEEDS_BROWSER.skip || NEEDS_CORPUS.skip }, async () => {
  await openEach(corpusLogs(), (log) => /hls-9.12|ticky-json|biography|eden-7|queens-6/.test(log));
});
