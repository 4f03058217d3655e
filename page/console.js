/** The console: the prompt's own language, with history and completion. */

/** @import { Player } from "./player.js" */
/** @import { Entry, Session } from "./session.js" */
import { byId, make, onClick, part } from "./dom.js";

const MOST_ENTRIES = 500;
const MOST_HISTORY = 500;
/** The terminal's colours, in what was typed there. */
const ESCAPES = new RegExp(`${String.fromCharCode(27)}\\[[\\d;]*m`, "g");

export class Console {
  #log = part("log");
  #input = byId("command", HTMLTextAreaElement);
  /** @type {Map<number, HTMLElement>} */
  #entries = new Map();
  /** @type {string[]} */
  #history = JSON.parse(sessionStorage.getItem("history") ?? "[]");
  /** The line of the history that is shown. Past its end lies what was being typed. */
  #place = this.#history.length;
  #draft = "";
  #session;
  #player;

  /**
   * @param {Session} session
   * @param {Player} player
   */
  constructor(session, player) {
    this.#session = session;
    this.#player = player;
    session.listeners.push((status) => this.#add(status.console));
    this.#input.addEventListener("keydown", (event) => this.#press(event) && event.preventDefault());
    onClick("console-size", () => {
      part("console-size").ariaPressed = String(part("console").classList.toggle("tall"));
      this.#log.scrollTop = this.#log.scrollHeight;
    });
  }

  /** @param {Entry[]} entries */
  #add(entries) {
    if (entries.length === 0) return;
    const log = this.#log;
    const wasAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 30;
    for (const { id, kind, text, times } of entries) {
      const line = this.#entries.get(id) ?? log.appendChild(make("pre", { class: kind }));
      const isLong = kind === "command" && text.length > 400;
      line.textContent = isLong ? `${text.slice(0, 200)} … ${text.slice(-100)}` : text.replace(ESCAPES, "").trimEnd();
      if (times > 1) line.dataset.times = String(times);
      this.#entries.set(id, line);
    }
    for (const [id, line] of [...this.#entries].slice(0, -MOST_ENTRIES)) {
      line.remove();
      this.#entries.delete(id);
    }
    if (wasAtEnd) log.scrollTop = log.scrollHeight;
  }

  /**
   * Says whether the key was its own. In an empty box, Tab moves on as it does anywhere.
   * @param {KeyboardEvent} event
   */
  #press({ key, shiftKey, isComposing }) {
    const { value, selectionStart } = this.#input;
    part("completions").hidden = true;
    if (shiftKey || isComposing) return false;
    if (key === "Enter") this.#submit();
    else if (key === "Tab" && value) this.#complete();
    else if (key === "ArrowUp" && !value.slice(0, selectionStart).includes("\n")) this.#recall(-1);
    else if (key === "ArrowDown" && !value.slice(selectionStart).includes("\n")) this.#recall(1);
    else return false;
    return true;
  }

  #submit() {
    const text = this.#input.value;
    if (!text.trim()) return;
    if (text !== this.#history.at(-1) && text.length < 5000)
      this.#history = [...this.#history, text].slice(-MOST_HISTORY);
    sessionStorage.setItem("history", JSON.stringify(this.#history));
    [this.#input.value, this.#place] = ["", this.#history.length];
    this.#log.scrollTop = this.#log.scrollHeight;
    this.#player.command(text);
  }

  /** @param {number} by */
  #recall(by) {
    if (this.#place === this.#history.length) this.#draft = this.#input.value;
    this.#place = Math.max(0, Math.min(this.#history.length, this.#place + by));
    this.#input.value = this.#history[this.#place] ?? this.#draft;
  }

  /** Types what all the completions share, and lists them if they differ. */
  async #complete() {
    const { value, selectionStart } = this.#input;
    /** @type {{ before: string, words: string[][] } | undefined} */
    const found = await this.#session.ask("complete", value.slice(0, selectionStart));
    if (!found?.words.length || this.#input.value !== value) return;
    let shared = found.words[0][1];
    while (!found.words.every(([, word]) => word.startsWith(shared))) shared = shared.slice(0, -1);
    if (found.before.length + shared.length >= selectionStart)
      this.#input.setRangeText(found.before + shared, 0, selectionStart, "end");
    part("completions").textContent = found.words
      .slice(0, 100)
      .map(([name]) => name)
      .join("   ");
    part("completions").hidden = found.words.length < 2;
  }
}
