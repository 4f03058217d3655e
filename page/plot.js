/** The population at the generations that have been seen. A click goes to that generation. */

/** @import { Player } from "./player.js" */
/** @import { Session } from "./session.js" */
/** @import { Viewport } from "./viewport.js" */
import { byId, contextOf, field, onClick, part, pause } from "./dom.js";
import { bitsOf, brief, clamp, greater, lesser, log10 } from "./numbers.js";
import { isShown } from "./panel.js";
import { newGesture } from "./session.js";
import { wayOf } from "./viewport.js";

/** The pixels around the curve. */
const EDGE = 22;
/** The milliseconds between two fetches while the pattern runs. */
const PERIOD = 200;
const FILLED_POINTS = 300n;

export class Plot {
  /** @type {string[][]} Generations and populations, in order. */
  #points = [];
  /** @type {number | undefined} The point under the pointer, or at the keyboard's cursor. */
  #chosen;
  #isStale = false;
  #isFetching = false;
  #canvas = byId("plot-canvas", HTMLCanvasElement);
  #session;
  #viewport;

  /**
   * @param {Session} session
   * @param {Viewport} viewport
   * @param {Player} player
   */
  constructor(session, viewport, player) {
    this.#session = session;
    this.#viewport = viewport;
    session.listeners.push(({ present }) => present && this.#refresh());
    part("panel").addEventListener("change", () => this.#refresh());
    const go = () => this.#chosen !== undefined && player.command(`goto ${this.#points[this.#chosen][0]}`);
    this.#canvas.addEventListener("pointermove", (event) => this.#choose(this.#nearest(event.offsetX)));
    this.#canvas.addEventListener("pointerleave", () => this.#choose(undefined));
    this.#canvas.addEventListener("click", (event) => {
      this.#choose(this.#nearest(event.offsetX));
      go();
    });
    this.#canvas.addEventListener("keydown", (event) => {
      const last = this.#points.length - 1;
      const by =
        (wayOf(event.key)?.[0] ?? { Home: -Infinity, End: Infinity }[event.key] ?? 0) * (event.shiftKey ? 10 : 1);
      if (by) this.#choose(clamp((this.#chosen ?? last) + by, 0, last));
      else if (event.key === "Enter") go();
      else return;
      event.preventDefault();
    });
    onClick("plot-fill", () => {
      player.pause();
      this.#fillIn();
    });
  }

  /** Visits generations all along the plot, and comes back. */
  #fillIn() {
    if (this.#points.length < 2) return;
    const [first, last] = [0, -1].map((end) => BigInt(this.#points.at(end)?.[0] ?? 0));
    const by = (last - first + FILLED_POINTS - 1n) / FILLED_POINTS;
    const doublings = last.toString(2).length - first.toString(2).length;
    const series = field("plot-log").checked ? `${doublings + 1} times 2` : `${(last - first) / by + 1n} by ${by}`;
    this.#session.run(`goto ${first}; series ${series}; goto ${this.#viewport.facts?.generation}`, {
      gesture: newGesture(),
      aside: true,
    });
  }

  async #refresh() {
    this.#isStale = true;
    if (this.#isFetching) return;
    for (this.#isFetching = true; this.#isStale && isShown("plot"); await pause(PERIOD)) {
      this.#isStale = false;
      this.#points = (await this.#session.ask("populations", {})) ?? [];
      this.#choose(this.#chosen !== undefined && this.#chosen < this.#points.length ? this.#chosen : undefined);
    }
    this.#isFetching = false;
  }

  /** The pixel of each point, and the ends of both axes. */
  #layout() {
    const [across, up] = [0, 1].map((axis) =>
      axisOf(
        this.#points.map((point) => point[axis]),
        field("plot-log").checked,
      ),
    );
    const [width, height] = [this.#canvas.clientWidth - 2 * 6, this.#canvas.clientHeight - 2 * EDGE];
    return {
      across,
      up,
      pixels: across.shares.map((share, index) => [6 + share * width, EDGE + (1 - up.shares[index]) * height]),
    };
  }

  /** @param {number} left */
  #nearest(left) {
    const distances = this.#layout().pixels.map(([x]) => Math.abs(x - left));
    return distances.length ? distances.indexOf(Math.min(...distances)) : undefined;
  }

  /** @param {number | undefined} index */
  #choose(index) {
    this.#chosen = index;
    const [generation, population] = this.#points[index ?? -1] ?? [];
    const hint =
      this.#points.length > 1 ? "A click goes to that generation." : "Run the pattern, and its population shows here.";
    part("plot-point").textContent = generation
      ? `generation ${brief(generation)} · population ${brief(population)}`
      : hint;
    this.#draw();
  }

  #draw() {
    const [canvas, { across, up, pixels }] = [this.#canvas, this.#layout()];
    const [context, style, width, height] = [
      contextOf(canvas),
      getComputedStyle(canvas),
      canvas.clientWidth,
      canvas.clientHeight,
    ];
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(context, {
      font: `11px ${style.fontFamily}`,
      fillStyle: style.color,
      strokeStyle: style.caretColor,
      lineWidth: 1.5,
    });
    context.fillText(`${brief(up.least, 9)} to ${brief(up.most, 9)} cells`, 6, 14);
    context.fillText(brief(across.least, 9), 6, height - 6);
    context.textAlign = "right";
    context.fillText(`generation ${brief(across.most, 9)}`, width - 6, height - 6);
    for (const [x, y] of pixels) context.lineTo(x, y);
    context.stroke();
    const present = this.#points.findIndex(([generation]) => generation === this.#viewport.facts?.generation);
    if (this.#chosen !== undefined) context.fillRect(pixels[this.#chosen][0], EDGE, 1, height - 2 * EDGE);
    if (present < 0) return;
    context.beginPath();
    context.arc(pixels[present][0], pixels[present][1], 3.5, 0, 2 * Math.PI);
    context.fillStyle = style.caretColor;
    context.fill();
  }
}

/**
 * The least and the most of some numbers, and how far along from one to the other each lies.
 * @param {string[]} texts
 * @param {boolean} isLogarithmic
 */
function axisOf(texts, isLogarithmic) {
  const numbers = texts.map(BigInt);
  const least = numbers.reduce(lesser, numbers[0] ?? 0n);
  const most = numbers.reduce(greater, least);
  const dropped = BigInt(Math.max(0, bitsOf(most - least) - 52));
  const measure = (/** @type {bigint} */ number) =>
    isLogarithmic ? log10(String(number)) - log10(String(least)) : Number((number - least) >> dropped);
  return { least, most, shares: numbers.map((number) => (measure(most) ? measure(number) / measure(most) : 0.5)) };
}
