/** The canvas in a notebook, as an anywidget. `hashlife/_viewer.py` answers its requests. */

/** @import { Facts } from "./frame.js" */
import { button, make, nextFrame } from "./dom.js";
import { brief } from "./numbers.js";
import { Viewport } from "./viewport.js";

/** @typedef {{ id: string, facts?: Facts, error?: string }} Reply */
/**
 * @typedef {object} Model
 * @property {(key: "height") => number} get
 * @property {(request: object) => void} send
 * @property {(event: "msg:custom", listener: (reply: Reply, buffers: DataView[]) => void) => void} on
 */

/**
 * A function that sends a request, and waits for its reply. Other views of the widget get replies too.
 * @param {Model} model
 */
function requester(model) {
  /** @type {Map<string, (reply: Reply & { frame?: Uint8Array }) => void>} */
  const waiting = new Map();
  model.on("msg:custom", (reply, [buffer]) => {
    const frame = buffer && new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.byteLength);
    waiting.get(reply.id)?.({ ...reply, frame });
    waiting.delete(reply.id);
  });
  return (/** @type {object} */ request) =>
    /** @type {Promise<Reply & { frame?: Uint8Array }>} */ (
      new Promise((resolve) => {
        const id = String(Math.random());
        waiting.set(id, resolve);
        model.send({ id, ...request });
      })
    );
}

/** @param {{ model: Model, el: HTMLElement }} widget */
function render({ model, el }) {
  const request = requester(model);
  const canvas = make("canvas", { tabindex: "0", role: "img", "aria-label": "The pattern" });
  const viewport = new Viewport(canvas, async (view) => (await request({ view })).frame);
  const status = make("span");
  let [isPlaying, exponent] = [false, 0n];
  const theme = () => document.body.dataset.jpThemeLight;
  const systemIsDark = viewport.isDark;
  viewport.isDark = () => (theme() ? theme() === "false" : systemIsDark());

  const describe = (error = "") => {
    const { generation = "0", population = "0" } = viewport.facts ?? {};
    const numbers = `generation ${brief(generation)} · population ${brief(population)} · step ${brief(1n << exponent)}`;
    status.textContent = error || numbers;
    play.textContent = isPlaying ? "Stop" : "Run";
  };
  const change = async (/** @type {object} */ what, shouldFit = false) => {
    const { facts, error } = await request(what);
    isPlaying &&= !error;
    if (facts) await viewport.show(facts, shouldFit);
    describe(error);
  };
  const step = () => change({ step: String(1n << exponent) });
  const changeSpeed = (/** @type {bigint} */ by) => {
    exponent = exponent + by < 0n ? 0n : exponent + by;
    describe();
  };
  let isLooping = false;
  const playOn = async () => {
    isLooping = true;
    while (isPlaying) await Promise.all([step(), nextFrame()]);
    isLooping = false;
  };
  const play = button("Run", () => {
    isPlaying = !isPlaying;
    if (isPlaying && !isLooping) playOn();
    describe();
  });

  /** @type {[string, string, () => unknown][]} */
  const actions = [
    ["Step", " ", step],
    ["Slower", "-", () => changeSpeed(-1n)],
    ["Faster", "+", () => changeSpeed(1n)],
    ["Reset", "r", () => change({ reset: true }, true)],
    ["Zoom out", "[", () => viewport.zoomBy(-1)],
    ["Zoom in", "]", () => viewport.zoomBy(1)],
    ["Fit", "f", () => viewport.fit()],
  ];
  canvas.addEventListener("keydown", (event) => {
    const act = event.key === "Enter" ? () => play.click() : actions.find(([, key]) => key === event.key)?.[2];
    if (event.shiftKey && event.key === "Enter") return;
    if (!act && !viewport.nudge(event.key)) return;
    act?.();
    event.preventDefault();
    event.stopPropagation();
  });
  const buttons = [play, ...actions.map(([label, , act]) => button(label, act))];
  for (const each of buttons)
    Object.assign(each, { className: "jupyter-button", style: "width: auto; min-width: 3.5em" });
  const bar = make("div", {}, ...buttons, status);
  bar.style.cssText = "display: flex; flex-wrap: wrap; align-items: center; gap: 4px; margin-top: 4px";
  canvas.style.cssText = `display: block; width: 100%; height: ${model.get("height")}px; touch-action: none; cursor: grab`;
  el.append(canvas, bar);
  change({}, true);
  return () => {
    isPlaying = false;
  };
}

export default { render };
