// The viewer: against ThreadScope, and on a log of 10 GB.
import { execFileSync } from "node:child_process";
import { closeSync, existsSync, openSync, renameSync } from "node:fs";
import { closeBrowser, type Server, Tab } from "../../tests/cli/support/viewer.ts";
import { atLeast, atMost, EVLOG, figure, LARGE_LOGS, measure, print } from "../measure.ts";
import { threadScopeSeconds } from "../peers/threadscope.ts";
import { answerMs, type Opening, open, peakMegabytes, questions, slowMs } from "../viewing.ts";

const TARGETS_MS: Record<string, number> = { "pan or zoom": 20, "range's summary": 200 };
const DRAG_FRAMES: number = 240;

async function timeRequests(name: string, { server, status }: Opening): Promise<void> {
  for (const [what, ask] of Object.entries(questions(status))) {
    const ms = await slowMs(server, ask, what === "pan or zoom" ? 400 : 40);
    const target = TARGETS_MS[what];
    print(`${name}: ${what}`, target ? atMost(ms, target, " ms, p95") : figure(ms, " ms, p95"));
  }
}

async function largeLog(name: string, log: string): Promise<void> {
  const runs: { seconds: number; megabytes: number }[] = [];
  for (let run = 0; run < 5; run++) {
    const opening = await open(log);
    await using server = opening.server;
    runs.push({ seconds: opening.indexedSeconds, megabytes: peakMegabytes(server) });
    if (run === 0) {
      await timeRequests(name, opening);
    }
  }
  const seconds = Math.min(...runs.map((run) => run.seconds));
  const peer = await threadScopeSeconds(log);
  print(`${name}: ThreadScope`, figure(peer, " s"));
  print(
    `${name}: view`,
    figure(seconds, " s"),
    atLeast(peer / seconds, 60, "x ThreadScope"),
    atMost(Math.max(...runs.map((run) => run.megabytes)), 150, " MB"),
  );
  const report = measure([EVLOG, "report", log, "-o", "/dev/null"], 1);
  print(`${name}: report`, figure(report.seconds, " s"), figure(report.peakMegabytes, " MB"));
}

/** The pointer moves once in each frame, by a hundredth of the width, as in a brisk drag. */
async function framesPerSecond(server: Server, view: string): Promise<number> {
  await using tab = await Tab.open(`${server.url}#view=${view}`);
  const [x, y] = await tab.pointAt("cap-0", 0.5);
  await tab.page.mouse.move(x, y);
  await tab.page.mouse.down({ button: "middle" });
  const drag = `(async () => {
    const start = await new Promise(requestAnimationFrame);
    let now = start;
    for (let frame = 1; frame <= ${DRAG_FRAMES}; frame++) {
      dispatchEvent(new PointerEvent("pointermove", { clientX: ${x} - 13 * frame, clientY: ${y} }));
      now = await new Promise(requestAnimationFrame);
    }
    return now - start;
  })()`;
  const ms = await tab.page.evaluate<number>(drag);
  if ((await tab.place("view")) === view) {
    throw new Error("the drag did not move the view");
  }
  return (1000 * DRAG_FRAMES) / ms;
}

/** The large threads log, over and over. */
function hugeLog(logs: string): string {
  const path = `${logs}/threads-10GB.eventlog`;
  if (!existsSync(path)) {
    const file = openSync(`${path}.part`, "w");
    const args = ["bench/replay.ts", `${logs}/large/threads.eventlog`, "10e9"];
    execFileSync(process.execPath, args, { stdio: ["ignore", file, "inherit"] });
    closeSync(file);
    renameSync(`${path}.part`, path);
  }
  execFileSync(EVLOG, ["info", path]);
  return path;
}

export async function hugeSuite(logs: string): Promise<void> {
  const opening = await open(hugeLog(logs));
  await using server = opening.server;
  print("10 GB: first picture", atMost(opening.firstPictureSeconds, 1, " s"));
  print("10 GB: indexed", atMost(opening.indexedSeconds, 40, " s"));
  await timeRequests("10 GB", opening);
  const middle = Math.round(opening.status.to / 2);
  const second = { from: middle, to: middle + 1e9 };
  for (const name of ["findings", "gc", "threads"]) {
    print(
      `10 GB: ${name} of 1 s`,
      figure(await answerMs(server, "panel", { name, ...second }), " ms"),
    );
  }
  for (const [what, length] of Object.entries({ "100 s": 1e11, "1 s": 1e9, "1 ms": 1e6 })) {
    const rate = await framesPerSecond(server, `${middle}-${middle + length}`);
    // A screen of 60 Hz gives no more, and one late frame takes a little off.
    print(`10 GB: dragging ${what}`, atLeast(rate, 59, " frames/s"));
  }
  print("10 GB: memory", atMost(peakMegabytes(server), 500, " MB"));
  await closeBrowser();
}

export async function suite(logs: string): Promise<void> {
  for (const name of LARGE_LOGS) {
    await largeLog(name, `${logs}/large/${name}.eventlog`);
  }
  await hugeSuite(logs);
}
