// The page's source in a report: the answers that `evlog report` has packed into it.
import { extentOf, lengthOf, type PackedSheet, shareOut, unpackSheet } from "./sheets.ts";
import {
  EVENTS_PER_PAGE,
  type EventRow,
  type Found,
  type Grid,
  type Report,
  type Sheet,
  type Source,
  type Status,
} from "./types.ts";

const TILE_COLUMNS = 1024;

async function unpack<Answer>(text: string): Promise<Answer> {
  const packed = new Blob([Uint8Array.fromBase64(text)]).stream();
  return new Response(packed.pipeThrough(new DecompressionStream("deflate"))).json();
}

export class ReportSource implements Source {
  readonly isReport: boolean = true;
  readonly hasComparison: boolean;
  readonly #answers: Readonly<Record<string, string>>;
  readonly #tiles: Map<string, Promise<Sheet>> = new Map();
  readonly #topLevel: number;
  readonly #eventPages: number;

  constructor(answers: Readonly<Record<string, string>>) {
    const names = Object.keys(answers).map((name) => name.split("/"));
    this.#answers = answers;
    this.hasComparison = "panel/compare" in answers;
    this.#topLevel = Math.max(
      ...names.map(([kind, level]) => (kind === "tile" ? Number(level) : 0)),
    );
    this.#eventPages = names.filter(([kind]) => kind === "events").length;
  }

  #answer<Answer>(name: string): Promise<Answer> {
    const text = this.#answers[name];
    return text ? unpack(text) : Promise.reject(new Error("This report does not hold that."));
  }

  #tile(name: string): Promise<Sheet> {
    const tile = this.#tiles.get(name) ?? this.#answer<PackedSheet>(name).then(unpackSheet);
    this.#tiles.set(name, tile);
    return tile;
  }

  status(): Promise<Status> {
    return this.#answer("status");
  }

  async sheets(grid: Grid): Promise<Sheet[]> {
    const range = extentOf(grid);
    const sheets: Sheet[] = [];
    for (let level = Math.min(grid.level, this.#topLevel); level <= this.#topLevel; level++) {
      const width = TILE_COLUMNS * 2 ** level;
      const first = Math.floor(range.from / width);
      const count = Math.ceil(range.to / width) - first;
      const names = Array.from({ length: count }, (_, i) => `tile/${level}/${first + i}`);
      const held = names.filter((name) => name in this.#answers);
      sheets.push(...(await Promise.all(held.map((name) => this.#tile(name)))));
      const covered = shareOut(range, sheets).reduce((sum, piece) => sum + lengthOf(piece), 0);
      if (covered >= lengthOf(range)) {
        break;
      }
    }
    return sheets;
  }

  async row(): Promise<Sheet[]> {
    return [];
  }

  panel(name: string): Promise<Report> {
    return this.#answer(`panel/${name}`);
  }

  async events(page: number): Promise<readonly EventRow[]> {
    return page < this.#eventPages
      ? (await this.#answer<{ rows: EventRow[] }>(`events/${page}`)).rows
      : [];
  }

  async locate(time: number): Promise<number> {
    let [low, high] = [0, this.#eventPages];
    while (high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      const [first] = await this.events(middle);
      [low, high] = first && first[0] < time ? [middle, high] : [low, middle];
    }
    const earlier = (await this.events(low)).filter((row) => row[0] < time);
    return low * EVENTS_PER_PAGE + earlier.length;
  }

  async search(text: string, row: number, isBackward: boolean): Promise<Found | null> {
    const wanted = text.toLowerCase();
    const start = Math.min(Math.floor(row / EVENTS_PER_PAGE), this.#eventPages - 1);
    for (let page = start; page >= 0 && page < this.#eventPages; page += isBackward ? -1 : 1) {
      const matches = (await this.events(page)).flatMap(([time, , type, words], i) => {
        const at = page * EVENTS_PER_PAGE + i;
        const isMatch =
          type === wanted.replaceAll(" ", "_") || words.toLowerCase().includes(wanted);
        return isMatch && at < row === isBackward ? [{ row: at, time }] : [];
      });
      const nearest = matches.at(isBackward ? -1 : 0);
      if (nearest) {
        return nearest;
      }
    }
    return null;
  }
}
