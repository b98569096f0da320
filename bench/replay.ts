// usage: node bench/replay.ts LOG BYTES
// Writes one long run of at least that size: the log's blocks over and over, as the clock goes on.
import { readFileSync, writeSync } from "node:fs";

const BLOCK_MARKER: number = 18;
const END_MARKER: number = 0xffff;
const VARIABLE: number = 0xffff;

/** Where the events begin and end, and where each time stamp is. */
function survey(log: Buffer): { start: number; end: number; stamps: Uint32Array } {
  const sizes: number[] = [];
  let at = "hdrbhetb".length;
  while (log.toString("latin1", at, at + 4) === "etb\0") {
    sizes[log.readUInt16BE(at + 4)] = log.readUInt16BE(at + 6);
    at += 12 + log.readUInt32BE(at + 8);
    at += 4 + log.readUInt32BE(at) + "ete\0".length;
  }
  at += "hetehdredatb".length;
  const start = at;
  const stamps: number[] = [];
  for (let id = log.readUInt16BE(at); id !== END_MARKER; id = log.readUInt16BE(at)) {
    stamps.push(at + 2, ...(id === BLOCK_MARKER ? [at + 14] : []));
    at += sizes[id] === VARIABLE ? 12 + log.readUInt16BE(at + 10) : 10 + (sizes[id] as number);
  }
  return { start, end: at, stamps: Uint32Array.from(stamps) };
}

function write(bytes: Buffer): void {
  for (let done = 0; done < bytes.length; ) {
    done += writeSync(1, bytes, done);
  }
}

const [path = "", wanted = "0"] = process.argv.slice(2);
const log: Buffer = readFileSync(path);
const view: DataView = new DataView(log.buffer, log.byteOffset, log.length);
const { start, end, stamps } = survey(log);
const timeAt = (at: number): number => view.getUint32(at) * 2 ** 32 + view.getUint32(at + 4);
const length: number = stamps.reduce((latest, at) => Math.max(latest, timeAt(at)), 0) + 1;

write(log.subarray(0, start));
for (let written = 0; written < Number(wanted); written += end - start) {
  write(log.subarray(start, end));
  for (const at of stamps) {
    const time = timeAt(at) + length;
    view.setUint32(at, time / 2 ** 32);
    view.setUint32(at + 4, time % 2 ** 32);
  }
}
write(log.subarray(end));
