// The rows' names beside the canvas, with what can be done to each.
import type { VNode } from "preact";
import { Icon, IconButton } from "../Icon.tsx";
import { state, toggle, update } from "../state/store.ts";
import {
  AXIS_HEIGHT,
  HEADING_HEIGHT,
  type Heading,
  type Layout,
  LOWEST_WITH_TEXT,
  type Slot,
} from "./layout.ts";
import type { Row } from "./rows.ts";

const THIN_ROWS_PER_NAME = 4;

function hide(row: Row): void {
  if (row.subject === undefined) {
    toggle("hidden", row.id);
  } else {
    update({ subjects: state.subjects.filter((subject) => subject !== row.subject) });
  }
}

function Name({ slot, index }: { slot: Slot; index: number }): VNode {
  const { row } = slot;
  const isThin = slot.height < LOWEST_WITH_TEXT;
  const classes = ["name", isThin && "thin", isThin && index % THIN_ROWS_PER_NAME !== 0 && "quiet"];
  return (
    <div
      class={classes.filter(Boolean).join(" ")}
      style={{ height: `${slot.height}px` }}
      data-row={row.id}
    >
      <span title={`${row.title}: ${row.help}`}>{row.title}</span>
      <IconButton
        icon="pin"
        label={`Pin ${row.title}`}
        isPressed={slot.isPinned}
        onClick={() => toggle("pinned", row.id)}
      />
      <IconButton icon="close" label={`Hide ${row.title}`} onClick={() => hide(row)} />
    </div>
  );
}

function Section({ heading, slots }: { heading: Heading; slots: readonly Slot[] }): VNode {
  return (
    <>
      <button
        type="button"
        class="heading"
        style={{ height: `${HEADING_HEIGHT}px` }}
        aria-expanded={!heading.isFolded}
        title={heading.isFolded ? "Unfold" : "Fold"}
        onClick={() => toggle("toggled", heading.name)}
      >
        <Icon name={heading.isFolded ? "right" : "down"} />
        {heading.name}
        {heading.isFolded && ` (${heading.rowCount})`}
      </button>
      {slots.map((slot, i) => (
        <Name key={slot.row.id} slot={slot} index={i} />
      ))}
    </>
  );
}

export function Names({ layout }: { layout: Layout }): VNode {
  const moving = layout.slots.filter((slot) => !slot.isPinned);
  return (
    <div class="names">
      <div class="fixed">
        <div class="corner" style={{ height: `${AXIS_HEIGHT}px` }}>
          <button
            type="button"
            class="tool"
            title="Choose the tracks"
            onClick={() => update({ dialog: "tracks" })}
          >
            Tracks
          </button>
          <button
            type="button"
            class="tool"
            title="What the colours mean (L)"
            onClick={() => update({ dialog: "legend" })}
          >
            Legend
          </button>
        </div>
        {layout.slots
          .filter((slot) => slot.isPinned)
          .map((slot) => (
            <Name key={slot.row.id} slot={slot} index={0} />
          ))}
      </div>
      {layout.headings.map((heading) => (
        <Section
          key={heading.name}
          heading={heading}
          slots={moving.filter(({ row }) => row.section === heading.name)}
        />
      ))}
    </div>
  );
}
