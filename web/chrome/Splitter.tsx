// The line between the timeline and the panels, which moves.
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { track } from "../timeline/pointer.ts";

/** The panels' height, as a percentage of the window's. */
const [LEAST, USUAL, MOST, STEP] = [4, 35, 85, 5];

export function Splitter(): VNode {
  const [share, setShare] = useState(USUAL);
  const move = (wanted: number): void => setShare(Math.max(LEAST, Math.min(wanted, MOST)));
  useEffect(() => document.body.style.setProperty("--panel-height", `${share}vh`), [share]);
  const onKey = (event: KeyboardEvent): void => {
    const step = { ArrowUp: STEP, ArrowDown: -STEP }[event.key];
    if (step) {
      event.stopPropagation();
      move(share + step);
    }
  };
  return (
    <hr
      class="splitter"
      tabIndex={0}
      title="Drag to resize"
      aria-label="The panels' height"
      aria-valuenow={Math.round(share)}
      onKeyDown={onKey}
      onPointerDown={(down) =>
        track(down, (event) => move(100 * (1 - event.clientY / innerHeight)))
      }
    />
  );
}
