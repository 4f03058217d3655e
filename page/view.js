/** The controls of the view, and keeping it on the pattern as that changes. */

/** @import { Session, Status } from "./session.js" */
/** @import { Viewport } from "./viewport.js" */
import { boxOf } from "./camera.js";
import { byId, field, onClick, onSubmit, part } from "./dom.js";
import { brief, raised } from "./numbers.js";
import { expression } from "./session.js";

export class ViewControls {
  #session;
  #viewport;
  /** A pattern is fitted when it is loaded. This counts the loads that have been seen. */
  #loads = -1;
  /** It settles once the last change has been fetched. */
  shown = Promise.resolve();

  /**
   * @param {Session} session
   * @param {Viewport} viewport
   */
  constructor(session, viewport) {
    this.#session = session;
    this.#viewport = viewport;
    this.#restore();
    session.listeners.push((status) => this.#hear(status));
    viewport.overlays.push(() => this.#describe());
    addEventListener("pagehide", () => this.#remember());
    onClick("zoom-in", () => viewport.zoomBy(1));
    onClick("zoom-out", () => viewport.zoomBy(-1));
    onClick("fit", () => viewport.fit());
    onClick("fit-core", () => this.#fitCore());
    onClick("follow", () => {
      viewport.follows = !viewport.follows;
      viewport.fit();
    });
    onClick("grid-lines", () => {
      viewport.hasGridLines = !viewport.hasGridLines;
      viewport.draw();
    });
    onClick("place", () => byId("place-dialog", HTMLDialogElement).showModal());
    onSubmit("place-form", () => this.#goToPlace());
  }

  /**
   * Sets the pixels across a cell.
   * @param {number} pixels
   */
  setScale(pixels) {
    this.#viewport.zoomBy(Math.log2(pixels) - this.#viewport.camera.level);
  }

  /** @param {Status} status */
  #hear({ present, notes }) {
    if (!present) return;
    const isNew = notes !== undefined && notes.loads !== this.#loads;
    this.#loads = notes?.loads ?? this.#loads;
    this.shown = this.#viewport.show(present.facts ?? undefined, isNew);
  }

  #describe() {
    const { camera, follows, hasGridLines } = this.#viewport;
    const cells = camera.zoom < 20 ? brief(1n << BigInt(camera.zoom)) : `2${raised(camera.zoom)}`;
    part("scale").textContent = camera.zoom > 0 ? `${cells}:1` : `1:${camera.size}`;
    part("follow").ariaPressed = String(follows);
    part("grid-lines").ariaPressed = String(hasGridLines);
  }

  async #fitCore() {
    const box = (await this.#session.run("core", { aside: true })).answer?.fields;
    this.#viewport.follows = false;
    if (box?.width) this.#viewport.fit(boxOf(/** @type {any} */ (box)));
  }

  /** The program works the numbers out, so they may be any expressions. */
  async #goToPlace() {
    const [x, y] = ["place-x", "place-y"].map((id) => expression(field(id).value || "0"));
    const numbers = (await this.#session.run(`echo {${x}} {${y}}`, { aside: true })).answer?.fields.text.split(" ");
    if (!numbers) return;
    byId("place-dialog", HTMLDialogElement).close();
    this.#viewport.camera.centreOn({ x: BigInt(numbers[0]), y: BigInt(numbers[1]), width: 1n, height: 1n });
    this.#viewport.zoomBy(Math.max(0, 3 - this.#viewport.camera.level));
    this.#viewport.canvas.focus();
  }

  /** A reload looks at the same place. */
  #remember() {
    const { x, y, level } = this.#viewport.camera;
    sessionStorage.setItem(location.pathname, JSON.stringify([String(x), String(y), level, this.#loads]));
  }

  #restore() {
    const kept = sessionStorage.getItem(location.pathname);
    if (!kept) return;
    const [x, y, level, loads] = JSON.parse(kept);
    Object.assign(this.#viewport.camera, { x: BigInt(x), y: BigInt(y), level });
    this.#loads = loads;
  }
}
