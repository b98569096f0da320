// All the data that the timeline has, by row.
import { contains, lengthOf, type Piece, shareOut } from "../data/sheets.ts";
import { source } from "../data/source.ts";
import { tableIn } from "../data/tables.ts";
import type { Grid, Range, Sheet, Subject, Table, Track } from "../data/types.ts";
import { span } from "../state/navigation.ts";
import { isAnalysable } from "../state/status.ts";
import { showFailure, state, update } from "../state/store.ts";
import type { Row } from "./rows.ts";
import { Supply } from "./supply.ts";

/** Reading a heap profile takes long, so that waits until the view has come to rest. */
const BAND_DELAY_MS = 300;

const peaks: WeakMap<Track, Map<string, number>> = new WeakMap();

function peakOf(row: Row, track: Track): number {
  const known = peaks.get(track) ?? new Map<string, number>();
  peaks.set(track, known);
  let peak = known.get(row.kind);
  if (peak === undefined) {
    const lanes = Object.keys(row.inks).flatMap((name) =>
      track.lanes[name] ? [track.lanes[name]] : [],
    );
    peak = 0;
    for (let column = 0; column < (lanes[0]?.length ?? 0); column++) {
      let stacked = 0;
      for (const lane of lanes) {
        stacked = (row.style === "stack" ? stacked : 0) + (lane[column] ?? 0);
        peak = Math.max(peak, stacked);
      }
    }
    known.set(row.kind, peak);
  }
  return peak;
}

/** A round figure, so that the scale seldom changes while the view moves. */
function roundedUp(value: number, isBytes: boolean): number {
  const unit = isBytes ? 1024 ** Math.floor(Math.log2(value) / 10) : 1;
  const power = unit * 10 ** Math.floor(Math.log10(value / unit));
  return power * ([1, 1.5, 2, 3, 4, 5, 7.5].find((step) => step * power >= value * 0.999) ?? 10);
}

async function fetchRow(grid: Grid, subject: Subject, signal: AbortSignal): Promise<Sheet[]> {
  const sheets = await source.row(grid, subject, signal);
  const label = sheets[0]?.label;
  if (typeof subject === "number" && label && label !== state.labels[subject]) {
    update({ labels: { ...state.labels, [subject]: label } });
  }
  return sheets;
}

export class Stock {
  readonly #onArrival: () => void;
  readonly #overview: Supply;
  readonly #detail: Supply;
  readonly #subjects: Map<Subject, Supply> = new Map();
  #bands: { generation: number; whole?: Table; detail?: Table; range?: Range } = { generation: -1 };
  #bandTimer: number | undefined;

  constructor(onArrival: () => void) {
    this.#onArrival = onArrival;
    this.#overview = new Supply((grid, tracks) => source.sheets(grid, tracks), onArrival);
    this.#detail = new Supply((grid, tracks) => source.sheets(grid, tracks), onArrival);
  }

  get isBusy(): boolean {
    return [this.#overview, this.#detail, ...this.#subjects.values()].some((one) => one.isBusy);
  }

  get overview(): readonly Sheet[] {
    return this.#overview.latest;
  }

  want(rows: readonly Row[], view: Range, pixels: number): void {
    if (!state.status?.tracks) {
      return;
    }
    const known = state.status.tracks;
    const tracks = known.filter((track) => rows.some((row) => row.track === track));
    const ofMinimap = known.filter((track) => track === "activity");
    this.#overview.want(span(), pixels, [...new Set([...ofMinimap, ...tracks])]);
    if (state.view) {
      this.#detail.want(view, pixels, tracks);
    }
    if (isAnalysable(state.status)) {
      this.#wantSubjects(rows, view, pixels);
    }
    if (isAnalysable(state.status) && rows.some((row) => row.style === "bands")) {
      this.#wantBands(view, state.status.generation);
    }
  }

  #wantSubjects(rows: readonly Row[], view: Range, pixels: number): void {
    for (const [subject, supply] of this.#subjects) {
      if (!state.subjects.includes(subject)) {
        supply.close();
        this.#subjects.delete(subject);
      }
    }
    for (const { subject, track } of rows) {
      if (subject !== undefined) {
        const supply =
          this.#subjects.get(subject) ??
          new Supply((grid, _, signal) => fetchRow(grid, subject, signal), this.#onArrival);
        this.#subjects.set(subject, supply);
        supply.want(view, pixels, [track]);
      }
    }
  }

  #wantBands(view: Range, generation: number): void {
    const load = async (range: Range | null): Promise<void> => {
      const table = tableIn(await source.panel("bands", range), "chart");
      Object.assign(this.#bands, range ? { detail: table, range } : { whole: table });
      this.#onArrival();
    };
    if (this.#bands.generation !== generation) {
      this.#bands = { generation, whole: this.#bands.whole };
      load(null).catch(showFailure);
    }
    clearTimeout(this.#bandTimer);
    const isThinned = (this.#bands.whole?.omitted ?? 0) > 0 && !source.isReport;
    const length = lengthOf(view);
    const range = { from: Math.max(0, view.from - length / 2), to: view.to + length / 2 };
    const had = this.#bands.range;
    const isMet = had && contains(had, view) && lengthOf(had) < 2 * lengthOf(range);
    if (isThinned && state.view && !isMet) {
      this.#bandTimer = setTimeout(() => load(range).catch(showFailure), BAND_DELAY_MS);
    }
  }

  /** The finer chart, if its censuses reach across the view. */
  bands(view: Range): Table | undefined {
    const { whole, detail } = this.#bands;
    const reach = { from: Number(detail?.rows[0]?.[0]), to: Number(detail?.rows.at(-1)?.[0]) };
    return contains(reach, view) ? detail : whole;
  }

  #suppliesOf(row: Row): Supply[] {
    if (row.subject !== undefined) {
      const supply = this.#subjects.get(row.subject);
      return supply ? [supply] : [];
    }
    return state.view ? [this.#detail, this.#overview] : [this.#overview];
  }

  piecesOf(row: Row, view: Range): Piece[] {
    const sheets = this.#suppliesOf(row).flatMap((supply) => supply.sheets);
    return shareOut(
      view,
      sheets.filter((sheet) => row.track in sheet.tracks),
    );
  }

  /** What the full height of these rows stands for. They are all of one kind. */
  scaleOf(rows: readonly Row[]): number {
    const heights = rows.flatMap((row) => {
      const supply = this.#suppliesOf(row).at(row.scale === "whole log" ? -1 : 0);
      return (supply?.latest ?? []).flatMap((sheet) => {
        const track = sheet.tracks[row.track];
        return track ? [peakOf(row, track)] : [];
      });
    });
    return roundedUp(Math.max(1, ...heights), rows[0]?.isBytes ?? false);
  }
}
