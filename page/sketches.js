/** Small pictures of patterns. Each is fetched when it first comes into sight. */

/** @import { Session } from "./session.js" */
import { Camera } from "./camera.js";
import { contextOf, make } from "./dom.js";
import { Frame } from "./frame.js";
import { coloursOf, Painter } from "./painter.js";

const MOST_KEPT = 2000;

export class Sketches {
  #session;
  /** @type {Map<string, Frame | undefined>} */
  #frames = new Map();
  /** @type {Set<HTMLCanvasElement>} */
  #inSight = new Set();
  #isFetching = false;
  #dark = matchMedia("(prefers-color-scheme: dark)");
  #observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (target instanceof HTMLCanvasElement) this.#inSight[isIntersecting ? "add" : "delete"](target);
      if (!target.isConnected) this.#observer.unobserve(target);
    }
    this.#fetchAll();
  });

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#dark.addEventListener("change", () => this.#fetchAll());
  }

  /**
   * A canvas that will show a source, if that can be read.
   * @param {string} source
   * @param {number} side In pixels.
   */
  of(source, side) {
    const pixels = String(Math.round(side * devicePixelRatio));
    const canvas = make("canvas", { class: "sketch", width: pixels, height: pixels, "aria-hidden": "true" });
    Object.assign(canvas.style, { width: `${side}px`, height: `${side}px` });
    canvas.dataset.source = source;
    if (this.#frames.has(keyOf(canvas))) this.#draw(canvas);
    this.#observer.observe(canvas);
    return canvas;
  }

  /** Files may have changed. */
  forget() {
    this.#frames.clear();
  }

  /** One at a time, so that they never hold up a command for long. */
  async #fetchAll() {
    if (this.#isFetching) return;
    this.#isFetching = true;
    for (const canvas of this.#inSight) {
      if (!this.#frames.has(keyOf(canvas))) {
        const request = { source: canvas.dataset.source, side: canvas.width };
        const bytes = await this.#session.bytes("sketch", request, { mayFail: true });
        if (this.#frames.size > MOST_KEPT) this.forget();
        this.#frames.set(keyOf(canvas), bytes && new Frame(bytes));
      }
      this.#draw(canvas);
    }
    this.#isFetching = false;
  }

  /** @param {HTMLCanvasElement} canvas */
  #draw(canvas) {
    const frame = this.#frames.get(keyOf(canvas));
    if (!frame?.width) return;
    const camera = Object.assign(new Camera(), { width: canvas.width, height: canvas.height });
    const room = canvas.width / Math.max(frame.width, frame.height);
    camera.level =
      frame.zoom > 0 ? -frame.zoom : Math.log2(Math.max(1, Math.floor(Math.min(0.85 * room, canvas.width / 7))));
    const [width, height] = [frame.width, frame.height].map((dots) => BigInt(dots) << BigInt(frame.zoom));
    camera.centreOn({ ...frame.corner, width, height });
    const painter = new Painter(contextOf(canvas), camera, coloursOf(frame.facts, this.#dark.matches));
    painter.background({ ...frame.facts, grid: null });
    painter.frame(frame);
    canvas.dataset.drawn = "";
  }
}

/** @param {HTMLCanvasElement} canvas */
function keyOf(canvas) {
  return `${canvas.width} ${canvas.dataset.source}`;
}
