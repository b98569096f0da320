// Using the viewer's page in Chromium.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { type Json, json, output, recorded, scratch, WORKLOADS, workload } from "./support/run.ts";
import { closeBrowser, NEEDS_BROWSER, Server, Tab } from "./support/viewer.ts";

after(closeBrowser);

const TOUR: string = scratch("tour.eventlog");
output("demo", "-o", TOUR);

function assertNear(actual: number, expected: number, tolerance: number): void {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not about ${expected}`);
}

async function drag(tab: Tab, row: string, from: number, to: number): Promise<void> {
  await tab.page.mouse.move(...(await tab.pointAt(row, from)));
  await tab.page.mouse.down();
  await tab.page.mouse.move(...(await tab.pointAt(row, to)), { steps: 3 });
  await tab.page.mouse.up();
}

test("a selection's summary is that of the command", NEEDS_BROWSER, async () => {
  const log = workload("threads");
  await using server = await Server.start("view", log);
  await using tab = await Tab.open(server.url);
  await tab.show("Summary");
  const whole = json("summary", log);
  assert.equal(await tab.value("running_ns"), whole.time.running_ns);

  await drag(tab, "cap-0", 0.25, 0.6);
  const [from, to] = await tab.range("selection");
  assertNear((to - from) / whole.elapsed_ns, 0.35, 0.01);
  const part = json("summary", log, "--from", `${from}ns`, "--to", `${to}ns`);
  for (const [key, value] of Object.entries<Json>({ ...part.time, ...part })) {
    if (
      /^(running|collecting|gc_wait|idle|elapsed)_ns$|^(allocated_bytes|collections)$/.test(key)
    ) {
      assert.equal(await tab.value(key), value, key);
    }
  }
  await tab.show("Threads");
  const { groups } = json("threads", log, "--from", `${from}ns`, "--to", `${to}ns`);
  assert.equal(await tab.value("running_ns"), groups[0].running_ns);
  await tab.page.keyboard.press("Escape");
  assert.equal(await tab.place("selection"), null);
});

test(
  "the wheel, dragging and the keys move the view, which reloading and Back keep",
  NEEDS_BROWSER,
  async () => {
    await using server = await Server.start("demo", "seconds");
    await using tab = await Tab.open(server.url);
    const { keyboard, mouse } = tab.page;
    await mouse.move(...(await tab.pointAt("cap-0", 0.5)));
    await mouse.wheel(0, -240);
    const zoomed = await tab.range("view");
    assert.deepEqual(
      zoomed.map((ns) => Math.round(ns / 1e8)),
      [10, 30],
    );

    await keyboard.down("Shift");
    await drag(tab, "cap-0", 0.75, 0.5);
    await keyboard.up("Shift");
    assertNear((await tab.range("view"))[0], 1.5e9, 1e7);
    await tab.page.goBack();
    await tab.page.reload();
    assert.deepEqual(await tab.range("view"), zoomed);
    assert.equal(await tab.page.locator(".extent").textContent(), "2.00 s in view");

    await keyboard.press("+");
    await keyboard.press("ArrowLeft");
    const [from, to] = await tab.range("view");
    assert.deepEqual(
      [from, to].map((ns) => Math.round(ns / 1e8)),
      [10, 20],
    );
    await keyboard.press("w");
    await keyboard.press("d");
    const [later, end] = await tab.range("view");
    assert.ok(end - later < to - from && later + end > from + to);
    for (let i = 0; i < 30; i++) {
      await keyboard.press("+");
    }
    await tab.settle();
    assert.equal(await tab.page.locator(".extent").textContent(), "10 ns in view");
    await keyboard.press("?");
    await tab.page.getByRole("dialog").getByText("Pan half a screen").waitFor();
  },
);

test(
  "the page opens on the findings, and a click zooms to the evidence",
  NEEDS_BROWSER,
  async () => {
    const log = recorded("catalogue");
    const [finding] = json("diagnose", log).findings;
    await using server = await Server.start("view", log);
    await using tab = await Tab.open(server.url);
    await tab.page.getByText(finding.title).click();
    const [from, to] = await tab.range("view");
    assert.deepEqual(await tab.range("highlight"), [finding.from_ns, finding.to_ns]);
    assert.ok(from <= finding.from_ns && to >= finding.to_ns);
    assertNear(to - from, 2 * (finding.to_ns - finding.from_ns), 2);
  },
);

test("the search, the event list and the bookmarks move the cursor", NEEDS_BROWSER, async () => {
  await using server = await Server.start("view", TOUR);
  await using tab = await Tab.open(server.url);
  const { page } = tab;
  const current = page.getByRole("option", { selected: true });
  await page.keyboard.press("/");
  await page.keyboard.type("user marker");
  await page.keyboard.press("Enter");
  await current.getByText("warm").waitFor();
  const warm = await tab.place("cursor");
  await page.keyboard.press("Enter");
  await current.getByText("shutting down").waitFor();
  await page.getByRole("button", { name: "Previous match" }).click();
  await current.getByText("warm").waitFor();

  await page.getByRole("listbox").press("End");
  await current.getByText("deleted cap 3").waitFor();
  await page.keyboard.press("m");
  await tab.show("Bookmarks");
  const labels = page.getByRole("textbox");
  const values = await labels.evaluateAll((inputs: HTMLInputElement[]) =>
    inputs.map(({ value }) => value),
  );
  assert.deepEqual(values, ["warm", "shutting down", "Bookmark 1"]);
  await page.locator(".bookmarks .link").first().click();
  assert.equal(await tab.place("cursor"), warm);
});

test("a percentile leads to its span, and a wait to its waker", NEEDS_BROWSER, async () => {
  await using server = await Server.start("view", TOUR);
  await using tab = await Tab.open(`${server.url}#tab=spans`);
  const { page } = tab;
  const p99 = await tab.value("p99_ns");
  await page.locator("[data-key=p99_ns] button").first().click();
  const [from, to] = await tab.range("highlight");
  assertNear(to - from, p99, 0.04 * p99);

  // The tour's requests wait for the database from about an eighth to two fifths of their time.
  const row = (await tab.place("subjects"))?.replace(":", "-") ?? "";
  await page
    .locator(`[data-row=${row}]`)
    .getByText(/request-/)
    .waitFor();
  const point = await tab.pointAt(row, 0.4);
  await page.mouse.click(...point);
  await page
    .getByRole("tooltip")
    .getByText(/\d database/)
    .waitFor();
  await page.keyboard.press("t");
  await page
    .locator(".names")
    .getByText(/\d database/)
    .waitFor();
});

