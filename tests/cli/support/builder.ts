// Makes logs by hand, right or wrong. It shares nothing with the product.
import { writeFileSync } from "node:fs";
import { scratch } from "./run.ts";

export const VARIABLE: number = 0xffff;
export const NO_CAP: number = 0xffff;

function integer(width: number): (value: number | bigint) => Buffer {
  return (value) => {
    const bytes = Buffer.alloc(8);
    bytes.writeBigUInt64BE(BigInt(value));
    return bytes.subarray(8 - width);
  };
}

export const [u8, u16, u32, u64] = [integer(1), integer(2), integer(4), integer(8)];

export function text(string: string): Buffer {
  return Buffer.from(string);
}

export function cstr(...strings: readonly string[]): Buffer {
  return Buffer.from(strings.map((string) => `${string}\0`).join(""));
}

export interface Event {
  readonly id: number;
  readonly time: number | bigint;
  readonly cap: number;
  readonly payload: Buffer;
  /** A length to state in place of the true one. */
  readonly statedLength?: number;
}

export function event(id: number, time: number | bigint, cap: number, ...fields: Buffer[]): Event {
  return { id, time, cap, payload: Buffer.concat(fields) };
}

const VARIABLE_IDS: ReadonlySet<number> = new Set([
  16, 19, 23, 24, 29, 30, 31, 42, 44, 58, 140, 160, 161, 163, 164, 167, 169, 181, 210,
]);

function typeRecord(id: number, size: number): Buffer {
  const description = text(`Type ${id}`);
  const parts = [u16(id), u16(size), u32(description.length), description, u32(0)];
  return Buffer.concat([cstr("etb"), ...parts, cstr("ete")]);
}

/**
 * Each event gets a block of its own. The header declares the sizes that the events have, and
 * then `declared`, which may add to them or lie about them.
 */
export function logBytes(events: readonly Event[], declared: Record<number, number> = {}): Buffer {
  const sizes = new Map<number, number>([[18, 14]]);
  for (const { id, payload } of events) {
    sizes.set(id, VARIABLE_IDS.has(id) ? VARIABLE : payload.length);
  }
  for (const [id, size] of Object.entries(declared)) {
    sizes.set(Number(id), size);
  }
  if (sizes.has(58) && !(58 in declared)) {
    sizes.set(59, 0);
  }
  const blocks = events.map(({ id, time, cap, payload, statedLength }) => {
    const length = sizes.get(id) === VARIABLE ? [u16(statedLength ?? payload.length)] : [];
    const body = Buffer.concat([u16(id), u64(time), ...length, payload]);
    return Buffer.concat([u16(18), u64(time), u32(24 + body.length), u64(time), u16(cap), body]);
  });
  const types = [...sizes].map(([id, size]) => typeRecord(id, size));
  return Buffer.concat([text("hdrbhetb"), ...types, text("hetehdredatb"), ...blocks, u16(0xffff)]);
}

export function fileWith(bytes: Uint8Array | string, name: string = "made.eventlog"): string {
  const path = scratch(name);
  writeFileSync(path, bytes);
  return path;
}

export function logFile(events: readonly Event[], declared: Record<number, number> = {}): string {
  return fileWith(logBytes(events, declared));
}

export const STATUS = {
  heapOverflow: 1,
  yielding: 3,
  finished: 5,
  foreign: 6,
  mvar: 7,
  blackHole: 8,
  stm: 12,
} as const;

export function create(time: number, cap: number, thread: number): Event {
  return event(0, time, cap, u32(thread));
}

export function start(time: number, cap: number, thread: number): Event {
  return event(1, time, cap, u32(thread));
}

export function stop(time: number, cap: number, thread: number, status: number, info = 0): Event {
  return event(2, time, cap, u32(thread), u16(status), u32(info));
}

export function wake(time: number, cap: number, thread: number, owner: number = cap): Event {
  return event(8, time, cap, u32(thread), u16(owner));
}

export function label(time: number, cap: number, thread: number, name: string): Event {
  return event(44, time, cap, u32(thread), text(name));
}

export function message(time: number, cap: number, words: string): Event {
  return event(19, time, cap, text(words));
}

export function marker(time: number, cap: number, words: string): Event {
  return event(58, time, cap, text(words));
}

/** A sequential collection, in the order in which its leader writes it. */
export function collection(
  cap: number,
  request: number,
  from: number,
  to: number,
  gen = 0,
): Event[] {
  const stats = [u32(0), u16(gen), u64(1000), u64(0), u64(0), u32(1), u64(0), u64(1000), u64(0)];
  return [
    event(11, request, cap),
    event(9, from, cap),
    event(53, to + 1, cap, ...stats),
    event(10, to, cap),
  ];
}
