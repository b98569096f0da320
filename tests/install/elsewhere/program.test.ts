// An evlog in another root or for another processor, against this build's. scripts/check-program runs it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  assertSameText,
  awkward,
  EVLOG,
  evlog,
  json,
  logsIn,
  output,
  ROOT,
  recorded,
  run,
} from "../../cli/support/run.ts";
import { closeBrowser, Server, Tab } from "../../cli/support/viewer.ts";

const REFERENCE: string = join(ROOT, "build/evlog");
const LOG: string = recorded("collatz");
after(closeBrowser);

function assertSameOutcome(...args: readonly string[]): void {
  const [theirs, ours] = [evlog(...args), run(REFERENCE, args)];
  assert.deepEqual([theirs.status, theirs.stderr], [ours.status, ours.stderr], args.join(" "));
  assertSameText(theirs.bytes.toString("latin1"), ours.bytes.toString("latin1"));
}

test("the summary of every recorded program is the same", () => {
  assert.match(output(LOG), /^Findings/m);
  for (const log of logsIn(join(ROOT, "tests/cases/recorded"))) {
    assertSameOutcome("summary", "--json", log);
  }
});

test("killed and damaged logs are read in the same way", () => {
  const logs = logsIn(join(ROOT, "tests/fixtures/awkward"));
  assert.ok(logs.length > 0);
  for (const log of logs) {
    assertSameOutcome("show", log);
  }
});

test("so are the jobs that lean on a library", () => {
  const log = awkward("plain");
  assertSameOutcome("sql", log, "SELECT type, count(*) FROM events GROUP BY type");
  assertSameOutcome("show", "--grep", "thread \\d+", log);
  assertSameOutcome("export", "--format", "chrome", log);
  assertSameOutcome("scrub", log, "-o", "-");
  const piped = run(EVLOG, ["summary", "--json", "-"], readFileSync(LOG));
  assert.equal(JSON.parse(piped.stdout).allocated_bytes, json("summary", LOG).allocated_bytes);
});

test("the viewer shows the findings in a browser", async () => {
  await using server = await Server.start("view", LOG);
  await using tab = await Tab.open(server.url);
  assert.equal(await tab.page.locator("canvas.tracks").isVisible(), true);
  const [finding] = json("diagnose", LOG).findings;
  await tab.page.getByText(finding.title).first().waitFor();
});
