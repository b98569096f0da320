// The page's source when `evlog view` serves it.
import { type PackedSheet, unpackSheet } from "./sheets.ts";
import { EVENTS_PER_PAGE, type EventRow, type Source } from "./types.ts";

type Query = Readonly<Record<string, string | number | undefined>>;

/** Large numbers must not be written with an exponent, or rounded to look short. */
function parameterText(value: string | number): string {
  return typeof value === "string" ? value : BigInt(Math.max(0, Math.round(value))).toString();
}

async function ask<Answer>(path: string, query: Query, signal?: AbortSignal): Promise<Answer> {
  const parameters = Object.entries(query).flatMap(([name, value]) =>
    value === undefined ? [] : [`${name}=${encodeURIComponent(parameterText(value))}`],
  );
  const response = await fetch(`${path}?${parameters.join("&")}`, { signal });
  if (!response.ok) {
    throw new Error(await response.text());
  }
  return response.json();
}

export const SERVER: Source = {
  isReport: false,
  hasComparison: false,
  status: () => ask("status", {}),
  async sheets(grid, tracks) {
    return [unpackSheet(await ask<PackedSheet>("window", { ...grid, tracks: tracks.join() }))];
  },
  async row(grid, subject, signal) {
    const choice = typeof subject === "number" ? { thread: subject } : { group: subject };
    return [unpackSheet(await ask<PackedSheet>("row", { ...grid, ...choice }, signal))];
  },
  panel: (name, range, signal) => ask("panel", { name, from: range?.from, to: range?.to }, signal),
  async events(page) {
    const query = { first: page * EVENTS_PER_PAGE, count: EVENTS_PER_PAGE };
    return (await ask<{ rows: EventRow[] }>("events", query)).rows;
  },
  locate: (time) => ask("locate", { time }),
  search: (text, row, isBackward, signal) =>
    ask("search", { text, row, backward: Number(isBackward) }, signal),
};
