// Whom the viewer's server answers, what it keeps to itself, and logs that change under it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  mkdirSync,
  readFileSync,
  renameSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { open } from "node:fs/promises";
import { get, type IncomingMessage } from "node:http";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { cstr, event, fileWith, logFile, NO_CAP, u32 } from "./support/builder.ts";
import { until } from "./support/live.ts";
import { awkward, EVLOG, evlog, type Json, json, run, scratch, workload } from "./support/run.ts";
import { Server } from "./support/viewer.ts";

async function statusOf(
  url: URL,
  path: string,
  host: string = url.host,
): Promise<number | undefined> {
  const request = get({
    host: url.hostname,
    port: url.port,
    path,
    headers: { host },
    agent: false,
  });
  const [response] = (await once(request, "response")) as [IncomingMessage];
  response.resume();
  return response.statusCode;
}

test("the browser is given an address without the token, which works once", async (t) => {
  const folder = scratch("path");
  const given = join(folder, "given");
  mkdirSync(folder);
  writeFileSync(given, "");
  writeFileSync(join(folder, "xdg-open"), `#!/bin/sh\necho "$1" >'${given}'\n`, { mode: 0o755 });
  const env = { ...process.env, PATH: folder };
  const child = spawn(EVLOG, ["view", awkward("plain")], { env });
  t.after(() => child.kill());
  const [printed] = await once(createInterface({ input: child.stdout }), "line");
  const ticket = await until(
    () => readFileSync(given, "utf8").trim(),
    () => "the browser",
  );
  assert.ok(!ticket.includes(new URL(printed).pathname));

  const first = await fetch(ticket);
  assert.deepEqual([first.status, first.url], [200, printed]);
  assert.equal((await fetch(ticket)).status, 403);
});

