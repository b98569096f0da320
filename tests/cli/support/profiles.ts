// The events of profiles, and readers of the runtime's own reports. They share nothing with the product.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cstr, type Event, event, NO_CAP, u8, u32, u64 } from "./builder.ts";
import { lines, output, scratch, WORKLOADS } from "./run.ts";

export const SECOND: number = 1_000_000_000;
export const BREAKDOWN = { costCentre: 1, closureType: 7, infoTable: 8, era: 9 } as const;

export function heapProfileBegin(breakdown: number): Event {
  return event(160, 1, NO_CAP, u8(0), u64(SECOND), u32(breakdown), cstr(...Array(7).fill("")));
}

export function costCentre(id: number, name: string, module = "Main", at = "Main.hs:1:1"): Event {
  return event(161, 1, NO_CAP, u32(id), cstr(name, module, at), u8(0));
}

/** The fields are the name, closure type, type, label, module and location. */
export function infoTable(address: number | bigint, ...fields: readonly string[]): Event {
  return event(169, 2, NO_CAP, u64(address), cstr(...fields));
}

function stackField(innermostFirst: readonly number[]): Buffer {
  return Buffer.concat([u8(innermostFirst.length), ...innermostFirst.map(u32)]);
}

/** A label or a cost-centre stack, and its bytes. */
export type Sample = readonly [string | readonly number[], number | bigint];

export function census(time: number, samples: readonly Sample[]): Event[] {
  const events = samples.map(([band, bytes]) =>
    typeof band === "string"
      ? event(164, time, NO_CAP, u8(0), u64(bytes), cstr(band))
      : event(163, time, NO_CAP, u8(0), u64(bytes), stackField(band)),
  );
  return [event(162, time, NO_CAP, u64(0)), ...events, event(165, time, NO_CAP, u64(0))];
}

export function tick(time: number, cap: number, innermostFirst: readonly number[]): Event {
  return event(167, time, NO_CAP, u32(cap), u64(1), stackField(innermostFirst));
}

export interface Census {
  readonly time: number;
  readonly bands: Map<string, number>;
}

export function addTo(sums: Map<string, number>, key: string, amount: number): void {
  sums.set(key, (sums.get(key) ?? 0) + amount);
}

/** The censuses of a .hp file that have any band. */
export function readHp(path: string): Census[] {
  const blocks = readFileSync(path, "utf8").matchAll(/^BEGIN_SAMPLE (\S+)\n(.*?)^END_SAMPLE/gms);
  const censuses = [...blocks].map(([, seconds, body = ""]) => {
    const bands = new Map<string, number>();
    for (const line of lines(body)) {
      const split = line.lastIndexOf("\t");
      addTo(bands, line.slice(0, split), Number(line.slice(split + 1)));
    }
    return { time: Math.round(Number(seconds) * SECOND), bands };
  });
  return censuses.filter(({ bands }) => bands.size > 0);
}

/** What `evlog heap --csv` prints, without its quoting. */
export function heapSamples(...args: readonly string[]): Census[] {
  const [head, ...rows] = lines(output("heap", "--csv", ...args));
  assert.equal(head, "time_ns,band,bytes");
  const censuses: Census[] = [];
  for (const row of rows) {
    const [, time, field = "", bytes] = row.match(/^(\d+),(.*),(\d+)$/) ?? assert.fail(row);
    const unquoted = field.startsWith('"') ? field.slice(1, -1).replaceAll('""', '"') : field;
    const band = unquoted.replace(/^'(?=[-=+@])/, "");
    if (censuses.at(-1)?.time !== Number(time)) {
      censuses.push({ time: Number(time), bands: new Map() });
    }
    assert.ok(!censuses.at(-1)?.bands.has(band), `${band} is in one census twice`);
    censuses.at(-1)?.bands.set(band, Number(bytes));
  }
  return censuses;
}

/** Run a built workload. The result is the path of what it wrote, without the extension. */
export function runWorkload(name: string, amount: number, ...flags: readonly string[]): string {
  const cwd = scratch(name);
  mkdirSync(cwd);
  const args = [String(amount), "+RTS", ...flags];
  const attempt = () => spawnSync(join(WORKLOADS, "build", name), args, { cwd, encoding: "utf8" });
  let result = attempt();
  // GHC 9.0's threaded runtime crashes now and then under -hb.
  for (let retries = 0; result.signal !== null && retries < 3; retries++) {
    result = attempt();
  }
  assert.equal(result.status, 0, `${name}: ${result.error ?? result.stderr}`);
  return join(cwd, name);
}

/** JSON gives a real number six digits. */
export function assertClose(actual: number, expected: number, what: string): void {
  const isClose = Math.abs(actual - expected) <= 1e-5 * Math.abs(expected) + 1e-6;
  assert.ok(isClose, `${what} is ${actual}, not ${expected}`);
}
