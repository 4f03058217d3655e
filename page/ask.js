/** Questions: what an object is, the answers in the side panel, and the search of soups. */

/** @import { Fields } from "./answers.js" */
/** @import { Box, Cell } from "./camera.js" */
/** @import { Player } from "./player.js" */
/** @import { Answer, Session } from "./session.js" */
/** @import { Sketches } from "./sketches.js" */
/** @import { Viewport } from "./viewport.js" */
import { AnswerTables, sourceOf } from "./answers.js";
import { boxOf, boxText } from "./camera.js";
import { button, byId, field, make, onClick, onSubmit, part } from "./dom.js";
import { brief } from "./numbers.js";
import { showPane } from "./panel.js";
import { expression, quoted } from "./session.js";

/** A click reaches objects this many pixels away. */
const REACH = 3;

export class Ask {
  /** @type {Box[]} */
  highlights = [];
  #session;
  #viewport;
  #player;
  #sketches;
  /** Whether the page has heard from the program before. What it hears first is no news. */
  #hasHeard = false;
  #loads = 0;
  /** Whether the pointer is down in the panel, where a new table would swallow the click. */
  #isPressed = false;

  /**
   * @param {Session} session
   * @param {Viewport} viewport
   * @param {Player} player
   * @param {Sketches} sketches
   */
  constructor(session, viewport, player, sketches) {
    this.#session = session;
    this.#viewport = viewport;
    this.#player = player;
    this.#sketches = sketches;
    session.listeners.push(({ present, notes, answer, busy }) => {
      if (notes && notes.loads !== this.#loads)
        part("ask-answer").querySelector("h2 small")?.replaceChildren(" of an earlier pattern");
      this.#loads = notes?.loads ?? this.#loads;
      if (present) this.dismiss();
      if (answer && !(busy && this.#isPressed)) this.#show(answer);
      this.#hasHeard = true;
    });
    part("panel").addEventListener("pointerdown", () => {
      this.#isPressed = true;
    });
    addEventListener("pointerup", () => {
      this.#isPressed = false;
    });
    for (const question of ["identify", "growth", "census", "objects", "collide", "synthesis", "gaps"])
      onClick(`ask-${question}`, () => player.command(question));
    onClick("ask-circuit", () => player.command("circuit herschel"));
    onSubmit("search-form", () => {
      const seed = field("seed").value ? ` seed ${quoted(field("seed").value)}` : "";
      player.command(
        `search ${expression(field("soup-count").value)} ${byId("symmetry", HTMLSelectElement).value}${seed}`,
      );
    });
    onClick("show-soups", () => this.#listSymmetries());
  }

  dismiss() {
    this.highlights = [];
    part("label").hidden = true;
    this.#viewport.draw();
  }

  /**
   * Names the object at a cell.
   * @param {Cell} cell
   */
  async about({ x, y }) {
    const { camera, frame } = this.#viewport;
    const reach = BigInt(Math.floor(REACH / camera.size)) << BigInt(camera.zoom);
    const near = { x: x - reach, y: y - reach, width: 2n * reach + 1n, height: 2n * reach + 1n };
    this.dismiss();
    if (!frame?.hasCellsNear({ x, y }, Math.max(2, REACH / camera.size))) return;
    this.#player.pause();
    /** @type {Fields[]} */
    const objects = (await this.#session.run(`objects ${boxText(near)}`, { aside: true })).answer?.fields.objects ?? [];
    const area = (/** @type {Fields} */ { width, height }) => Number(width) * Number(height);
    const [object] = objects.sort((one, other) => area(one) - area(other));
    if (!object) return;
    const source = sourceOf(object);
    const kind = object.speed
      ? `${object.speed}, going ${object.direction}`
      : object.period === "1"
        ? "still life"
        : "oscillator";
    const words = object.apgcode
      ? [make("b", {}, object.name ?? object.apgcode), make("span", {}, `period ${brief(object.period)} · ${kind}`)]
      : [make("b", {}, "Not an object"), make("span", {}, "These cells do not return on their own.")];
    if (object.name) words.push(make("small", {}, object.apgcode));
    part("label").replaceChildren(...(source ? [this.#sketches.of(source, 56)] : []), make("div", {}, ...words));
    part("label").hidden = false;
    this.#highlight([object]);
  }

  /** @param {Answer} answer */
  #show(answer) {
    const { command, generation, fields } = answer;
    const pane = command === "search" ? "soups" : "ask";
    const tables = new AnswerTables(this.#sketches, (row, key) => this.#actionOf(answer, row, key));
    const title = make(
      "h2",
      {},
      command,
      make("small", {}, pane === "ask" ? ` at generation ${brief(generation)}` : ""),
    );
    const { soups, seed, symmetry, rule, objects, longest, undecided } = fields;
    const shown = pane === "ask" ? fields : { soups, seed, symmetry, rule, objects, longest, undecided };
    part(`${pane}-answer`).replaceChildren(title, ...tables.of(shown));
    if (fields.counted_at && fields.counted_at !== generation) {
      title.after(
        button(`Go to generation ${brief(fields.counted_at)}`, () => this.#player.command(`goto ${fields.counted_at}`)),
      );
    }
    if (this.#hasHeard && Object.values(fields).some(Array.isArray) && part("panel").hidden) showPane(pane);
  }

  /**
   * @param {Answer} answer
   * @param {Fields} row
   * @param {string} key
   */
  #actionOf({ command, generation, fields }, row, key) {
    const soup = row.samples?.[0] ?? row.seed ?? (key === "undecided" ? row.undecided : undefined);
    const source = sourceOf(row);
    const loads = (/** @type {string} */ label, /** @type {string} */ text) => ({
      label,
      act: () => this.#player.command(text),
    });
    if (command === "search" && soup) {
      return loads(
        `Load ${soup}`,
        fields.symmetry ? `hashsoup ${fields.symmetry} ${quoted(soup)}` : `load ${quoted(soup)}`,
      );
    }
    if (row.rle) return loads("Load it", `pattern ${row.rle}`);
    if (row.min_rule) return loads("Take its least rule", `rule ${row.min_rule}`);
    if (row.generation) return loads("Go to that generation", `goto ${row.generation}`);
    if (row.width) return { label: "Show it", act: () => this.#highlightAt(generation, async () => [row]) };
    if (!source) return undefined;
    const copies = async () =>
      (await this.#session.run(`find ${source}`, { aside: true })).answer?.fields.matches ?? [];
    return {
      label: "Highlight these",
      act: () => this.#highlightAt(key === "objects" ? fields.counted_at : undefined, copies),
    };
  }

  /**
   * Highlights boxes, at the generation that they were found in.
   * @param {string | undefined} generation
   * @param {() => Promise<Fields[]>} find
   */
  async #highlightAt(generation, find) {
    this.#player.pause();
    const isElsewhen = generation !== undefined && generation !== this.#viewport.facts?.generation;
    if (isElsewhen && !(await this.#player.command(`goto ${generation}`)).done) return;
    this.#highlight(await find());
    const { camera } = this.#viewport;
    if (this.highlights.length === 0 || this.highlights.some((box) => camera.shows(box))) return;
    camera.centreOn(this.highlights[0]);
    this.#viewport.moved();
  }

  /** @param {any[]} boxes */
  #highlight(boxes) {
    this.highlights = boxes.map(boxOf);
    this.#viewport.draw();
  }

  /** The prompt's own completion knows them. */
  async #listSymmetries() {
    const select = byId("symmetry", HTMLSelectElement);
    if (select.length > 1) return;
    /** @type {string[][]} */
    const words = (await this.#session.ask("complete", "hashsoup "))?.words ?? [];
    select.replaceChildren(...words.map(([name]) => new Option(name, name, false, name === "C1")));
  }
}