test("it answers only on loopback, to its own name, with the token, and has no files", async () => {
  await using server = await Server.start("view", awkward("plain"));
  await using other = await Server.start("demo", "empty");
  const url = new URL(server.url);
  const token = url.pathname;
  assert.match(server.url, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  assert.equal(await statusOf(url, token), 200);
  assert.equal(await statusOf(url, token, `localhost:${url.port}`), 200);
  assert.equal(await statusOf(url, token, `rebound.example:${url.port}`), 403);
  for (const path of ["/", "/status", `${new URL(other.url).pathname}status`, token.slice(0, -2)]) {
    assert.equal(await statusOf(url, path), 403, path);
  }
  assert.equal(await statusOf(url, `${token}../../${awkward("plain")}`), 404);
  assert.equal((await fetch(`${server.url}status`, { method: "POST" })).status, 405);

  const policy = (await server.fetch("")).headers.get("content-security-policy");
  assert.match(
    policy ?? "",
    /^default-src 'none'; script-src 'sha256-[^ ]+'; style-src 'sha256-[^ ]+';/,
  );
});

test("a wrong parameter is named", async () => {
  await using server = await Server.start("demo", "seconds");
  const mistakes: [string, string, Record<string, unknown>][] = [
    ["level", "window", { level: 56 }],
    ["count", "window", { count: 1e6 }],
    ["first", "window", { level: 55, first: 512 }],
    ["tracks", "window", { tracks: "cap" }],
    ["name", "panel", { name: "secrets" }],
    ["to", "panel", { name: "gc", from: 2, to: 1 }],
    ["thread", "row", { thread: -1 }],
    ["text", "search", { text: "x".repeat(201) }],
  ];
  for (const [name, path, query] of mistakes) {
    const response = await server.fetch(path, query);
    assert.deepEqual(
      [response.status, await response.text()],
      [400, `this parameter is missing or wrong: ${name}\n`],
    );
  }
});

test("the environment is absent without --include-env", async () => {
  const log = logFile([event(31, 1, NO_CAP, u32(0), cstr("PASSWORD=hunter2"))]);
  const sightings = async (...options: string[]): Promise<boolean[]> => {
    await using server = await Server.start("view", log, ...options);
    const texts = [await server.ask("panel", { name: "process" }), await server.ask("events")];
    const found = await server.ask("search", { text: "hunter2" });
    return [...texts.map((answer) => JSON.stringify(answer).includes("hunter2")), found !== null];
  };
  assert.deepEqual(await sightings(), [false, false, false]);
  assert.deepEqual(await sightings("--include-env"), [true, true, true]);
});

test("a log that is truncated, overwritten or replaced gives a message", async () => {
  const [bytes, other] = ["threads", "sparks"].map((name) => readFileSync(workload(name))) as [
    Buffer,
    Buffer,
  ];
  const changes: [(path: string) => void, RegExp, number][] = [
    [(path) => truncateSync(path, 1000), /truncated or overwritten/, 410],
    [(path) => writeFileSync(path, Buffer.concat([other, bytes])), /truncated or overwritten/, 410],
    [
      (path) => renameSync(fileWith(other), path),
      /replaced.*\nThis is still the log as it was/,
      200,
    ],
  ];
  for (const [change, message, code] of changes) {
    const path = fileWith(bytes);
    await using server = await Server.start("view", path);
    assert.deepEqual((await server.ask("status")).warnings, []);
    change(path);
    assert.match((await server.ask("status")).warnings[0], message);
    assert.equal((await server.fetch("panel", { name: "threads" })).status, code);
  }
});

test("what is no log, and a port that is taken, are refused before any address is printed", async () => {
  await using server = await Server.start("demo", "empty");
  const outcomes = [
    evlog("view", "--no-open", fileWith("not a log at all")),
    evlog("demo", "empty", "--no-open", "--port", new URL(server.url).port),
  ];
  assert.deepEqual(
    outcomes.map(({ status, stdout }) => [status, stdout]),
    [
      [1, ""],
      [1, ""],
    ],
  );
  assert.match(outcomes[1]?.stderr ?? "", /cannot listen on port/);
});

async function runningNs(server: Server): Promise<number> {
  const { tables } = await server.ask("panel", { name: "summary" });
  return tables.find((table: Json) => table.key === "time").rows[0][0];
}

async function checkEnd(server: Server, log: string): Promise<void> {
  const { events } = json("info", log);
  const expected = json("summary", log).time.running_ns;
  await server.until(
    (status) => status.events === events && status.bytes === readFileSync(log).length,
  );
  assert.equal(await runningNs(server), expected);
}

test("--follow extends the timeline as a file grows, and starts anew with the next run", async () => {
  const log = workload("threads");
  const bytes = readFileSync(log);
  const half = Math.floor(bytes.length / 2);
  const path = fileWith(bytes.subarray(0, half));
  await using server = await Server.launch("view", "--follow", path);
  const early = await server.until((status) => status.events > 0);
  assert.equal(early.phase, "following");
  assert.ok(early.events < json("info", log).events && early.tracks.includes("activity"));
  appendFileSync(path, bytes.subarray(half));
  await checkEnd(server, log);
  renameSync(fileWith(readFileSync(workload("sparks"))), path);
  await checkEnd(server, workload("sparks"));
});

test("--follow reads a FIFO and a socket", async () => {
  const log = workload("messages");
  const fifo = scratch("fifo");
  run("mkfifo", [fifo]);
  await using fromFifo = await Server.launch("view", "--follow", fifo);
  await using writer = await open(fifo, "w");
  await writer.writeFile(readFileSync(log));
  await writer.close();
  await checkEnd(fromFifo, log);

  const program = createServer((socket) => {
    socket.end(readFileSync(log));
    program.close();
  });
  await once(program.listen(0, "127.0.0.1"), "listening");
  const { port } = program.address() as AddressInfo;
  await using fromSocket = await Server.launch("view", "--follow", `127.0.0.1:${port}`);
  await checkEnd(fromSocket, log);
});
