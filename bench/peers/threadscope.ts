// How long ThreadScope takes to open a log. It has no batch mode, and is done when it falls idle.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

const POLL_MS: number = 250;
const IDLE_MS: number = 2000;

/** In hundredths of a second. */
function cpuTicks(pid: number | undefined): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ");
  return Number(fields[13]) + Number(fields[14]);
}

export async function threadScopeSeconds(log: string): Promise<number> {
  const screen = spawn("Xvfb", [
    "-displayfd",
    "1",
    "-nolisten",
    "tcp",
    "-screen",
    "0",
    "1440x900x24",
  ]);
  const [display] = await once(screen.stdout, "data");
  const env = { ...process.env, DISPLAY: `:${String(display).trim()}` };
  const start = performance.now();
  const program = spawn("threadscope", [log], { env, stdio: "ignore" });
  let [busyUntil, ticks] = [start, 0];
  while (performance.now() - busyUntil < IDLE_MS) {
    await setTimeout(POLL_MS);
    const now = cpuTicks(program.pid);
    busyUntil = now - ticks > POLL_MS / 100 ? performance.now() : busyUntil;
    ticks = now;
  }
  program.kill("SIGKILL");
  screen.kill();
  return (busyUntil - start) / 1000;
}
