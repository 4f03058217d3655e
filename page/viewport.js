/** A canvas that shows a pattern, and that drags, wheels and pinches. The page and a notebook's viewer share it. */

/** @import { Box } from "./camera.js" */
/** @import { Facts, View } from "./frame.js" */
import { boxOf, Camera } from "./camera.js";
import { contextOf } from "./dom.js";
import { Frame, viewOf } from "./frame.js";
import { clamp } from "./numbers.js";
import { coloursOf, Painter } from "./painter.js";

/** While the view moves, frames have so many pixels to spare, so that no edge is blank. */
const MARGIN = 96;
/** A press that moves less than so many pixels is a click. */
const CLICK = 4;
/** An arrow key pans by so many pixels. */
const NUDGE = 60;

/** @typedef {{ left: number, top: number }} Pixel */
/** @typedef {(to: Pixel) => void} Drag What a press goes on to do, in place of panning. */

export class Viewport {
  camera = new Camera();
  /** @type {Facts | undefined} */
  facts;
  /** @type {Frame | undefined} */
  frame;
  hasGridLines = true;
  /** Whether it moves to keep the whole pattern in sight. */
  follows = false;
  isDark = () => matchMedia("(prefers-color-scheme: dark)").matches;
  /** @type {((painter: Painter) => void)[]} What is drawn over the cells. */
  overlays = [];
  /** @type {(at: Pixel, event: PointerEvent) => Drag | undefined} */
  onPress = () => undefined;
  /** @type {(at: Pixel) => void} */
  onClick = () => {};
  /** @type {(at: Pixel | undefined) => void} */
  onHover = () => {};

