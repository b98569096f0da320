// The time profile's call tree, with the outermost calls on top.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Fields, rowsOf } from "../data/tables.ts";
import type { Table } from "../data/types.ts";
import { formatValue } from "../format.ts";
import { nameColour } from "../palette.ts";
import { Card } from "./TableView.tsx";

const LEVEL_HEIGHT = 19;
const NARROWEST_SHARE = 0.001;

interface Box {
  readonly node: Fields;
  readonly depth: number;
  /** In ticks. */
  readonly start: number;
  readonly width: number;
}

/** Each node comes before its children, which lie side by side from its left edge. */
function boxesOf(tree: Table): Box[] {
  const nextStart: number[] = [0];
  return rowsOf(tree).map((node) => {
    const [depth, width] = [Number(node.depth), Number(node.total_ticks)];
    const start = nextStart[depth] ?? 0;
    nextStart[depth] = start + width;
    nextStart[depth + 1] = start;
    return { node, depth, start, width };
  });
}

function tipOf(node: Fields): string {
  const time = (part: string): string =>
    `${formatValue(node[`${part}_share`], "share")} (${formatValue(node[`${part}_ticks`], "count")} samples)`;
  const lines = [[node.module, node.label].filter(Boolean).join("."), node.location];
  return [...lines, `Total ${time("total")}`, `Self ${time("self")}`].filter(Boolean).join("\n");
}

export function Flame({ tree }: { tree: Table }): VNode {
  const [chosen, setChosen] = useState<{ tree: Table; box: Box } | null>(null);
  const [filter, setFilter] = useState("");
  const boxes = boxesOf(tree);
  const all = { start: 0, width: Math.max(1, ...boxes.map((box) => box.start + box.width)) };
  const focus = chosen?.tree === tree ? chosen.box : all;
  const shown = boxes.flatMap((box) => {
    const left = Math.max(0, (box.start - focus.start) / focus.width);
    const width = Math.min(1, (box.start + box.width - focus.start) / focus.width) - left;
    return width >= NARROWEST_SHARE ? [{ box, left, width }] : [];
  });
  const levels = 1 + Math.max(0, ...shown.map(({ box }) => box.depth));
  const tools = (
    <>
      {focus !== all && (
        <button type="button" class="link" onClick={() => setChosen(null)}>
          Show all
        </button>
      )}
      <input
        type="search"
        placeholder="Highlight"
        aria-label="Highlight in the flame graph"
        onInput={(event) => setFilter(event.currentTarget.value.toLowerCase())}
      />
    </>
  );
  return (
    <Card title="Flame graph" tools={tools} isWide>
      <div class="flame" style={{ height: `${levels * LEVEL_HEIGHT}px` }}>
        {shown.map(({ box, left, width }) => (
          <button
            type="button"
            key={`${box.depth}/${box.start}`}
            title={tipOf(box.node)}
            onClick={() => setChosen({ tree, box })}
            style={{
              left: `${100 * left}%`,
              width: `${100 * width}%`,
              top: `${box.depth * LEVEL_HEIGHT}px`,
              background: nameColour(String(box.node.label)),
              opacity: `${box.node.module}.${box.node.label}`.toLowerCase().includes(filter)
                ? 1
                : 0.25,
            }}
          >
            {box.node.label}
          </button>
        ))}
      </div>
      {tree.omitted > 0 && (
        <small>{formatValue(tree.omitted, "count")} smaller calls are left out.</small>
      )}
    </Card>
  );
}
