// The report: one file that opens from disk.
import assert from "node:assert/strict";
import { existsSync, readFileSync, statSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { inflateSync } from "node:zlib";
import {
  create,
  cstr,
  event,
  fileWith,
  label,
  logBytes,
  marker,
  message,
  NO_CAP,
  STATUS,
  start,
  stop,
  u32,
} from "./support/builder.ts";
import { evlog, json, output, recorded, scratch, workload } from "./support/run.ts";
import { closeBrowser, NEEDS_BROWSER, Server, Tab } from "./support/viewer.ts";

after(closeBrowser);

function reportOf(log: string, ...options: string[]): string {
  const path = scratch("report.html");
  output("report", log, "-o", path, ...options);
  return path;
}

function openReport(path: string): Promise<Tab> {
  return Tab.open(pathToFileURL(path).href, { offline: true });
}

/** All the data in it, unpacked. */
function contentsOf(path: string): string {
  const [, packed = ""] = readFileSync(path, "utf8").match(/id="report">(.*?)<\/script>/s) ?? [];
  const answers = Object.values<string>(JSON.parse(packed));
  return answers.map((answer) => inflateSync(Buffer.from(answer, "base64"))).join();
}

test("it has the findings, the panels and the comparison", NEEDS_BROWSER, async () => {
  const [log, old] = [recorded("catalogue"), recorded("catalogue.fixed")];
  const [finding] = json("diagnose", log).findings;
  await using tab = await openReport(reportOf(log, "--baseline", old, "--max-size", "1MB"));
  await tab.page.getByText(finding.title).click();
  await tab.page.keyboard.press("Escape");
  await tab.settle();
  assert.deepEqual(await tab.coloursIn("gc", [0.5]), ["#ec8a14"]);
  assert.equal(await tab.page.locator(".left-out").count(), 0, "the evidence has its detail");
  await tab.show("Summary");
  assert.equal(await tab.value("running_ns"), json("summary", log).time.running_ns);
  await tab.show("Comparison");
  assert.match(
    await tab.page.getByRole("tabpanel").innerText(),
    /catalogue\.fixed.*long-gc-pause/s,
  );
  await tab.page.getByLabel("Search", { exact: true }).fill("starting GC");
  await tab.page.keyboard.press("Enter");
  await tab.page.getByRole("option", { selected: true }).getByText("starting GC").waitFor();
});

test("it says where detail was left out", NEEDS_BROWSER, async () => {
  const log = workload("threads");
  const middle = Math.round(json("summary", log).to_ns / 2);
  await using tab = await openReport(reportOf(log, "--max-size", "600kB"));
  assert.equal(await tab.page.locator(".left-out").count(), 0);
  await tab.go(`${tab.page.url()}#view=${middle}-${middle + 50_000}&selection=0-${middle}&tab=gc`);
  assert.match(
    await tab.page.locator(".left-out").innerText(),
    /^Detail finer than [\d.]+ [µm]s was left out/,
  );
  assert.match(
    await tab.page.locator(".note").first().innerText(),
    /only the whole run's.*evlog gc --from/,
  );
  await tab.show("Events");
  assert.match(
    await tab.page.locator(".note").innerText(),
    /holds the first [\d,]+ of [\d,]+ events/,
  );
});

test("it fills its size, keeps within it, and is not written if it cannot", () => {
  const log = workload("threads");
  for (const size of [500_000, 1_500_000]) {
    const bytes = statSync(reportOf(log, "--max-size", String(size))).size;
    assert.ok(bytes <= size && bytes > 0.9 * size, `${bytes} of ${size}`);
  }
  const path = scratch("small.html");
  const outcome = evlog("report", log, "-o", path, "--max-size", "10kB");
  assert.match(outcome.stderr, /does not fit.*Raise --max-size/s);
  assert.deepEqual([outcome.status, existsSync(path)], [1, false]);
  assert.equal(evlog("report", log, "-o", log).status, 2);
});

const MARKUP = '</script><img src=x onerror="document.title=1">';
const HOSTILE: string = fileWith(
  logBytes([
    event(30, 0, NO_CAP, u32(0), cstr(MARKUP)),
    event(31, 0, NO_CAP, u32(0), cstr("PASSWORD=hunter2")),
    ...[create(1, 0, 1), label(2, 0, 1, MARKUP), start(3, 0, 1), marker(4, 0, MARKUP)],
    ...[message(5, 0, `START ${MARKUP}`), message(900, 0, `STOP ${MARKUP}`)],
    stop(1000, 0, 1, STATUS.finished),
  ]),
  "<img src=x onerror=alert(1)>.eventlog",
);

test("the environment is absent without --include-env", () => {
  assert.doesNotMatch(contentsOf(reportOf(HOSTILE)), /hunter2/);
  assert.match(contentsOf(reportOf(HOSTILE, "--include-env")), /hunter2/);
});

test("markup in a log stays text, served or in a report", NEEDS_BROWSER, async () => {
  await using server = await Server.start("view", HOSTILE);
  for (const url of [`${server.url}#subjects=thread:1`, pathToFileURL(reportOf(HOSTILE)).href]) {
    await using tab = await Tab.open(url);
    for (const panel of ["Threads", "Spans", "Process", "Events"]) {
      await tab.show(panel);
      await tab.page.getByRole("tabpanel").getByText(MARKUP).first().waitFor();
    }
    await tab.page.mouse.move(...(await tab.pointAt("cap-0", 0.5)));
    await tab.page.getByRole("tooltip").getByText(MARKUP).waitFor();
    assert.equal(await tab.page.locator("img").count(), 0);
    assert.match(await tab.page.title(), /<img src=x/);
  }
});
