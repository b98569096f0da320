// Running the viewer's server, and opening its page in a real browser.
import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { EVLOG, type Json } from "./run.ts";

export class Server {
  readonly url: string;
  readonly process: ChildProcess;
  readonly #errors: string[];

  private constructor(url: string, process: ChildProcess, errors: string[]) {
    this.url = url;
    this.process = process;
    this.#errors = errors;
  }

  /** It returns as soon as the address has been printed. */
  static async launch(...args: readonly string[]): Promise<Server> {
    const env = { ...process.env, ASAN_OPTIONS: "exitcode=99", UBSAN_OPTIONS: "exitcode=99" };
    const child = spawn(EVLOG, [...args, "--no-open"], { env });
    const errors: string[] = [];
    child.stderr.on("data", (text) => errors.push(String(text)));
    process.on("exit", () => child.kill("SIGKILL"));
    for await (const line of createInterface({ input: child.stdout })) {
      return new Server(line, child, errors);
    }
    await once(child, "close");
    assert.fail(`evlog ${args.join(" ")} printed no address: ${errors.join("")}`);
  }

  /** It returns once the log is indexed. */
  static async start(...args: readonly string[]): Promise<Server> {
    const server = await Server.launch(...args);
    await server.until((status) => status.phase === "ready");
    return server;
  }

  fetch(path: string, query: Record<string, unknown> = {}): Promise<Response> {
    const pairs = Object.entries(query).map(([name, value]) => [name, String(value)]);
    return fetch(`${this.url}${path}?${new URLSearchParams(pairs)}`);
  }

  async ask(path: string, query: Record<string, unknown> = {}): Promise<Json> {
    const response = await this.fetch(path, query);
    const text = await response.text();
    assert.equal(response.status, 200, `${path} ${JSON.stringify(query)}: ${text}`);
    return JSON.parse(text);
  }

  async until(isReached: (status: Json) => boolean, pollMs: number = 10): Promise<Json> {
    for (;;) {
      const status = await this.ask("status");
      if (isReached(status)) {
        return status;
      }
      await setTimeout(pollMs);
    }
  }

  /** Ctrl-C has to end it cleanly. 3 means that the log was damaged. */
  async [Symbol.asyncDispose](): Promise<void> {
    if (this.process.exitCode === null && this.process.kill("SIGINT")) {
      await once(this.process, "close");
    }
    assert.ok(
      [0, 3].includes(this.process.exitCode ?? -1),
      `${this.process.signalCode} ${this.#errors.join("")}`,
    );
  }
}

export function launchBrowser(): Promise<Browser> {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-quic"] });
}

/** A page that must not log an error, or ask for anything that is not below its own address. */
export class Tab {
  readonly page: Page;
  readonly complaints: string[] = [];
  #home: string = "";

  private constructor(page: Page) {
    this.page = page;
    page.on(
      "console",
      (message) => message.type() === "error" && this.complaints.push(message.text()),
    );
    page.on("pageerror", (error) => this.complaints.push(String(error.stack)));
    page.on(
      "request",
      (request) => request.url().startsWith(this.#home) || this.complaints.push(request.url()),
    );
  }

  static async open(
    browser: Browser,
    url: string,
    options: BrowserContextOptions = {},
  ): Promise<Tab> {
    const tab = new Tab(
      await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options }),
    );
    await tab.go(url);
    return tab;
  }

  async go(url: string): Promise<void> {
    this.#home = url.replace(/#.*/, "");
    await this.page.goto(url);
    await this.page.locator(".cards, .events, .bookmarks").first().waitFor({ state: "attached" });
    await this.settle();
  }

  /** Until the timeline and the panel have what they asked for, and have drawn it. */
  async settle(): Promise<void> {
    await this.page.evaluate(async () => {
      for (let calmFrames = 0; calmFrames < 3; ) {
        await new Promise(requestAnimationFrame);
        calmFrames = document.querySelector("[aria-busy=true]") ? 0 : calmFrames + 1;
      }
    });
  }

  async show(panel: string): Promise<void> {
    await this.page.getByRole("tab", { name: panel, exact: true }).click();
    await this.settle();
  }

  /** A point in a row, at a share of the timeline's width. */
  async pointAt(row: string, share: number): Promise<[x: number, y: number]> {
    const canvas = await this.page.locator("canvas.tracks").boundingBox();
    const name = await this.page.locator(`[data-row="${row}"]`).boundingBox();
    assert.ok(canvas && name, `${row} is not on the page`);
    return [canvas.x + share * canvas.width, name.y + 0.7 * name.height];
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.page.context().close();
    assert.deepEqual(this.complaints, []);
  }
}
