// Fetching what the view needs, one request at a time, while what is there already stays on show.
import { contains, extentOf, gridOver, lengthOf, overlapOf } from "../data/sheets.ts";
import type { Grid, Range, Sheet } from "../data/types.ts";
import { span } from "../state/navigation.ts";
import { showFailure, state } from "../state/store.ts";

/** As shares of the view: how much more is fetched on each side, and how much has to be left. */
const MARGIN = 0.15;
const LEAST_MARGIN = 0.05;

const KEPT_ANSWERS = 2;
const MOST_COLUMNS_IN_VIEW = 4096;
const HIGHEST_LEVEL = 55;

/** A column is from one to two pixels wide. */
export function levelFor(range: Range, pixels: number): number {
  const columns = Math.min(Math.max(pixels, 1), MOST_COLUMNS_IN_VIEW);
  return Math.min(Math.max(0, Math.ceil(Math.log2(lengthOf(range) / columns))), HIGHEST_LEVEL);
}

function widened(range: Range, share: number): Range {
  const margin = lengthOf(range) * share;
  return overlapOf({ from: range.from - margin, to: range.to + margin }, span());
}

interface Request {
  readonly grid: Grid;
  readonly tracks: readonly string[];
  readonly stamp: string;
}

type Fetch = (grid: Grid, tracks: readonly string[], signal: AbortSignal) => Promise<Sheet[]>;

export class Supply {
  readonly #fetch: Fetch;
  readonly #onArrival: () => void;
  readonly #closing: AbortController = new AbortController();
  #asked: Request | null = null;
  #answers: Sheet[][] = [];
  isBusy: boolean = false;

  constructor(fetch: Fetch, onArrival: () => void) {
    this.#fetch = fetch;
    this.#onArrival = onArrival;
  }

  /** The best first. */
  get sheets(): Sheet[] {
    return this.#answers.flat();
  }

  get latest(): readonly Sheet[] {
    return this.#answers[0] ?? [];
  }

  want(view: Range, pixels: number, tracks: readonly string[]): void {
    const level = levelFor(view, pixels);
    const stamp = `${state.status?.generation}/${state.status?.indexedTo}`;
    const asked = this.#asked;
    const isMet =
      asked?.stamp === stamp &&
      asked.grid.level === level &&
      contains(extentOf(asked.grid), widened(view, LEAST_MARGIN)) &&
      tracks.every((track) => asked.tracks.includes(track));
    if (!isMet && !this.isBusy && tracks.length > 0) {
      this.#ask({ grid: gridOver(widened(view, MARGIN), level), tracks, stamp });
    }
  }

  async #ask(request: Request): Promise<void> {
    const kept = this.#asked?.stamp === request.stamp ? KEPT_ANSWERS : 1;
    this.#asked = request;
    this.isBusy = true;
    try {
      const sheets = await this.#fetch(request.grid, request.tracks, this.#closing.signal);
      this.#answers = [sheets, ...this.#answers].slice(0, kept);
    } catch (error) {
      showFailure(error);
    }
    this.isBusy = false;
    this.#onArrival();
  }

  close(): void {
    this.#closing.abort();
  }
}
