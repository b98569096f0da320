// The colours of the data. They build on Okabe and Ito's, which colour-blind readers tell apart.

export interface Ink {
  readonly title: string;
  readonly colour: string;
}

/** By the names of lanes, in the order in which they are stacked. */
export type Inks = Readonly<Record<string, Ink>>;

const GREEN = "#12a583";
const ORANGE = "#ec8a14";
/** It is see-through, so that it is pale on light paper and dim on dark. */
const FAINT_ORANGE = `${ORANGE}5c`;
const BLUE = "#2178c4";
const SKY = "#6cbcec";
const RED = "#d5491a";
const PINK = "#cf79ac";
const PURPLE = "#7f62cf";
const YELLOW = "#d9c93a";
const BROWN = "#8d6440";
const GREY = "#8b949e";
const SILVER = "#bcc3cb";

export const CAP_INKS = {
  running: { title: "Running Haskell", colour: GREEN },
  collecting: { title: "Collecting", colour: ORANGE },
  waiting: { title: "Waiting for GC", colour: FAINT_ORANGE },
} satisfies Inks;

export const THREAD_INKS: Inks = {
  running: { title: "Running", colour: GREEN },
  runnable: { title: "Runnable, or stopped for GC", colour: SKY },
  foreign: { title: "In a foreign call", colour: YELLOW },
  mvar: { title: "Blocked on an MVar", colour: PINK },
  stm: { title: "Blocked in STM retry", colour: PURPLE },
  black_hole: { title: "Blocked on a black hole", colour: RED },
  delay: { title: "In threadDelay", colour: GREY },
  io: { title: "Blocked on I/O", colour: BLUE },
  throw_to: { title: "Blocked in throwTo", colour: BROWN },
  other: { title: "Blocked, or not recorded", colour: SILVER },
};

export const PAUSE_INKS: Inks = { paused: { title: "World stopped", colour: ORANGE } };
export const LONGEST_INKS: Inks = { longest: { title: "Longest pause", colour: RED } };
export const PHASE_INKS: Inks = {
  mark: { title: "Marking", colour: PURPLE },
  sweep: { title: "Sweeping", colour: SKY },
};
export const HEAP_INKS: Inks = {
  size: { title: "Heap size", colour: SKY },
  blocks: { title: "In blocks", colour: "#469bd9" },
  live: { title: "Live data", colour: "#175a9c" },
};
export const ALLOCATION_INKS: Inks = { bytes: { title: "Allocation", colour: PURPLE } };
export const SPAN_INKS: Inks = { span: { title: "In a span", colour: BLUE } };
export const SPARKS_MADE_INKS: Inks = {
  created: { title: "Created", colour: GREEN },
  dud: { title: "Dud", colour: GREY },
  overflowed: { title: "Overflowed", colour: RED },
};
export const SPARKS_USED_INKS: Inks = {
  converted: { title: "Converted", colour: GREEN },
  fizzled: { title: "Fizzled", colour: GREY },
  gcd: { title: "Collected", colour: ORANGE },
};
export const POOL_INKS: Inks = {
  largest: { title: "Largest pool", colour: SKY },
  mean: { title: "Mean pool", colour: BLUE },
};

/** By their bits. Where several share a column, the first is drawn. */
export const INSTANT_INKS: readonly Ink[] = [
  { title: "Marker", colour: PINK },
  { title: "Message", colour: PURPLE },
  { title: "Shutdown", colour: BROWN },
  { title: "GC request", colour: RED },
  { title: "Migration", colour: BLUE },
  { title: "New thread", colour: SKY },
  { title: "Wake-up", colour: GREY },
  { title: "Spark", colour: YELLOW },
  { title: "Census or counter", colour: GREEN },
];

export const BOOKMARK_COLOUR: string = PINK;
export const REST_COLOUR: string = SILVER;

/** Neighbours differ in lightness as well as in hue. */
const SERIES: readonly string[] = [
  ...[BLUE, ORANGE, GREEN, PINK, SKY, RED],
  ...[YELLOW, PURPLE, "#8fd3b6", BROWN, "#f2b8cf", "#23496e"],
];

/** All are cool, so that a running thread is never taken for a collection. */
const OF_THREADS: readonly string[] = [
  GREEN,
  "#2b8fc7",
  "#4c9f45",
  "#0f8b96",
  "#5f7fd6",
  "#37b3b0",
];
const OF_NAMES: readonly string[] = [
  BLUE,
  PURPLE,
  "#0f8b96",
  "#b0558c",
  "#5b7a99",
  "#a8672c",
  "#4c8f45",
];

export function seriesColour(index: number): string {
  return SERIES[index % SERIES.length] ?? BLUE;
}

/** Names that differ only in their numbers get the same colour. */
function pick(colours: readonly string[], name: string): string {
  let hash = 7;
  for (const character of name.replace(/\d+/g, "")) {
    hash = (hash * 37 + character.charCodeAt(0)) >>> 0;
  }
  return colours[hash % colours.length] ?? BLUE;
}

export function threadColour(label: string | undefined): string {
  return label === undefined ? GREEN : pick(OF_THREADS, label);
}

export function nameColour(name: string): string {
  return pick(OF_NAMES, name);
}

export function channelsOf(colour: string): Uint8Array {
  return Uint8Array.fromHex(colour.slice(1).padEnd(8, "f"));
}

export function textColourOn(colour: string, theme: Theme): string {
  const [red = 0, green = 0, blue = 0, opacity = 0] = channelsOf(colour);
  if (opacity < 0xff) {
    return theme.text;
  }
  return 0.299 * red + 0.587 * green + 0.114 * blue > 145 ? "#14181d" : "#ffffff";
}

/** What a canvas needs of the style sheet's theme. */
export interface Theme {
  readonly paper: string;
  readonly stripe: string;
  readonly line: string;
  readonly text: string;
  readonly faint: string;
  readonly accent: string;
  readonly font: string;
}

export function currentTheme(): Theme {
  const style = getComputedStyle(document.documentElement);
  const colour = (name: string): string => style.getPropertyValue(`--${name}`);
  return {
    paper: colour("paper"),
    stripe: colour("stripe"),
    line: colour("line"),
    text: colour("text"),
    faint: colour("faint"),
    accent: colour("accent"),
    font: `11px ${style.fontFamily}`,
  };
}
