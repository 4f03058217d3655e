/** Puts the page together: its parts, what the pointer does on the canvas, and the keys. */

/** @import { Cell } from "./camera.js" */
/** @import { Pixel } from "./viewport.js" */
import { Ask } from "./ask.js";
import { boxOf } from "./camera.js";
import { useClipboard } from "./clipboard.js";
import { Console } from "./console.js";
import { byId, field, onClick, part } from "./dom.js";
import { Editor } from "./editor.js";
import { useDownloads, useUploads } from "./files.js";
import { useKeys } from "./keys.js";
import { useLibrary } from "./library.js";
import { drawOverlays } from "./overlay.js";
import { usePanel } from "./panel.js";
import { FloatingPaste } from "./paste.js";
import { Player } from "./player.js";
import { Plot } from "./plot.js";
import { Session } from "./session.js";
import { Sketches } from "./sketches.js";
import { dismissToast, showStatus } from "./status.js";
import { ViewControls } from "./view.js";
import { Viewport, wayOf } from "./viewport.js";

const session = new Session();
const viewport = new Viewport(byId("canvas", HTMLCanvasElement), (view) =>
  session.bytes("frame", view, { mayFail: true }),
);
const view = new ViewControls(session, viewport);
const player = new Player(session, view);
const editor = new Editor(session, viewport, () => player.pause());
const floating = new FloatingPaste(session, viewport, editor);
const sketches = new Sketches(session);
const ask = new Ask(session, viewport, player, sketches);
new Plot(session, viewport, player);
new Console(session, player);
showStatus(session);
usePanel();
useClipboard(session, viewport, editor, floating);
useLibrary(session, sketches, editor, floating);
useUploads(session, () => player.pause());
useDownloads(session, editor);
drawOverlays(viewport, editor, floating, ask);
onClick("help", () => byId("help-dialog", HTMLDialogElement).showModal());
for (const close of document.querySelectorAll("dialog .close")) {
  close.addEventListener("click", () => close.closest("dialog")?.close());
}

const cellAt = (/** @type {Pixel} */ { left, top }) => viewport.camera.cellAt(left, top);
const click = (/** @type {Cell} */ cell) =>
  floating.frame ? floating.land(cell) : editor.tool === "move" && ask.about(cell);
viewport.onPress = (at, { shiftKey }) => {
  const use = floating.frame ? undefined : editor.begin(cellAt(at), shiftKey);
  return use && ((to) => use(cellAt(to)));
};
viewport.onClick = (at) => click(cellAt(at));
viewport.onHover = (at) => {
  // A paste stays where it was while the pointer goes to its buttons.
  editor.cursor = at ? cellAt(at) : floating.frame && editor.cursor;
  viewport.draw();
};

const ARROWS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];
const isFloating = () => floating.frame !== undefined;
const moveCursor = (/** @type {string} */ key) =>
  editor.moveCursor(wayOf(key.replace("Shift+", "")) ?? [0, 0], key.startsWith("Shift+"));
const useAtCursor = () =>
  (!isFloating() && editor.begin(editor.cursorOrMiddle(), false)) || click(editor.cursorOrMiddle());
const selectAll = () => editor.select(viewport.facts?.bounds ? boxOf(viewport.facts.bounds) : undefined);
const cancelAll = () => {
  if (!isFloating() && part("play-label").textContent === "Run") editor.select(undefined);
  floating.cancel();
  ask.dismiss();
  dismissToast();
  player.stop();
};

