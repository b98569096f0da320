// Searching messages, labels and types of event.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { source } from "../data/source.ts";
import { formatMoment } from "../format.ts";
import { IconButton } from "../Icon.tsx";
import { cursorRow, jump, listedEvents, putCursor } from "../state/navigation.ts";
import { showFailure, state, update, useMember } from "../state/store.ts";

/** The program takes 200 bytes, and a character can have four. */
const LONGEST_SEARCH = 50;

let searching: AbortController | undefined;
let lastMatchTime: number | undefined;
let tell: (outcome: string) => void = () => {};

/** A growing log renumbers its events, so there the last match is known only by its time. */
async function startRow(isBackward: boolean): Promise<number> {
  if (isBackward || state.cursor === null) {
    return cursorRow();
  }
  const isAtMatch = state.cursor === lastMatchTime;
  return state.eventRow === null
    ? source.locate(state.cursor + Number(isAtMatch))
    : state.eventRow + 1;
}

async function search(isBackward: boolean): Promise<void> {
  searching?.abort();
  searching = new AbortController();
  const { signal } = searching;
  const text = state.search.toWellFormed();
  tell("Searching…");
  const start = await startRow(isBackward);
  const near = await source.search(text, start, isBackward, signal);
  const restart = isBackward ? listedEvents() : 0;
  const found =
    near ?? (start === restart ? null : await source.search(text, restart, isBackward, signal));
  tell(found ? `${near ? "At" : "Wrapped to"} ${formatMoment(found.time)}` : "No match");
  lastMatchTime = found?.time;
  if (found) {
    jump(() => {
      update({ tab: "events" });
      putCursor(found.time, found.row);
    });
  }
}

export function findNext(isBackward: boolean): void {
  if (state.search !== "") {
    search(isBackward).catch(showFailure);
  }
}

export function Search(): VNode {
  const text = useMember("search");
  const [outcome, setOutcome] = useState("");
  tell = setOutcome;
  return (
    <search>
      <input
        id="search"
        type="search"
        placeholder="Search messages, labels and event types (/)"
        aria-label="Search"
        maxLength={LONGEST_SEARCH}
        value={text}
        onInput={(event) => {
          update({ search: event.currentTarget.value });
          setOutcome("");
        }}
        onKeyDown={(event) => event.key === "Enter" && findNext(event.shiftKey)}
      />
      <output>{outcome}</output>
      <IconButton icon="up" label="Previous match (Shift+N)" onClick={() => findNext(true)} />
      <IconButton icon="down" label="Next match (N)" onClick={() => findNext(false)} />
    </search>
  );
}
