// The keyboard. One table gives both what the keys do and their help.
import { lengthOf } from "../data/sheets.ts";
import { TABS } from "../panels/tabs.tsx";
import { addBookmark, stepBookmarks } from "../state/bookmarks.ts";
import { stepEvents } from "../state/events.ts";
import {
  addSubject,
  centreOn,
  focus,
  jump,
  panBy,
  putCursor,
  select,
  span,
  view,
  zoomBy,
  zoomTo,
} from "../state/navigation.ts";
import { showFailure, state, update } from "../state/store.ts";
import { timeAt } from "../timeline/frame.ts";
import { savePicture } from "../timeline/picture.ts";
import { stage } from "../timeline/stage.ts";
import { findNext } from "./Search.tsx";

const SCROLL_STEP = 60;

/** While one of W, A, S and D is held. */
const DOUBLINGS_PER_SECOND = 4;
const SCREENS_PER_SECOND = 1.2;
const FIRST_STEP_SECONDS = 0.05;

interface Binding {
  readonly keys: readonly string[];
  readonly help: string;
  /** It gets the position of the key among its keys. */
  readonly act: (which: number) => void;
}

export function showAll(): void {
  jump(() => update({ view: null }));
}

export function saveView(): void {
  if (stage.frame) {
    savePicture(stage.frame);
  }
}

function zoomPoint(): number {
  const { frame, pointerX } = stage;
  return frame && pointerX !== null
    ? timeAt({ view: view(), width: frame.width }, pointerX)
    : focus();
}

const GLIDES: Readonly<Record<string, (seconds: number) => void>> = {
  KeyW: (seconds) => zoomBy(2 ** (DOUBLINGS_PER_SECOND * seconds), zoomPoint()),
  KeyS: (seconds) => zoomBy(2 ** (-DOUBLINGS_PER_SECOND * seconds), zoomPoint()),
  KeyA: (seconds) => panBy(-SCREENS_PER_SECOND * seconds * lengthOf(view())),
  KeyD: (seconds) => panBy(SCREENS_PER_SECOND * seconds * lengthOf(view())),
};

function cancel(): void {
  if (state.picked || state.highlight) {
    update({ picked: null, highlight: null });
  } else {
    select(null);
  }
}

function fit(): void {
  const range = state.selection ?? state.picked?.bar;
  if (range) {
    zoomTo(range);
  }
}

function selectFromCursor(which: number): void {
  const { from, to } = state.selection ?? span();
  const time = focus();
  select(
    which === 0
      ? { from: time, to: Math.max(to, time + 1) }
      : { from: Math.min(from, time), to: time },
  );
}

function addPickedThread(): void {
  const thread = state.picked?.bar.waker ?? state.picked?.bar.thread;
  if (thread !== undefined) {
    addSubject(thread);
  }
}

const sign = (which: number): number => (which === 0 ? -1 : 1);

export const BINDINGS: readonly Binding[] = [
  {
    keys: ["-", "+", "="],
    help: "Zoom out or in by two, about the cursor",
    act: (which) => zoomBy(2 ** sign(which)),
  },
  {
    keys: ["ArrowLeft", "ArrowRight"],
    help: "Pan half a screen",
    act: (which) => panBy((sign(which) * lengthOf(view())) / 2),
  },
  {
    keys: ["ArrowUp", "ArrowDown"],
    help: "Scroll the tracks",
    act: (which) => stage.elements?.scroller.scrollBy(0, sign(which) * SCROLL_STEP),
  },
  {
    keys: ["Home", "End"],
    help: "Go to the start or the end",
    act: (which) => jump(() => putCursor(which === 0 ? span().from : span().to)),
  },
  { keys: ["0"], help: "Show the whole run", act: showAll },
  { keys: ["f"], help: "Fit the selection, or the picked bar", act: fit },
  { keys: ["c"], help: "Centre on the cursor", act: () => centreOn(state.cursor ?? focus()) },
  {
    keys: [",", "."],
    help: "Move the cursor by one event",
    act: (which) => stepEvents(sign(which)).catch(showFailure),
  },
  { keys: ["v"], help: "Select what is in view", act: () => select(view()) },
  { keys: ["i", "o"], help: "Select from the cursor, or up to it", act: selectFromCursor },
  { keys: ["Escape"], help: "Drop the highlight, and then the selection", act: cancel },
  {
    keys: ["t"],
    help: "Add a row for the picked bar's thread, or its waker",
    act: addPickedThread,
  },
  { keys: ["m"], help: "Bookmark the cursor, or the selection's ends", act: addBookmark },
  {
    keys: ["[", "]"],
    help: "Go to the bookmark before or after",
    act: (which) => stepBookmarks(which === 0),
  },
  { keys: ["/"], help: "Search", act: () => document.getElementById("search")?.focus() },
  {
    keys: ["n", "N"],
    help: "Go to the next or the previous match",
    act: (which) => findNext(which === 1),
  },
  {
    keys: [..."123456789"],
    help: "Show that panel",
    act: (which) => update({ tab: TABS[which]?.id }),
  },
  { keys: ["e"], help: "Show the events", act: () => update({ tab: "events" }) },
  { keys: ["p"], help: "Save the view as PNG", act: saveView },
  { keys: ["l"], help: "Show the legend", act: () => update({ dialog: "legend" }) },
  { keys: ["?"], help: "Show these keys", act: () => update({ dialog: "keys" }) },
];

const held: Set<string> = new Set();

function glide(code: string, lastMs: number): void {
  requestAnimationFrame((nowMs) => {
    if (held.has(code)) {
      GLIDES[code]?.(Math.max(0, Math.min((nowMs - lastMs) / 1000, FIRST_STEP_SECONDS)));
      glide(code, nowMs);
    }
  });
}

function onKeyDown(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  if (target.matches("input") && event.key === "Escape" && !state.dialog) {
    event.preventDefault();
    stage.elements?.canvas.focus();
  }
  // In a panel, these scroll it.
  const scrolls =
    target.closest("[role=tabpanel]") && /^(Arrow(Up|Down)|Home|End)$/.test(event.key);
  if (
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    state.dialog ||
    scrolls ||
    target.matches("input")
  ) {
    return;
  }
  const binding = BINDINGS.find(({ keys }) => keys.includes(event.key));
  if (binding) {
    event.preventDefault();
    binding.act(binding.keys.indexOf(event.key));
  } else if (event.code in GLIDES && !held.has(event.code)) {
    held.add(event.code);
    GLIDES[event.code]?.(FIRST_STEP_SECONDS);
    glide(event.code, performance.now());
  }
}

export function listenToKeys(): void {
  addEventListener("keydown", onKeyDown);
  addEventListener("keyup", (event) => held.delete(event.code));
  addEventListener("blur", () => held.clear());
}
