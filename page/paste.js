/** A paste that floats under the pointer, to be turned, flipped and advanced before it lands. */

/** @import { Box, Cell } from "./camera.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Session } from "./session.js" */
/** @import { Viewport } from "./viewport.js" */
import { boxOf } from "./camera.js";
import { byId, onClick, part } from "./dom.js";
import { Frame } from "./frame.js";

/** Each transform, as what it makes of the point (1, 2). */
const TRANSFORMS = {
  identity: [1, 2],
  rcw: [-2, 1],
  rot180: [-1, -2],
  rccw: [2, -1],
  flip_x: [-1, 2],
  flip_y: [1, -2],
  swap_xy: [2, 1],
  swap_xy_flip: [-2, -1],
};
const SKETCH_SIDE = 2048;

export class FloatingPaste {
  /** @type {Frame | undefined} Its picture, while it floats. */
  frame;
  #source = { typed: "", plain: "" };
  #turned = TRANSFORMS.identity;
  #phase = 0;
  /** @type {Promise<unknown>} */
  #sketched = Promise.resolve();
  #session;
  #viewport;
  #editor;

  /**
   * @param {Session} session
   * @param {Viewport} viewport
   * @param {Editor} editor
   */
  constructor(session, viewport, editor) {
    this.#session = session;
    this.#viewport = viewport;
    this.#editor = editor;
    onClick("paste-rcw", () => this.#turn(([x, y]) => [-y, x]));
    onClick("paste-rccw", () => this.#turn(([x, y]) => [y, -x]));
    onClick("paste-flip-x", () => this.#turn(([x, y]) => [-x, y]));
    onClick("paste-flip-y", () => this.#turn(([x, y]) => [x, -y]));
    onClick("paste-advance", () => this.#advance(1));
    onClick("paste-back", () => this.#advance(-1));
    onClick("paste-land", () => this.land(editor.cursorOrMiddle()));
    onClick("paste-cancel", () => this.cancel());
  }

  /**
   * @param {string} plain A source.
   * @param {string} typed The same, as a command takes it.
   * @param {() => void} open Opens it as a pattern of its own instead.
   */
  float(plain, typed, open) {
    [this.#source, this.#turned, this.#phase] = [{ plain, typed }, TRANSFORMS.identity, 0];
    part("paste-open").onclick = () => {
      this.cancel();
      open();
    };
    this.#editor.select(undefined);
    this.#viewport.canvas.focus();
    this.#sketch(true);
  }

  cancel() {
    this.#show(undefined);
  }

  /**
   * Its box, with the middle on a cell.
   * @param {Cell} middle
   * @returns {Box}
   */
  boxAt({ x, y }) {
    const bounds = this.frame?.facts.bounds;
    const { width, height } = bounds ? boxOf(bounds) : { width: 1n, height: 1n };
    return { x: x - width / 2n, y: y - height / 2n, width, height };
  }

  /** @param {Cell} middle */
  async land(middle) {
    await this.#sketched;
    if (!this.frame) return;
    const { x, y } = this.boxAt(middle);
    const mode = byId("paste-mode", HTMLSelectElement).value;
    const options = [this.#transform(), mode, `phase ${this.#phase}`].filter(
      (word) => !["identity", "or", "phase 0"].includes(word),
    );
    this.cancel();
    await this.#editor.edit(["paste", this.#source.typed, x, y, ...options].join(" "));
  }

  #transform() {
    return Object.entries(TRANSFORMS).find(([, point]) => String(point) === String(this.#turned))?.[0] ?? "identity";
  }

  /** @param {(point: number[]) => number[]} turn */
  #turn(turn) {
    this.#turned = turn(this.#turned);
    this.#sketch();
  }

  /** @param {number} generations */
  #advance(generations) {
    this.#phase = Math.max(0, this.#phase + generations);
    this.#sketch();
  }

  #sketch(isNew = false) {
    const request = { source: this.#source.plain, side: SKETCH_SIDE, transform: this.#transform(), phase: this.#phase };
    this.#sketched = this.#sketched.then(async () => {
      const bytes = await this.#session.bytes("sketch", request);
      if (isNew || this.frame) this.#show(bytes && new Frame(bytes));
    });
  }

  /** @param {Frame | undefined} frame */
  #show(frame) {
    this.frame = frame;
    if (!frame && part("paste-bar").contains(document.activeElement)) this.#viewport.canvas.focus();
    part("paste-bar").hidden = !frame;
    part("paste-phase").textContent = `+${this.#phase}`;
    this.#viewport.draw();
  }
}
