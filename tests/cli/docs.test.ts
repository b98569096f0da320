// Running the commands that the docs and the help show.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  collection,
  create,
  type Event,
  event,
  label,
  logBytes,
  marker,
  STATUS,
  start,
  stop,
  u32,
  u64,
} from "./support/builder.ts";
import {
  BREAKDOWN,
  census,
  costCentre,
  heapProfileBegin,
  infoTable,
  SECOND,
  tick,
} from "./support/profiles.ts";
import { awkward, BUILD, lines, output, ROOT, scratch, WORKLOADS } from "./support/run.ts";

const PAGES: readonly string[] = [
  "README.md",
  ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`),
].filter((name) => name.endsWith(".md"));
const ENVIRONMENT: NodeJS.ProcessEnv = {
  ...process.env,
  PATH: `${BUILD}:${process.env.PATH}`,
  LC_ALL: "C.UTF-8",
};

function textOf(page: string): string {
  return readFileSync(join(ROOT, page), "utf8");
}

/** It has the markers, labels and names that the examples ask for. */
function exampleLog(): Buffer {
  const markers = ["warm", "parse", "loaded", "check", "done"];
  const life = (name: string, i: number): Event[] => {
    const [thread, at] = [i + 1, (i + 1) * 20 * SECOND];
    return [
      ...[create(at, 0, thread), label(at, 0, thread, name), start(at, 0, thread)],
      ...[
        marker(at + 1, 0, markers[i] ?? ""),
        tick(at + 2, 0, [2, 1]),
        stop(at + 3, 0, thread, STATUS.finished),
      ],
      ...collection(0, at + 4, at + 5, at + 6),
      event(49, at + 7, 0, u32(0), u64(1000 * thread)),
      ...census(at + 8, [["0x4000", 1000 * thread]]),
    ];
  };
  return logBytes([
    ...[
      heapProfileBegin(BREAKDOWN.infoTable),
      costCentre(1, "main"),
      costCentre(2, "insert", "Data.Map"),
    ],
    infoTable(0x4000, "App.cache_info", "1", "Cache", "cache", "App.Cache", "Cache.hs:1:1"),
    ...["worker", "worker-3", "request-1", "request-2", "main"].flatMap(life),
  ]);
}

const LOGS: readonly string[] = [
  "app",
  "App",
  "before",
  "after",
  "main",
  "branch",
  "client",
  "server",
  "running",
  "primes",
  "hosts/a/app",
  "hosts/b",
];

/** A folder with all the files and the programs that the examples name. */
function exampleFolder(): string {
  const folder = scratch("examples");
  const program = (name: string, script: string): void =>
    writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  for (const name of LOGS) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, `${name}.eventlog`), exampleLog());
  }
  copyFileSync(awkward("cut-mid-event"), join(folder, "killed.eventlog"));
  copyFileSync(awkward("plain.eventlog.zst"), join(folder, "app.eventlog.zst"));
  copyFileSync(join(WORKLOADS, "heap.hp"), join(folder, "app.hp"));
  symlinkSync(BUILD, join(folder, "build"));
  symlinkSync(join(BUILD, "examples/scheduler"), join(folder, "scheduler"));
  program("app", `exec ${WORKLOADS}/build/threads 1 $(echo "$@" | sed s/input.txt//)`);
  program("cabal", "echo ./app");
  program("flamegraph.pl", "grep .");
  program("xdg-open", "true");
  return folder;
}

/** These go on until they are interrupted. */
const ENDLESS: RegExp = /evlog (view|watch(?! log)|inc force|demo$)/;

/** The sockets and the ports that the examples name may be someone else's. */
function confined(command: string): string {
  return command
    .replace(/\/tmp\/app\.sock|localhost:\d+/, "unix:app.sock")
    .replace(/(--port|--prometheus) \d+/, "$1 0");
}

async function check(command: string): Promise<void> {
  const cwd = exampleFolder();
  rmSync(join(cwd, command.match(/--save (\S+)/)?.[1] ?? "nothing"), { force: true });
  const env = { ...ENVIRONMENT, PATH: `${cwd}:${ENVIRONMENT.PATH}` };
  const child = spawn("bash", ["-o", "pipefail", "-c", confined(command)], {
    cwd,
    env,
    detached: true,
  });
  const closing = once(child, "close");
  let said = "";
  child.stderr.on("data", (text) => {
    said += text;
  });
  child.stdout.resume();
  if (ENDLESS.test(command)) {
    await Promise.race([
      once(child.stdout, "data"),
      once(child.stderr, "data"),
      closing,
      sleep(1000),
    ]);
    await sleep(100);
    assert.equal(child.exitCode, null, `${command}: ${said}`);
    process.kill(-(child.pid as number), "SIGKILL");
    await closing;
    return;
  }
  const [status] = await closing;
  const isOverBudget = status === 1 && command.includes("--fail-if") && /budget|fail-if/.test(said);
  assert.ok(status === 0 || isOverBudget, `${command} gave ${status}: ${said}`);
}

test("the examples of the help and the docs work", async () => {
  const names = [...output("--help").matchAll(/^ {2}([a-z][\w-]+) {2,}[A-Z]/gm)].map(
    ([, name = ""]) => name,
  );
  const ofHelp = names.flatMap((name) =>
    lines(output(name, "--help").split("\nExamples\n")[1] ?? ""),
  );
  // A line with a word in capitals shows a form, and a transcript is checked below.
  const ofDocs = PAGES.flatMap((page) => lines(textOf(page))).filter(
    (line) =>
      /^ {4}(?!\$)(.*[;&] )?(build\/)?evlog /.test(line) &&
      !/ [A-Z]{3,}\b(?<!SELECT|FROM|GROUP)/.test(line.replace(/ # .*/, "")),
  );
  const commands = new Set([...ofHelp, ...ofDocs].map((line) => line.replace(/ # .*/, "").trim()));
  assert.ok(
    names.length > 25 && commands.size > 90,
    `${names.length} commands, ${commands.size} examples`,
  );
  for (const command of commands) {
    await check(command);
  }
});

test("the walk-throughs show what their commands print", () => {
  const transcripts = [
    ...textOf("docs/walkthroughs.md").matchAll(/^ {4}\$ (.*)\n((?: {4}.*\n|\n(?= {4}))+)/gm),
  ];
  assert.ok(transcripts.length >= 9);
  for (const [, command = "", shown = ""] of transcripts) {
    const cwd = join(ROOT, "tests/cases/recorded");
    const { stdout } = spawnSync("sh", ["-c", command], {
      cwd,
      env: ENVIRONMENT,
      encoding: "utf8",
    });
    assert.equal(stdout, shown.replace(/^ {4}/gm, ""), command);
  }
});

test("each link of the docs leads to a file, and to a heading in it", () => {
  for (const page of PAGES) {
    for (const [, file = "", anchor] of textOf(page).matchAll(
      /\]\((?!http)([^)#]*)(?:#([^)]*))?\)/g,
    )) {
      const target = file === "" ? page : join(dirname(page), file);
      assert.ok(existsSync(join(ROOT, target)), `${page} links to ${file}`);
      const headings = anchor ? [...textOf(target).matchAll(/^#+ (.*)/gm)] : [];
      const anchors = headings.map(([, title = ""]) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
      assert.ok(!anchor || anchors.includes(anchor), `${page} links to ${file}#${anchor}`);
    }
  }
});