test("tables sort and filter, and tracks hide, fold and pin", NEEDS_BROWSER, async () => {
  await using server = await Server.start("view", workload("threads"));
  await using tab = await Tab.open(`${server.url}#tab=threads`);
  const { page } = tab;
  const groups = page.locator("[data-table=groups]");
  const names = (): Promise<string[]> => groups.locator("[data-key=group]").allTextContents();
  await groups.getByRole("button", { name: "Label" }).first().click();
  assert.deepEqual((await names()).slice(0, 3), ["(no label)", "acceptor", "IOManager on cap #"]);
  await page.getByLabel("Filter Threads by label").fill("MANAGER");
  assert.deepEqual(await names(), ["IOManager on cap #", "TimerManager"]);

  await page.getByLabel("Pin Cap 2").press("Enter");
  await page.getByLabel("Hide Activity").press("Enter");
  await page.getByRole("button", { name: "Caps", exact: true }).click();
  await tab.settle();
  const rows = await page.locator(".name > span").allTextContents();
  assert.deepEqual(rows, [
    "Cap 2",
    "GC pauses",
    "Longest pause",
    "Markers",
    "Heap",
    "Allocation rate",
  ]);
});

test(
  "the page says when the server does not answer, and goes on once it does",
  NEEDS_BROWSER,
  async () => {
    await using server = await Server.start("demo", "seconds");
    await using tab = await Tab.open(server.url);
    const message = tab.page.getByText("does not answer");
    await tab.page.context().setOffline(true);
    await message.waitFor();
    await tab.page.context().setOffline(false);
    await message.waitFor({ state: "detached" });
    assert.match(tab.complaints.splice(0).join(), /ERR_INTERNET_DISCONNECTED/);
  },
);

test(
  "a .hp file has its four charts, and its empty panels say what would fill them",
  NEEDS_BROWSER,
  async () => {
    const file = `${WORKLOADS}/heap.hp`;
    await using server = await Server.start("view", file);
    await using tab = await Tab.open(`${server.url}#tab=heap`);
    assert.equal(await tab.value("peak_bytes"), json("heap", file).bands[0].peak_bytes);
    const pictures = new Set<string>();
    for (const name of ["Stacked", "Normalised", "Stream", "Lines"]) {
      await tab.page.getByRole("button", { name }).click();
      await tab.settle();
      pictures.add(
        await tab.page
          .locator(".tracks")
          .evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL()),
      );
    }
    assert.equal(pictures.size, 4);
    for (const panel of ["GC", "Threads", "Spans", "Sparks", "Time profile", "Ticky"]) {
      await tab.show(panel);
      assert.match(
        await tab.page.getByRole("tabpanel").innerText(),
        /Not recorded.*\+RTS -/,
        panel,
      );
    }
  },
);

test(
  "the flame graph is the range's call tree, and the view saves as PNG",
  NEEDS_BROWSER,
  async () => {
    const log = workload("timeprof");
    const to = Math.round(json("summary", log).to_ns / 2);
    const { tree } = json("hotspots", "--tree", "--to", `${to}ns`, log);
    await using server = await Server.start("view", log);
    await using tab = await Tab.open(`${server.url}#tab=hotspots&selection=0-${to}`, {
      deviceScaleFactor: 2,
    });
    const widthOf = async (name: string): Promise<number> =>
      (await tab.page.locator(".flame").getByText(name, { exact: true }).boundingBox())?.width ?? 0;
    const share = tree.find((node: Json) => node.label === "hotPath").total_share;
    assertNear((await widthOf("hotPath")) / (await widthOf("MAIN")), share, 0.005);

    const saving = tab.page.waitForEvent("download");
    await tab.page.keyboard.press("p");
    const png = readFileSync(await (await saving).path());
    assert.equal(png.toString("latin1", 1, 4), "PNG");
    assert.ok(png.readUInt32BE(16) > 2 * 1400, "it has the screen's own pixels");
  },
);
