// Figures as people read them, in the manner of the command line.
import type { Unit, Value } from "./data/types.ts";

const TIME_UNITS: readonly (readonly [ns: number, name: string])[] = [
  [1e9, "s"],
  [1e6, "ms"],
  [1e3, "µs"],
  [1, "ns"],
];
const BYTE_UNITS: readonly string[] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];

const WHOLE: Intl.NumberFormat = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const SHORT: Intl.NumberFormat = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 3,
});

export function formatCount(count: number): string {
  return WHOLE.format(count);
}

/** Such as 1.2M. */
export function formatShort(count: number): string {
  return SHORT.format(count);
}

export function formatReal(value: number): string {
  if (value === 0 || Math.abs(value) >= 99.95) {
    return formatCount(value);
  }
  return Math.abs(value) < 0.001 ? value.toExponential(1) : value.toPrecision(3);
}

/** The largest unit that a time has at least one of. */
export function timeUnitFor(ns: number): readonly [ns: number, name: string] {
  return TIME_UNITS.find(([size]) => Math.abs(ns) >= size) ?? [1, "ns"];
}

export function formatDuration(ns: number): string {
  const [size, name] = timeUnitFor(ns);
  return ns === 0 ? "0" : `${size === 1 ? formatCount(ns) : formatReal(ns / size)} ${name}`;
}

/** In seconds, as --from and --to take it. */
export function formatMoment(ns: number, digits: number = 6): string {
  const whole = Math.round(ns / 10 ** (9 - digits));
  const fraction = String(whole % 10 ** digits).padStart(digits, "0");
  return `${Math.floor(whole / 10 ** digits)}.${fraction}s`;
}

export function formatBytes(bytes: number): string {
  const power = Math.max(0, Math.floor(Math.log2(Math.abs(bytes)) / 10));
  const amount = power === 0 ? formatCount(bytes) : formatReal(bytes / 1024 ** power);
  return `${amount} ${BYTE_UNITS[power]}`;
}

export function formatShare(share: number): string {
  return share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`;
}

const FORMATS: Partial<Record<Unit, (value: number) => string>> = {
  count: formatCount,
  duration: formatDuration,
  moment: (ns) => formatMoment(ns),
  bytes: formatBytes,
  real: formatReal,
  share: formatShare,
  bar: formatShare,
  change: (change) => `${change > 0 ? "+" : ""}${(100 * change).toFixed(1)}%`,
};

export function formatValue(value: Value | undefined, unit: Unit): string {
  if (value === null || value === undefined) {
    return "–";
  }
  if (typeof value === "number") {
    return (FORMATS[unit] ?? String)(value);
  }
  if (typeof value === "boolean") {
    return value ? "yes" : "no";
  }
  return typeof value === "string" ? value : value.join(" ");
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}
