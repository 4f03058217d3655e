/** The tools: what a press on the canvas does, by pointer or at the keyboard's cursor. */

/** @import { Box, Cell } from "./camera.js" */
/** @import { Facts } from "./frame.js" */
/** @import { Session } from "./session.js" */
/** @import { Viewport } from "./viewport.js" */
import { boxText } from "./camera.js";
import { button, field, onClick, onSubmit, part } from "./dom.js";
import { brief } from "./numbers.js";
import { css } from "./painter.js";
import { newGesture, quoted } from "./session.js";
import { toast } from "./status.js";

const TOOLS = ["move", "draw", "erase", "select"];

export class Editor {
  tool = "move";
  /** The state that the pen draws. */
  state = 1;
  /** @type {Box | undefined} */
  selection;
  /** @type {Cell | undefined} The cell under the pointer, or at the keyboard's cursor. */
  cursor;
  /** @type {(Cell & { state: number })[]} Cells that are drawn, but not yet in a frame. */
  wet = [];
  /** @type {Cell | undefined} Where a selection by the keyboard began. */
  #anchor;
  #session;
  #viewport;
  #pause;

  /**
   * @param {Session} session
   * @param {Viewport} viewport
   * @param {() => void} pause Ends a run.
   */
  constructor(session, viewport, pause) {
    this.#session = session;
    this.#viewport = viewport;
    this.#pause = pause;
    session.listeners.push(({ present }) => present?.facts && this.#showPalette(present.facts));
    for (const tool of TOOLS) onClick(`tool-${tool}`, () => this.choose(tool));
    onClick("clear", () => this.onSelection("clear"));
    onClick("crop", () => this.onSelection("crop"));
    onClick("fill", () =>
      this.onSelection("fill", ` ${field("percent").valueAsNumber || 0} ${Math.floor(Math.random() * 1e6)}`),
    );
    onClick("fit-selection", () => viewport.fit(this.selection));
    onClick("deselect", () => this.select(undefined));
    onClick("new", () => this.edit("new").then(() => this.choose("draw")));
    onSubmit("rule-form", async () => {
      if (!(await this.edit(`rule ${quoted(field("rule").value.trim())}`)).done) return;
      field("rule").value = field("rule").defaultValue;
      viewport.canvas.focus();
    });
  }

  /** @param {string} tool */
  choose(tool) {
    this.tool = tool;
    for (const each of TOOLS) part(`tool-${each}`).ariaPressed = String(each === tool);
    part("stage").dataset.tool = tool;
    this.#viewport.draw();
  }

  /**
   * @param {string} text
   * @param {string} [gesture]
   */
  edit(text, gesture) {
    this.#pause();
    return this.#session.run(text, { gesture });
  }

  /**
   * Runs a command that takes the selection, if there is one.
   * @param {string} command
   */
  onSelection(command, more = "") {
    if (this.selection) this.edit(`${command} ${boxText(this.selection)}${more}`);
  }

  /** @param {Box | undefined} box */
  select(box) {
    this.selection = box;
    part("selection-bar").hidden = !box;
    part("selection-size").textContent = box ? `${brief(box.width, 7)} × ${brief(box.height, 7)}` : "";
    this.#viewport.draw();
  }

  /**
   * Starts to use the tool at a cell, unless it only moves the view.
   * @param {Cell} cell
   * @param {boolean} selects Whether to select, whatever the tool.
   * @returns {((cell: Cell) => void) | undefined} What goes on to another cell.
   */
  begin(cell, selects) {
    if (selects || this.tool === "select") {
      this.select(undefined);
      let hasMoved = false;
      return (other) => {
        hasMoved ||= other.x !== cell.x || other.y !== cell.y;
        if (hasMoved) this.select(between(cell, other));
      };
    }
    if (this.tool === "move") return undefined;
    if (this.#viewport.camera.zoom > 0) {
      toast("note", "Zoom in to draw: a pixel is more than one cell here.");
      return undefined;
    }
    const isSetAlready =
      (this.wet.findLast((wet) => isSame(wet, cell))?.state ?? this.#viewport.frame?.stateAt(cell)) === this.state;
    return this.#stroke(cell, this.tool === "erase" || isSetAlready ? 0 : this.state);
  }

  /**
   * Moves the keyboard's cursor. It may be `extending` a selection from where it was.
   * @param {number[]} way
   * @param {boolean} extending
   */
  moveCursor([right, down], extending) {
    const { camera } = this.#viewport;
    const from = this.cursorOrMiddle();
    const cells = camera.size < 4 ? 8n << BigInt(camera.zoom) : 1n;
    this.cursor = { x: from.x + BigInt(right) * cells, y: from.y + BigInt(down) * cells };
    this.#anchor = extending ? (this.#anchor ?? from) : undefined;
    if (this.#anchor) this.select(between(this.#anchor, this.cursor));
    const box = { ...this.cursor, width: 1n, height: 1n };
    if (!camera.shows(box)) camera.centreOn(box);
    this.#viewport.moved();
  }

  cursorOrMiddle() {
    const { camera } = this.#viewport;
    const isInSight = this.cursor && camera.shows({ ...this.cursor, width: 0n, height: 0n });
    return (isInSight && this.cursor) || camera.cellAt(camera.width / 2, camera.height / 2);
  }

  /**
   * The cells show at once. They are sent as they come, a batch at a time.
   * @param {Cell} first
   * @param {number} state
   */
  #stroke(first, state) {
    const gesture = newGesture();
    /** @type {(Cell & { state: number })[]} */
    const unsent = [];
    let [last, isSending] = [first, false];
    const send = async () => {
      for (isSending = true; unsent.length > 0; isSending = unsent.length > 0) {
        const batch = unsent.splice(0);
        const commands = batch.map(({ x, y }) =>
          state ? `set ${x} ${y}${state > 1 ? ` ${state}` : ""}` : `unset ${x} ${y}`,
        );
        await this.edit(commands.join("; "), gesture);
        this.#viewport.refresh().then(() => {
          this.wet = this.wet.filter((cell) => !batch.includes(cell));
          this.#viewport.draw();
        });
      }
    };
    const add = (/** @type {Cell[]} */ cells) => {
      const wet = cells.map((cell) => ({ ...cell, state }));
      unsent.push(...wet);
      this.wet.push(...wet);
      this.#viewport.draw();
      if (!isSending) send();
    };
    add([first]);
    return (/** @type {Cell} */ cell) => {
      if (this.#viewport.camera.zoom === 0) add(lineFrom(last, cell));
      last = cell;
    };
  }

  /** @param {Facts} facts */
  #showPalette({ rule, colours, names }) {
    const palette = part("palette");
    if (palette.dataset.rule === rule + colours) return;
    palette.dataset.rule = rule + colours;
    palette.hidden = colours.length <= 2;
    this.state = 1;
    const swatches = colours.slice(1).map((colour, index) => {
      const label = `State ${index + 1}${names[index + 1] ? `: ${names[index + 1]}` : ""}`;
      const swatch = button("", () => this.pick(index + 1), {
        "aria-label": label,
        title: label,
        "aria-pressed": String(!index),
      });
      swatch.style.background = css(colour);
      return swatch;
    });
    palette.replaceChildren(...swatches);
  }

