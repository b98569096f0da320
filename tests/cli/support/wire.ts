// Takes a sound log apart, with nothing of the product's. It knows of no writer's quirks.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { type Event, NO_CAP, VARIABLE } from "./builder.ts";

const BLOCK_MARKER: number = 18;
const END_MARKER: number = 0xffff;

export interface Wire {
  readonly header: Buffer;
  readonly sizes: ReadonlyMap<number, number>;
  /** In file order, without the block markers. */
  readonly events: readonly Event[];
  readonly blockSizes: readonly number[];
}

function readTypes(bytes: Buffer): { sizes: Map<number, number>; end: number } {
  const sizes = new Map<number, number>();
  let at = "hdrbhetb".length;
  while (bytes.toString("latin1", at, at + 4) === "etb\0") {
    sizes.set(bytes.readUInt16BE(at + 4), bytes.readUInt16BE(at + 6));
    at += 12 + bytes.readUInt32BE(at + 8);
    at += 4 + bytes.readUInt32BE(at) + "ete\0".length;
  }
  return { sizes, end: at + "hetehdredatb".length };
}

export function readWire(path: string): Wire {
  const bytes = readFileSync(path);
  const { sizes, end } = readTypes(bytes);
  const events: Event[] = [];
  const blockSizes: number[] = [];
  let block = { cap: NO_CAP, end: 0 };
  for (let at = end; bytes.readUInt16BE(at) !== END_MARKER; ) {
    const id = bytes.readUInt16BE(at);
    const size = sizes.get(id);
    assert.ok(size !== undefined, `${path}: id ${id} at byte ${at} is not declared`);
    const start = at + (size === VARIABLE ? 12 : 10);
    const next = start + (size === VARIABLE ? bytes.readUInt16BE(at + 10) : size);
    const payload = bytes.subarray(start, next);
    if (id === BLOCK_MARKER) {
      assert.ok(at >= block.end, `${path}: the block at byte ${at} is inside another`);
      block = { cap: payload.readUInt16BE(12), end: at + payload.readUInt32BE(0) };
      blockSizes.push(block.end - at);
    } else {
      const cap = at < block.end ? block.cap : NO_CAP;
      events.push({ id, time: bytes.readBigUInt64BE(at + 2), cap, payload });
    }
    at = next;
  }
  return { header: bytes.subarray(0, end), sizes, events, blockSizes };
}