useKeys({
  "While a paste floats": [
    { keys: [">"], about: "Turn clockwise", act: "paste-rcw", when: isFloating },
    { keys: ["<"], about: "Turn anticlockwise", act: "paste-rccw", when: isFloating },
    { keys: ["x"], about: "Flip left and right", act: "paste-flip-x", when: isFloating },
    { keys: ["y"], about: "Flip top and bottom", act: "paste-flip-y", when: isFloating },
    { keys: [" "], about: "Advance it a generation", act: "paste-advance", when: isFloating },
    { keys: ["Shift+ "], about: "Take that back", act: "paste-back", when: isFloating },
    { keys: ["Enter"], about: "Land it", act: "paste-land", when: isFloating },
  ],
  Time: [
    { keys: ["Enter"], about: "Run or stop", act: "play" },
    { keys: ["Escape"], about: "Stop, or cancel", act: cancelAll },
    { keys: [" "], about: "Next generation", act: () => player.command("step 1") },
    { keys: ["n"], about: "Next step, at this speed", act: "step" },
    { keys: ["+", "="], about: "Faster", act: "faster" },
    { keys: ["-", "_"], about: "Slower", act: "slower" },
    { keys: ["u"], about: "Let the speed rise by itself", act: "rising" },
    { keys: ["g"], about: "Go to a generation", act: () => field("goto").focus() },
    { keys: ["r", "Home"], about: "Reset", act: "reset" },
    { keys: ["z", "Ctrl+z"], about: "Undo", act: "undo" },
    { keys: ["Shift+z", "Ctrl+Shift+z"], about: "Redo", act: "redo" },
    { keys: ["Ctrl+y"], about: "", act: () => part("redo").click() },
  ],
  View: [
    { keys: ARROWS, about: "", act: moveCursor, when: () => editor.tool !== "move" || isFloating() },
    { keys: ARROWS, about: "Pan, or move the tool's cursor", act: (key) => viewport.nudge(key) },
    { keys: ["]", "*"], about: "Zoom in", act: "zoom-in" },
    { keys: ["[", "/"], about: "Zoom out", act: "zoom-out" },
    {
      keys: ["1", "2", "4", "8", "6"],
      about: "1 to 16 pixels a cell",
      act: (key) => view.setScale(key === "6" ? 16 : Number(key)),
    },
    { keys: ["f"], about: "Fit the pattern", act: "fit" },
    { keys: ["Shift+f"], about: "Fit the selection", act: "fit-selection" },
    { keys: ["c"], about: "Fit the core", act: "fit-core" },
    { keys: ["t"], about: "Follow the pattern", act: "follow" },
    { keys: ["m"], about: "Go to a place", act: "place" },
    { keys: ["l"], about: "Grid lines", act: "grid-lines" },
  ],
  Edit: [
    { keys: ["h"], about: "Move the view, and ask by a click", act: "tool-move" },
    { keys: ["d", "F2"], about: "Draw", act: "tool-draw" },
    { keys: ["e"], about: "Erase", act: "tool-erase" },
    { keys: ["s", "F4"], about: "Select, as does Shift with a drag", act: "tool-select" },
    { keys: ["."], about: "Click at the cursor", act: useAtCursor },
    {
      keys: ["PageUp", "PageDown"],
      about: "Another state",
      act: (key) => editor.pick(editor.state + (key === "PageUp" ? -1 : 1)),
    },
    { keys: ["Shift+arrows"], about: "Select from the cursor" },
    { keys: ARROWS.map((arrow) => `Shift+${arrow}`), about: "", act: moveCursor },
    { keys: ["a", "Ctrl+a"], about: "Select all", act: selectAll },
    { keys: ["k"], about: "Select nothing", act: "deselect" },
    { keys: ["Ctrl+c"], about: "Copy as RLE", act: "copy" },
    { keys: ["Ctrl+x"], about: "Cut", act: "cut" },
    { keys: ["v"], about: "Paste, as does Ctrl+v", act: "paste" },
    { keys: ["Delete", "Backspace"], about: "Clear the selection", act: "clear" },
    { keys: ["Shift+Delete"], about: "Crop to it", act: "crop" },
    { keys: ["5"], about: "Fill it at random", act: "fill" },
    { keys: ["Shift+r"], about: "Change the rule", act: () => field("rule").select() },
  ],
  "Files and questions": [
    { keys: ["o", "Ctrl+o"], about: "Open", act: "open" },
    { keys: ["Ctrl+s"], about: "Save", act: "save" },
    { keys: ["q"], about: "Ask", act: "show-ask" },
    { keys: ["p"], about: "Plot the population", act: "show-plot" },
    { keys: ["i"], about: "The pattern's comments", act: "show-about" },
    { keys: [":", ";"], about: "Type a command", act: () => part("command").focus() },
    { keys: ["?"], about: "These keys", act: "help" },
  ],
});

viewport.canvas.focus();
session.listen();
