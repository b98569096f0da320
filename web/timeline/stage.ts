// The timeline's canvases, and when they are drawn. Moving the view draws them without Preact.
import { currentTheme, type Theme } from "../palette.ts";
import { view } from "../state/navigation.ts";
import { drawTimeline } from "./draw.ts";
import { contextOf, type Frame } from "./frame.ts";
import { type Layout, slotsOnScreen } from "./layout.ts";
import { drawMinimap } from "./minimap.ts";
import { Stock } from "./stock.ts";

/** Rows this far above and below the screen are fetched too, so that scrolling shows them at once. */
const SPARE_HEIGHT = 150;

interface Elements {
  readonly scroller: HTMLElement;
  readonly canvas: HTMLCanvasElement;
  readonly minimap: HTMLCanvasElement;
}

class Stage {
  readonly #stock: Stock = new Stock(() => this.redraw());
  #isDue: boolean = false;
  #theme: Theme | null = null;
  elements: Elements | null = null;
  layout: Layout | null = null;
  onDrawn: (frame: Frame) => void = () => {};

  /** The last one that was drawn. */
  frame: Frame | null = null;

  /** Null unless the pointer is on the canvas. */
  pointerX: number | null = null;

  redraw(): void {
    if (!this.#isDue) {
      this.#isDue = true;
      requestAnimationFrame(() => this.#draw());
    }
  }

  changeTheme(): void {
    this.#theme = null;
    this.redraw();
  }

  #draw(): void {
    this.#isDue = false;
    if (!this.elements || !this.layout) {
      return;
    }
    const { scroller, canvas, minimap } = this.elements;
    const [scroll, height] = [scroller.scrollTop, scroller.clientHeight];
    this.#theme ??= currentTheme();
    const frame: Frame = {
      view: view(),
      width: Math.max(1, canvas.clientWidth),
      height: Math.max(1, height),
      fixedHeight: this.layout.fixedHeight,
      slots: slotsOnScreen(this.layout, scroll, height),
      headings: this.layout.headings.map((heading) => ({ ...heading, top: heading.top - scroll })),
      stock: this.#stock,
      theme: this.#theme,
    };
    const near = slotsOnScreen(this.layout, scroll - SPARE_HEIGHT, height + 2 * SPARE_HEIGHT);
    this.#stock.want(
      near.map((slot) => slot.row),
      frame.view,
      frame.width,
    );
    canvas.style.height = `${frame.height}px`;
    minimap.style.width = `${frame.width}px`;
    drawTimeline(contextOf(canvas, frame.width, frame.height), frame);
    drawMinimap(minimap, frame);
    canvas.ariaBusy = String(this.#stock.isBusy);
    this.frame = frame;
    this.onDrawn(frame);
  }
}

export const stage: Stage = new Stage();
