// The keys, the legend, and the choice of tracks.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { source } from "../data/source.ts";
import { IconButton, Swatch } from "../Icon.tsx";
import * as palette from "../palette.ts";
import { addSubject } from "../state/navigation.ts";
import { state, toggle, update, useMember, useMembers } from "../state/store.ts";
import { SECTIONS } from "../timeline/layout.ts";
import { allRows, type Row } from "../timeline/rows.ts";
import { BINDINGS } from "./keys.ts";

const KEY_NAMES: Readonly<Record<string, string>> = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
  N: "Shift N",
};

const GESTURES: readonly { readonly keys: readonly string[]; readonly help: string }[] = [
  { keys: ["Wheel"], help: "Zoom. Over the names it scrolls, and with Shift it pans" },
  { keys: ["Drag"], help: "Select a range, for which the panels are worked out" },
  { keys: ["Shift drag"], help: "Pan. So does a drag on the axis, or with another button" },
  { keys: ["Click"], help: "Put the cursor, and pick a bar" },
  { keys: ["w", "s"], help: "Zoom in or out, about the pointer" },
  { keys: ["a", "d"], help: "Pan" },
];

function Keys(): VNode {
  const nameOf = (key: string): string =>
    KEY_NAMES[key] ?? (key.length > 1 ? key : key.toUpperCase());
  return (
    <dl class="keys">
      {[...GESTURES, ...BINDINGS].map(({ keys, help }) => (
        <div key={help}>
          <dt>
            {(keys.length > 3 ? [`${keys[0]} to ${keys.at(-1)}`] : keys.slice(0, 2)).map((key) => (
              <kbd key={key}>{nameOf(key)}</kbd>
            ))}
          </dt>
          <dd>{help}</dd>
        </div>
      ))}
    </dl>
  );
}

const LEGEND: Readonly<Record<string, readonly palette.Ink[]>> = {
  "Activity and caps": [
    ...Object.values(palette.CAP_INKS),
    { title: "Idle", colour: "transparent" },
  ],
  Collections: Object.values({
    ...palette.PAUSE_INKS,
    ...palette.LONGEST_INKS,
    ...palette.PHASE_INKS,
  }),
  Memory: Object.values({ ...palette.HEAP_INKS, ...palette.ALLOCATION_INKS }),
  Threads: Object.values(palette.THREAD_INKS),
  "Instant events": palette.INSTANT_INKS,
  Sparks: Object.values({
    ...palette.SPARKS_MADE_INKS,
    ...palette.SPARKS_USED_INKS,
    ...palette.POOL_INKS,
  }),
};

function Legend(): VNode {
  return (
    <>
      <div class="lists">
        {Object.entries(LEGEND).map(([title, inks]) => (
          <section key={title}>
            <h3>{title}</h3>
            {inks.map((ink) => (
              <div key={ink.title}>
                <Swatch colour={ink.colour} /> {ink.title}
              </div>
            ))}
          </section>
        ))}
      </div>
      <small>
        In each column, a colour's height is its share of that time, and anything at all gets a
        pixel. Closer up, each run of a thread is a bar, in a green or blue that goes by its label.
      </small>
    </>
  );
}

function SectionChoice({ name, rows }: { name: string; rows: readonly Row[] }): VNode {
  const ids = rows.map((row) => row.id);
  const shown = ids.filter((id) => !state.hidden.includes(id)).length;
  const others = state.hidden.filter((id) => !ids.includes(id));
  return (
    <section>
      <h3>
        <label>
          <input
            type="checkbox"
            checked={shown > 0}
            indeterminate={shown > 0 && shown < ids.length}
            onChange={() => update({ hidden: shown > 0 ? [...others, ...ids] : others })}
          />
          {name}
        </label>
      </h3>
      {rows.map((row) => (
        <label key={row.id} title={row.help}>
          <input
            type="checkbox"
            checked={!state.hidden.includes(row.id)}
            onChange={() => toggle("hidden", row.id)}
          />
          {row.title}
        </label>
      ))}
    </section>
  );
}

function addTyped(input: HTMLInputElement): void {
  const text = input.value.trim();
  if (text !== "") {
    addSubject(/^\d{1,9}$/.test(text) ? Number(text) : text.replace(/0x[\da-f]*|\d+/gi, "#"));
    input.value = "";
  }
}

function Tracks(): VNode {
  useMembers("hidden", "status", "subjects", "labels");
  const rows = allRows(state);
  return (
    <>
      {!source.isReport && (
        <input
          placeholder="Add a row: type a thread's number or a label, and Enter"
          aria-label="Add a thread or a group"
          onKeyDown={(event) => event.key === "Enter" && addTyped(event.currentTarget)}
        />
      )}
      <div class="lists">
        {SECTIONS.map((name) => {
          const members = rows.filter((row) => row.section === name);
          return members.length > 0 && <SectionChoice key={name} name={name} rows={members} />;
        })}
      </div>
    </>
  );
}

function Dialog({ title, children }: { title: string; children: ComponentChildren }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} closedby="any" onClose={() => update({ dialog: null })}>
      <header>
        <h2>{title}</h2>
        <IconButton icon="close" label="Close" onClick={() => dialog.current?.close()} />
      </header>
      {children}
    </dialog>
  );
}

const DIALOGS = {
  keys: { title: "Keys", Content: Keys },
  legend: { title: "Legend", Content: Legend },
  tracks: { title: "Tracks", Content: Tracks },
};

export function Dialogs(): VNode | null {
  const name = useMember("dialog");
  if (!name) {
    return null;
  }
  const { title, Content } = DIALOGS[name];
  return (
    <Dialog key={name} title={title}>
      <Content />
    </Dialog>
  );
}
