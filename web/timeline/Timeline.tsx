import type { TargetedPointerEvent, VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { lengthOf } from "../data/sheets.ts";
import { formatDuration } from "../format.ts";
import { Swatch } from "../Icon.tsx";
import { state, subscribe, update, useMembers } from "../state/store.ts";
import { type Description, describe, type Line } from "./describe.ts";
import { detailNote, missingDetail } from "./draw.ts";
import type { Frame } from "./frame.ts";
import { layOut } from "./layout.ts";
import { onMinimapDown } from "./minimap.ts";
import { Names } from "./Names.tsx";
import { onDoubleClick, onPointerDown, onWheel } from "./pointer.ts";
import { subjectId } from "./rows.ts";
import { stage } from "./stage.ts";

const TIP_GAP = 14;

interface Pointer {
  readonly offsetX: number;
  readonly offsetY: number;
  readonly clientX: number;
  readonly clientY: number;
}

function TipLine({ line }: { line: Line }): VNode {
  return (
    <div class="line">
      {line.colour && <Swatch colour={line.colour} />}
      <span>{line.name}</span>
      <b>{line.value}</b>
    </div>
  );
}

function Tip({ at, description }: { at: Pointer; description: Description }): VNode {
  const across =
    at.clientX < innerWidth * 0.7
      ? { left: `${at.clientX + TIP_GAP}px` }
      : { right: `${innerWidth - at.clientX + TIP_GAP}px` };
  return (
    <div class="tip" role="tooltip" style={{ ...across, top: `${at.clientY + TIP_GAP}px` }}>
      <TipLine line={description.title} />
      {description.lines.map((line, i) => (
        <TipLine key={i} line={line} />
      ))}
      {description.hint && <small>{description.hint}</small>}
    </div>
  );
}

/** What changes with each frame, kept apart so that the rows' names are not rendered again. */
function Readouts({ pointer }: { pointer: { current: Pointer | null } }): VNode | null {
  const [frame, setFrame] = useState<Frame | null>(null);
  useEffect(() => {
    stage.onDrawn = setFrame;
    stage.redraw();
  }, []);
  if (!frame) {
    return null;
  }
  const description =
    pointer.current && describe(frame, pointer.current.offsetX, pointer.current.offsetY);
  const missing = missingDetail(frame);
  return (
    <>
      <output class="extent" title="How much time is in view">
        {formatDuration(lengthOf(frame.view))} in view
      </output>
      {missing > 0 && <output class="left-out">{detailNote(missing)}</output>}
      {description && pointer.current && <Tip at={pointer.current} description={description} />}
    </>
  );
}

/** Opening one of these panels brings its rows on to the screen. */
const ROWS_OF_TABS: Readonly<Record<string, string>> = {
  heap: "bands",
  spans: "spans-0",
  sparks: "sparks_used-0",
};

function reveal(id: string | undefined, block: ScrollLogicalPosition): void {
  document.querySelector(`[data-row="${CSS.escape(id ?? "")}"]`)?.scrollIntoView({ block });
}

export function Timeline(): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const minimap = useRef<HTMLCanvasElement>(null);
  const pointer = useRef<Pointer | null>(null);
  useMembers(
    "status",
    "subjects",
    "labels",
    "hidden",
    "pinned",
    "toggled",
    "tab",
    "timelineHeight",
  );
  const layout = layOut(state);
  const newest = state.subjects.at(-1);

  useLayoutEffect(() => {
    stage.layout = layout;
    stage.redraw();
  });
  useEffect(() => reveal(ROWS_OF_TABS[state.tab], "center"), [state.tab, state.status?.phase]);
  useEffect(() => reveal(newest === undefined ? newest : subjectId(newest), "nearest"), [newest]);
  useEffect(() => {
    if (scroller.current && canvas.current && minimap.current) {
      stage.elements = {
        scroller: scroller.current,
        canvas: canvas.current,
        minimap: minimap.current,
      };
      new ResizeObserver(() => update({ timelineHeight: scroller.current?.clientHeight })).observe(
        scroller.current,
      );
    }
    return subscribe(() => stage.redraw());
  }, []);

  const hover = (event: TargetedPointerEvent<HTMLCanvasElement> | null): void => {
    const { offsetX = 0, offsetY = 0, clientX = 0, clientY = 0 } = event ?? {};
    pointer.current = event?.buttons === 0 ? { offsetX, offsetY, clientX, clientY } : null;
    stage.pointerX = event && offsetX;
    stage.redraw();
  };
  return (
    <section class="timeline" aria-label="Timeline">
      <div class="minimap">
        <Readouts pointer={pointer} />
        <canvas
          ref={minimap}
          title="The whole run. Drag to move the view"
          onPointerDown={onMinimapDown}
        />
      </div>
      <div class="scroller" ref={scroller} onScroll={() => stage.redraw()}>
        <Names layout={layout} />
        <canvas
          ref={canvas}
          class="tracks"
          tabIndex={0}
          aria-label="The tracks. Press ? for the keys"
          onPointerDown={(event) =>
            stage.frame && scroller.current && onPointerDown(event, stage.frame, scroller.current)
          }
          onDblClick={(event) => stage.frame && onDoubleClick(event, stage.frame)}
          onWheel={(event) => stage.frame && onWheel(event, stage.frame)}
          onPointerMove={hover}
          onPointerLeave={() => hover(null)}
          onContextMenu={(event) => event.preventDefault()}
        />
      </div>
    </section>
  );
}