  /**
   * Takes up the pen in a state, if the rule has it.
   * @param {number} state
   */
  pick(state) {
    const swatches = [...part("palette").children];
    if (state < 1 || state > swatches.length) return;
    this.state = state;
    for (const [index, swatch] of swatches.entries()) swatch.ariaPressed = String(index + 1 === state);
    this.choose("draw");
  }
}

/**
 * @param {Cell} one
 * @param {Cell} other
 */
function isSame(one, other) {
  return one.x === other.x && one.y === other.y;
}

/**
 * The box with these two cells in its corners.
 * @param {Cell} one
 * @param {Cell} other
 * @returns {Box}
 */
function between(one, other) {
  const [x, right] = one.x < other.x ? [one.x, other.x] : [other.x, one.x];
  const [y, bottom] = one.y < other.y ? [one.y, other.y] : [other.y, one.y];
  return { x, y, width: right - x + 1n, height: bottom - y + 1n };
}

/**
 * The cells of a straight line, without its first. If the view has jumped, there is only its last.
 * @param {Cell} from
 * @param {Cell} to
 */
function lineFrom(from, to) {
  const [across, down] = [Number(to.x - from.x), Number(to.y - from.y)];
  const length = Math.max(Math.abs(across), Math.abs(down));
  if (length > 4096) return [to];
  const along = (/** @type {number} */ whole, /** @type {number} */ index) =>
    BigInt(Math.round((whole * (index + 1)) / length));
  return Array.from({ length }, (_, index) => ({ x: from.x + along(across, index), y: from.y + along(down, index) }));
}