  #fetchFrame;
  /** @type {Promise<void> | undefined} */
  #fetching;
  #isStale = false;
  #isDrawDue = false;
  /** @type {Map<number, Pixel>} */
  #pointers = new Map();
  /** @type {Drag | undefined} */
  #drag;
  #travelled = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(view: View) => Promise<Uint8Array | undefined>} fetchFrame
   */
  constructor(canvas, fetchFrame) {
    this.canvas = canvas;
    this.#fetchFrame = fetchFrame;
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#release(event));
    canvas.addEventListener("pointercancel", (event) => this.#release(event));
    canvas.addEventListener("pointerleave", () => this.onHover(undefined));
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw());
    new ResizeObserver(() => this.#resize()).observe(canvas);
  }

  /**
   * The pattern has changed.
   * @param {Facts | undefined} facts
   */
  show(facts, shouldFit = false) {
    this.facts = facts;
    this.camera.tiling = facts?.tiling ?? "squares";
    this.#measure();
    const extent = this.extent();
    if (shouldFit) this.camera.fit(extent ?? { x: -24n, y: -16n, width: 48n, height: 32n });
    else if (this.follows && extent && !this.camera.shows(extent)) this.camera.fit(extent);
    return this.refresh();
  }

  /** A small bounded grid whole, and otherwise the cells. */
  extent() {
    const { grid, bounds } = this.facts ?? {};
    const numbers = grid && Number(grid.width) <= 512 && Number(grid.height) <= 512 ? grid : bounds;
    return numbers ? boxOf(numbers) : undefined;
  }

  /** @param {Box | undefined} box */
  fit(box = this.extent()) {
    if (box) this.camera.fit(box);
    this.moved();
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.follows = false;
    this.camera.pan(right, down);
    this.moved();
  }

  /**
   * @param {number} doublings
   * @param {Pixel} [at]
   */
  zoomBy(doublings, at) {
    this.follows = false;
    this.camera.zoomBy(doublings, at?.left, at?.top);
    this.moved();
  }

  /**
   * Pans by an arrow key, and says whether it was one.
   * @param {string} key
   */
  nudge(key) {
    const way = wayOf(key);
    if (way) this.pan(-NUDGE * way[0], -NUDGE * way[1]);
    return way !== undefined;
  }

  /** The camera has moved. The last frame follows it at once, until the next one comes. */
  moved() {
    this.draw();
    this.refresh();
  }

  /** Fetches a frame. One is on its way at a time, so a slow link never falls behind. */
  refresh() {
    this.#isStale = true;
    this.#fetching ??= this.#fetchWhileStale().finally(() => {
      this.#fetching = undefined;
    });
    return this.#fetching;
  }

  async #fetchWhileStale() {
    while (this.#isStale) {
      this.#isStale = false;
      const bytes = this.facts && (await this.#fetchFrame(viewOf(this.camera, this.#pointers.size ? MARGIN : 0)));
      if (bytes || !this.facts) this.frame = bytes && new Frame(bytes);
      this.draw();
    }
  }

  draw() {
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    requestAnimationFrame(() => {
      this.#isDrawDue = false;
      this.#paint();
    });
  }

  #paint() {
    const { canvas, camera, frame } = this;
    const context = contextOf(canvas);
    context.setTransform(canvas.width / camera.width, 0, 0, canvas.height / camera.height, 0, 0);
    if (!frame) return context.clearRect(0, 0, camera.width, camera.height);
    const painter = new Painter(context, camera, coloursOf(frame.facts, this.isDark()));
    painter.background(frame.facts);
    painter.frame(frame);
    if (this.hasGridLines) painter.gridLines();
    for (const overlay of this.overlays) overlay(painter);
    canvas.dataset.generation = frame.facts.generation;
  }

  #measure() {
    this.camera.width = Math.max(1, this.canvas.clientWidth);
    this.camera.height = Math.max(1, this.canvas.clientHeight);
  }

  #resize() {
    const wasHidden = this.camera.width === 1;
    this.#measure();
    this.canvas.width = Math.round(this.camera.width * devicePixelRatio);
    this.canvas.height = Math.round(this.camera.height * devicePixelRatio);
    this.#paint();
    this.show(this.facts, wasHidden && this.facts !== undefined);
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const at = { left: event.offsetX, top: event.offsetY };
    this.canvas.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, at);
    const isPlain = this.#pointers.size === 1 && event.button === 0;
    this.#drag = isPlain ? this.onPress(at, event) : undefined;
    this.#travelled = isPlain ? 0 : CLICK;
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [at, before] = [{ left: event.offsetX, top: event.offsetY }, this.#pointers.get(event.pointerId)];
    if (before) this.#pointers.set(event.pointerId, at);
    if (this.#drag) this.#drag(at);
    else if (before) {
      const [right, down] = [at.left - before.left, at.top - before.top];
      const other = [...this.#pointers.values()].find((pointer) => pointer !== at);
      this.#travelled += Math.hypot(right, down);
      if (!other) this.pan(right, down);
      else {
        const apart = (/** @type {Pixel} */ one) => Math.max(1, Math.hypot(one.left - other.left, one.top - other.top));
        this.camera.pan(right / 2, down / 2);
        this.zoomBy(Math.log2(apart(at) / apart(before)), {
          left: (at.left + other.left) / 2,
          top: (at.top + other.top) / 2,
        });
      }
    }
    this.onHover(at);
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const at = this.#pointers.get(event.pointerId);
    this.#pointers.delete(event.pointerId);
    if (at && !this.#drag && this.#travelled < CLICK && event.type === "pointerup") this.onClick(at);
    this.#drag = undefined;
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
    // A pinch on a touchpad comes as small turns with Ctrl. Far out, there are hundreds of doublings to cross.
    const pace = (event.ctrlKey ? 1 / 50 : 1 / 120) * (1 + Math.floor(this.camera.zoom / 32));
    const at = { left: event.offsetX, top: event.offsetY };
    this.zoomBy(-clamp(pixels, -480, 480) * pace, at);
    this.onHover(at);
  }
}

/**
 * The way that an arrow key points.
 * @param {string} key
 * @returns {number[] | undefined}
 */
export function wayOf(key) {
  return { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[key];
}
