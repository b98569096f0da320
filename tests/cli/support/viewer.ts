// Running the viewer's server, and opening its page in a real browser.
import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { BUILD, EVLOG, type Json } from "./run.ts";

/** The page waits this long for a gesture to end. */
const SETTLING_MS = 350;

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
    const kill = (): boolean => child.kill("SIGKILL");
    process.on("exit", kill);
    child.on("close", () => process.off("exit", kill));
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
      await sleep(pollMs);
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

function launchBrowser(): Promise<Browser> {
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

  static async blank(options: BrowserContextOptions = {}): Promise<Tab> {
    const viewport = { width: 1440, height: 900 };
    return new Tab(await (await browser()).newPage({ viewport, ...options }));
  }

  static async open(url: string, options: BrowserContextOptions = {}): Promise<Tab> {
    const tab = await Tab.blank(options);
    await tab.go(url);
    return tab;
  }

  /** Before its server stops. */
  async leave(): Promise<void> {
    await this.page.goto("about:blank");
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
    return [canvas.x + share * canvas.width, name.y + name.height - 2];
  }

  /** The colours of a row, as "#rrggbb", at shares of the timeline's width. */
  async coloursIn(row: string, shares: readonly number[]): Promise<string[]> {
    const points = await Promise.all(shares.map((share) => this.pointAt(row, share)));
    return this.page.locator("canvas.tracks").evaluate((canvas: HTMLCanvasElement, wanted) => {
      const { left, top } = canvas.getBoundingClientRect();
      return wanted.map(([x, y]) => {
        const [across, down] = [(x - left) * devicePixelRatio, (y - top) * devicePixelRatio];
        const pixel = canvas.getContext("2d")?.getImageData(across, down, 1, 1).data ?? [];
        return `#${Uint8Array.from(pixel.slice(0, 3)).toHex()}`;
      });
    }, points);
  }

  /** A member of the address, once the page has recorded the view. */
  async place(name: string): Promise<string | null> {
    await this.settle();
    await this.page.evaluate((ms) => new Promise((wake) => setTimeout(wake, ms)), SETTLING_MS);
    await this.settle();
    return new URLSearchParams(new URL(this.page.url()).hash.slice(1)).get(name);
  }

  async range(name: string): Promise<[from: number, to: number]> {
    const [from = Number.NaN, to = Number.NaN] =
      (await this.place(name))?.split("-").map(Number) ?? [];
    return [from, to];
  }

  /** The exact value of the panel's first cell with this key. */
  async value(key: string): Promise<number> {
    return Number(await this.page.locator(`[data-key=${key}]`).first().getAttribute("data-value"));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.page.context().close();
    assert.deepEqual(this.complaints, []);
  }
}

/** The page is the same in every build, and the sanitizers see the server in other tests. */
export const NEEDS_BROWSER: { skip: string | false } = {
  skip: BUILD.endsWith("sanitize") ? "the release build's page is tested" : false,
};

let shared: Promise<Browser> | undefined;

/** One for all the tests of a file. Pass closeBrowser() to after(). */
function browser(): Promise<Browser> {
  shared ??= launchBrowser();
  return shared;
}

export async function closeBrowser(): Promise<void> {
  await (await shared)?.close();
}
