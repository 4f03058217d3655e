/** The page's link to the program, which holds all that matters: this sends commands, and hears what has changed. */

/** @import { Facts } from "./frame.js" */
import { pause } from "./dom.js";

/** @typedef {{ facts: Facts | null, error: string | null, canUndo: boolean, canRedo: boolean }} Present */
/** @typedef {{ name: string | null, author: string | null, comments: string[], loads: number }} Notes */
/** @typedef {{ command: string, generation: string, fields: Record<string, any> }} Answer */
/** @typedef {{ id: number, kind: string, text: string, times: number }} Entry */
/** @typedef {{ command: string, seconds: number, progress: string }} Busy */
/** @typedef {{ present: number, notes: number, answer: number, console: number }} Seen */
/**
 * Each part is there only if it has changed.
 * @typedef {{ seen: Seen, present?: Present, notes?: Notes, answer?: Answer, console: Entry[], busy: Busy | null }} Status
 */
/** @typedef {{ done: boolean, answer?: Answer, error?: string, warning?: string, status?: Status }} Outcome */

/** The milliseconds between two looks at what the terminal or another tab has done. */
const POLL = 120;

export class Session {
  /** @type {Seen} */
  #seen = { present: 0, notes: 0, answer: 0, console: 0 };
  /** @type {((status: Status) => void)[]} */
  listeners = [];
  /** @type {(kind: "error" | "warning", text: string) => void} */
  onTrouble = () => {};
  /** @type {(isGone: boolean) => void} */
  onGone = () => {};
  /** The commands of this tab that have not ended. */
  pending = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** Listens for as long as the page is open. */
  async listen() {
    for (;;) {
      /** @type {Status | undefined} */
      const status = await this.ask("status", this.#seen);
      if (status) this.#hear(status);
      await pause(status ? POLL : 20 * POLL);
    }
  }

  /**
   * Runs commands, after any that were sent before.
   * @param {string} text
   * @param {{ gesture?: string, aside?: boolean }} [options] All commands of one `gesture` are undone together.
   *   The answer of an `aside` is for the caller alone.
   */
  run(text, options = {}) {
    return this.#change(() => this.ask("run", { text, ...options, seen: this.#seen }));
  }

  /**
   * Loads a file that the browser has.
   * @param {string} name
   * @param {Blob | string} content
   */
  open(name, content) {
    return this.#change(() => this.ask("open", { name, seen: this.#seen }, content));
  }

  stop() {
    return this.ask("stop", {});
  }

  /**
   * A reply in JSON, if one comes.
   * @param {string} path
   * @param {unknown} request
   * @param {Blob | string} [content]
   * @returns {Promise<any>}
   */
  async ask(path, request, content) {
    const bytes = (await this.#post(path, request, content))?.bytes;
    return bytes && JSON.parse(new TextDecoder().decode(bytes));
  }

  /**
   * A reply of bytes. If there is an error instead, the user is told, unless it `mayFail`.
   * @param {string} path
   * @param {unknown} request
   * @param {{ content?: string, mayFail?: boolean }} [options]
   */
  async bytes(path, request, { content, mayFail } = {}) {
    const reply = await this.#post(path, request, content);
    if (!reply?.isJson) return reply?.bytes;
    if (!mayFail) this.onTrouble("error", JSON.parse(new TextDecoder().decode(reply.bytes)).error);
    return undefined;
  }

  /**
   * @param {() => Promise<Outcome | undefined>} send
   * @returns {Promise<Outcome>}
   */
  #change(send) {
    this.pending++;
    const ended = this.#queue.then(send).then((outcome = { done: false }) => {
      this.pending--;
      if (outcome.status) this.#hear(outcome.status);
      if (outcome.error) this.onTrouble("error", outcome.error);
      else if (outcome.warning) this.onTrouble("warning", outcome.warning);
      return outcome;
    });
    this.#queue = ended;
    return ended;
  }

  /**
   * Two replies may cross, so whatever is no newer than what has been heard is left out.
   * @param {Status} status
   */
  #hear(status) {
    for (const key of /** @type {const} */ (["present", "notes", "answer"])) {
      if (status.seen[key] <= this.#seen[key]) status[key] = undefined;
      else this.#seen[key] = status.seen[key];
    }
    if (status.seen.console <= this.#seen.console) status.console = [];
    else this.#seen.console = status.seen.console;
    for (const listener of this.listeners) listener(status);
  }

  /**
   * @param {string} path
   * @param {unknown} request
   * @param {Blob | string} [content]
   */
  async #post(path, request, content) {
    const line = `${JSON.stringify(request)}\n`;
    try {
      const response = await fetch(path, { method: "POST", body: content ? new Blob([line, content]) : line });
      const bytes = new Uint8Array(await response.arrayBuffer());
      // A new program on the same port has another token.
      this.onGone(response.status === 403);
      if (response.ok) return { bytes, isJson: response.headers.get("content-type") === "application/json" };
      if (response.status !== 403) this.onTrouble("error", new TextDecoder().decode(bytes));
    } catch {
      this.onGone(true);
    }
    return undefined;
  }
}

/** A name for a new gesture. */
export function newGesture() {
  return String(Math.random());
}

/**
 * Text as one word of a command.
 * @param {string} text
 */
export function quoted(text) {
  return /^[\w./-]+$/.test(text) ? text : `"${text.replaceAll('"', "").replace(/[{}]/g, "$&$&")}"`;
}

/**
 * An expression as one word of a command. Nothing in it can start another command.
 * @param {string} text
 */
export function expression(text) {
  const plain = text.replace(/[\s;#"]+/g, " ").trim();
  return plain.includes(" ") ? `(${plain})` : plain;
}
