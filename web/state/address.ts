// Keeping the view in the URL, so that reloading and Back work.
import type { Range, Subject } from "../data/types.ts";
import {
  type BandStyle,
  type Bookmark,
  FIRST_PLACE,
  type Place,
  state,
  subscribe,
  update,
} from "./store.ts";

export const BAND_STYLES: readonly BandStyle[] = ["stacked", "normalised", "stream", "lines"];

/** A gesture that is still going on makes only one entry in the history. */
const SETTLING_MS = 350;

interface Codec<Type> {
  write(value: Type): string[];
  read(texts: string[]): Type | undefined;
}

function timeIn(text: string | undefined): number | undefined {
  const time = Number(text);
  return text && time >= 0 && time < 2 ** 64 ? time : undefined;
}

const RANGE: Codec<Range | null> = {
  write: (range) => (range ? [`${Math.round(range.from)}-${Math.round(range.to)}`] : []),
  read([text]) {
    const [from, to] = (text ?? "").split("-").map(timeIn);
    return from !== undefined && to !== undefined && from <= to ? { from, to } : undefined;
  },
};
const TEXT: Codec<string> = { write: (text) => [text], read: ([text]) => text };
const TEXTS: Codec<readonly string[]> = { write: (texts) => [...texts], read: (texts) => texts };

function splitAtColon(text: string): [head: string, rest: string] {
  const [head = "", ...rest] = text.split(":");
  return [head, rest.join(":")];
}

function readSubject(text: string): Subject[] {
  const [kind, name] = splitAtColon(text);
  if (kind === "group") {
    return [name];
  }
  return /^\d{1,10}$/.test(name) ? [Number(name)] : [];
}

function readBookmark(text: string): Bookmark[] {
  const [moment, label] = splitAtColon(text);
  const time = timeIn(moment);
  return time === undefined ? [] : [{ time, label }];
}

const CODECS: { readonly [Key in keyof Place]: Codec<Place[Key]> } = {
  view: RANGE,
  selection: RANGE,
  highlight: RANGE,
  cursor: { write: (time) => [String(time)], read: ([text]) => timeIn(text) },
  tab: TEXT,
  search: TEXT,
  subjects: {
    write: (all) => all.map((one) => `${typeof one === "number" ? "thread" : "group"}:${one}`),
    read: (texts) => texts.flatMap(readSubject),
  },
  hidden: TEXTS,
  pinned: TEXTS,
  toggled: TEXTS,
  bookmarks: {
    write: (marks) => marks.map((mark) => `${mark.time}:${mark.label}`),
    read: (texts) => texts.flatMap(readBookmark),
  },
  dropped: { write: (times) => times.map(String), read: (texts) => texts.map(Number) },
  bandStyle: {
    write: (style) => [style],
    read: ([text]) => BAND_STYLES.find((style) => style === text),
  },
  theme: {
    write: (theme) => [String(theme)],
    read: ([text]) => (text === "light" || text === "dark" ? text : undefined),
  },
};

const KEYS: readonly (keyof Place)[] = Object.keys(CODECS) as (keyof Place)[];

function written<Key extends keyof Place>(key: Key, place: Place): string[][] {
  const texts = place[key] === FIRST_PLACE[key] ? [] : CODECS[key].write(place[key]);
  return texts.map((text) => [key, text]);
}

function addressOf(place: Place): string {
  return new URLSearchParams(KEYS.flatMap((key) => written(key, place))).toString();
}

function readAddress(): void {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const entries = KEYS.map((key) => [
    key,
    CODECS[key].read(parameters.getAll(key)) ?? FIRST_PLACE[key],
  ]);
  update({ ...Object.fromEntries(entries), eventRow: null, picked: null });
  recorded = addressOf(state);
}

let recorded: string = "";
let timer: number | undefined;

/** Make the present view a step that Back returns to. */
export function recordPlace(): void {
  const address = addressOf(state);
  if (address !== recorded) {
    recorded = address;
    history.pushState(null, "", `#${address}`);
  }
}

export function keepPlaceInAddress(): void {
  readAddress();
  addEventListener("popstate", readAddress);
  subscribe(() => {
    clearTimeout(timer);
    timer = setTimeout(recordPlace, SETTLING_MS);
  });
}
