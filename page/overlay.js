/** What is drawn over the cells, and the line that names the cell under the pointer. */

/** @import { Ask } from "./ask.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Painter } from "./painter.js" */
/** @import { FloatingPaste } from "./paste.js" */
/** @import { Viewport } from "./viewport.js" */
import { part } from "./dom.js";
import { coordinate } from "./numbers.js";
import { css } from "./painter.js";

const HIGHLIGHT = [240, 140, 0];

/**
 * @param {Viewport} viewport
 * @param {Editor} editor
 * @param {FloatingPaste} floating
 * @param {Ask} ask
 */
export function drawOverlays(viewport, editor, floating, ask) {
  viewport.overlays.push((painter) => {
    drawWetCells(painter, editor);
    painter.boxes(ask.highlights, HIGHLIGHT, 3);
    if (editor.selection) painter.boxes([editor.selection], painter.accent);
    if (floating.frame) {
      const box = floating.boxAt(editor.cursorOrMiddle());
      const { colours } = floating.frame.facts;
      painter.boxes([box], painter.accent, 2);
      painter.frame(floating.frame, box, colours.length > 2 ? colours : [painter.accent, painter.accent]);
    } else if (editor.cursor && editor.tool !== "move") {
      Object.assign(painter.context, { strokeStyle: css(painter.accent), lineWidth: 2 });
      painter.context.stroke(painter.shapeOf(editor.cursor));
    }
    describeCursor(viewport, editor);
  });
}

/**
 * @param {Painter} painter
 * @param {Editor} editor
 */
function drawWetCells(painter, { wet }) {
  for (const cell of wet) {
    painter.context.fillStyle = css(painter.colours[cell.state] ?? painter.colours[0]);
    painter.context.fill(painter.shapeOf(cell));
  }
}

/**
 * @param {Viewport} viewport
 * @param {Editor} editor
 */
function describeCursor({ frame }, { cursor }) {
  const state = cursor && frame?.stateAt(cursor);
  const name = state !== undefined && frame?.facts.names[state];
  const what = state === undefined ? "" : ` · state ${state}${name ? ` (${name})` : ""}`;
  part("cell").textContent = cursor ? `x ${coordinate(cursor.x)}, y ${coordinate(cursor.y)}${what}` : "";
}
