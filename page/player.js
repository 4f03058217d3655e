/** Time: running is one `step` after another, each as soon as the last has been shown. */

/** @import { Session } from "./session.js" */
/** @import { ViewControls } from "./view.js" */
import { field, nextFrame, onClick, onSubmit, part, pause } from "./dom.js";
import { clamp } from "./numbers.js";
import { expression, newGesture } from "./session.js";

/** Each exponent below 0 doubles the wait between steps, from so many milliseconds. */
const LEAST_DELAY = 20;
const SLOWEST = -6;
/** A rising speed goes up after so many steps that each took less than so many milliseconds. */
const QUICK_STEPS = 12;
const QUICK_STEP = 150;

export class Player {
  #session;
  #view;
  /** @type {string | undefined} The gesture of the run that is under way. */
  #run;
  /** Whether the program is slow over a command, from whichever tab. */
  #isBusy = false;

  /**
   * @param {Session} session
   * @param {ViewControls} view
   */
  constructor(session, view) {
    this.#session = session;
    this.#view = view;
    session.listeners.push(({ busy }) => {
      this.#isBusy = (busy?.seconds ?? 0) > 0.2;
      this.#describe();
    });
    onClick("play", () => (this.#run || this.#isBusy ? this.stop() : this.#play()));
    onClick("busy-cancel", () => this.stop());
    onClick("step", () => this.command(this.#stepCommand()));
    for (const name of ["reset", "undo", "redo"]) onClick(name, () => this.command(name));
    onClick("faster", () => this.#changeSpeed(1));
    onClick("slower", () => this.#changeSpeed(-1));
    onClick("rising", () => {
      part("rising").ariaPressed = String(part("rising").ariaPressed !== "true");
    });
    onSubmit("goto-form", async () => {
      const target = field("goto").value;
      if (target.trim() && (await this.command(`goto ${expression(target)}`)).done) field("goto").value = "";
    });
  }

  /**
   * Ends any run, and then runs a command.
   * @param {string} text
   */
  command(text) {
    this.pause();
    return this.#session.run(text);
  }

  /** Ends the run after the step in hand. */
  pause() {
    this.#run = undefined;
    this.#describe();
  }

  /** Ends the run, and whatever command the program is on. A quick step is left to finish. */
  async stop() {
    this.pause();
    if (!this.#isBusy) await pause(100);
    if (!this.#run && (this.#isBusy || this.#session.pending > 0)) await this.#session.stop();
  }

  async #play() {
    const gesture = newGesture();
    this.#run = gesture;
    this.#describe();
    for (let quickSteps = 0; this.#run === gesture; ) {
      const [began, frame] = [performance.now(), nextFrame()];
      const { done } = await this.#session.run(this.#stepCommand(), { gesture });
      if (!done && this.#run === gesture) this.pause();
      quickSteps = performance.now() - began < QUICK_STEP ? quickSteps + 1 : 0;
      if (part("rising").ariaPressed === "true" && quickSteps % QUICK_STEPS === QUICK_STEPS - 1) this.#changeSpeed(1);
      await Promise.all([this.#view.shown, frame, this.#exponent() < 0 && pause(LEAST_DELAY * 2 ** -this.#exponent())]);
    }
  }

  #exponent() {
    return clamp(Math.round(field("exponent").valueAsNumber || 0), SLOWEST, 100_000);
  }

  #stepCommand() {
    const base = clamp(Math.round(field("base").valueAsNumber || 2), 2, 1e9);
    return this.#exponent() > 0 ? `step ${base}^${this.#exponent()}` : "step 1";
  }

  /** @param {number} by */
  #changeSpeed(by) {
    field("exponent").valueAsNumber = Math.max(SLOWEST, this.#exponent() + by);
  }

  #describe() {
    const label = this.#run || this.#isBusy ? "Stop" : "Run";
    if (part("play-label").textContent === label) return;
    part("play-label").textContent = label;
    part("play").classList.toggle("running", label === "Stop");
  }
}
