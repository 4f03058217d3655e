/** Drawing cells, grid lines and boxes through a camera. */

/** @import { Box, Camera, Cell } from "./camera.js" */
/** @import { Facts, Frame } from "./frame.js" */
import { boxOf } from "./camera.js";
import { greater, lesser } from "./numbers.js";

/** From this many pixels a cell, there are grid lines, and cells have their true shape. */
const DETAILED = 6;
const LIGHT = [
  [251, 251, 249],
  [22, 36, 78],
];
const DARK = [
  [14, 17, 23],
  [226, 236, 250],
];

/**
 * The colour of each state. Two states follow the page's theme, and more have the rule's own.
 * @param {Facts} facts
 * @param {boolean} isDark
 */
export function coloursOf(facts, isDark) {
  return facts.colours.length > 2 ? facts.colours : isDark ? DARK : LIGHT;
}

/** @param {number[]} colour */
export function css([red, green, blue], opacity = 1) {
  return `rgb(${red} ${green} ${blue} / ${opacity})`;
}

export class Painter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Camera} camera
   * @param {number[][]} colours
   */
  constructor(context, camera, colours) {
    this.context = context;
    this.camera = camera;
    this.colours = colours;
    const isDark = colours[0].reduce((sum, channel) => sum + channel) < 384;
    /** What stands out against the background. */
    this.contrast = isDark ? [255, 255, 255] : [0, 0, 0];
    this.accent = isDark ? [96, 175, 255] : [20, 104, 224];
  }

  /** @param {Facts} facts */
  background(facts) {
    const { context, camera } = this;
    context.fillStyle = css(this.colours[0]);
    context.fillRect(0, 0, camera.width, camera.height);
    if (!facts.grid) return;
    context.beginPath();
    context.rect(0, 0, camera.width, camera.height);
    this.trace(boxOf(facts.grid));
    context.fillStyle = css(this.contrast, 0.12);
    context.fill("evenodd");
  }

  /**
   * Draws a frame, which may be for another zoom, with its corner at a cell.
   * @param {Frame} frame
   */
  frame(frame, corner = frame.corner, colours = this.colours) {
    const { context, camera } = this;
    const [left, top] = camera.pixelOf(corner.x, corner.y);
    const scale = camera.size * 2 ** (frame.zoom - camera.zoom);
    if (frame.width * frame.height === 0 || scale > 2 ** 16) return;
    if (camera.tiling !== "squares" && frame.zoom === 0 && camera.size >= DETAILED / 2) {
      this.#shapes(frame, corner, colours);
      return;
    }
    context.save();
    context.imageSmoothingEnabled = scale < 1;
    context.transform(scale, 0, -scale * camera.shear, scale * camera.aspect, Math.round(left), Math.round(top));
    context.drawImage(frame.picture(colours), 0, 0);
    context.restore();
  }

  /**
   * @param {Frame} frame
   * @param {Cell} corner
   * @param {number[][]} colours
   */
  #shapes(frame, corner, colours) {
    const { size, shear, aspect } = this.camera;
    const [left, top] = this.camera.pixelOf(corner.x, corner.y);
    const isFirstDown = this.camera.pointsDown(corner);
    const paths = colours.map(() => new Path2D());
    frame.forEachDot((place, state) => {
      const [column, row] = [place % frame.width, Math.floor(place / frame.width)];
      const isDown = isFirstDown === ((column + row) % 2 === 0);
      this.#addShape(paths[state], left + (column - shear * row) * size, top + aspect * row * size, isDown);
    });
    paths.forEach((path, state) => {
      this.context.fillStyle = css(colours[state]);
      this.context.fill(path);
    });
  }

  /**
   * Adds the outline of the cell whose corner is at a pixel.
   * @param {Path2D} path
   * @param {number} left
   * @param {number} top
   * @param {boolean} isDown
   */
  #addShape(path, left, top, isDown) {
    const { size, shear, aspect, tiling } = this.camera;
    if (tiling === "squares") {
      path.rect(Math.round(left), Math.round(top), size, size);
      return;
    }
    const [x, y] = [left + (size * (1 - shear)) / 2, top + (size * aspect) / 2];
    // A hair's breadth is left between neighbours.
    const [wide, tall] = [size - 0.8, (size - 0.8) * aspect * (isDown ? 0.5 : -0.5)];
    const hexagon = (/** @type {number} */ side) => [Math.sin((side * Math.PI) / 3), Math.cos((side * Math.PI) / 3)];
    const points =
      tiling === "hexagons"
        ? [0, 1, 2, 3, 4, 5].map((side) => hexagon(side).map((along) => (along * wide) / Math.sqrt(3)))
        : [
            [-wide, -tall],
            [wide, -tall],
            [0, tall],
          ];
    path.moveTo(x + points[0][0], y + points[0][1]);
    for (const [dx, dy] of [...points.slice(1), points[0]]) path.lineTo(x + dx, y + dy);
  }

  /**
   * The outline of one cell.
   * @param {Cell} cell
   */
  shapeOf(cell) {
    const path = new Path2D();
    this.#addShape(path, ...this.camera.pixelOf(cell.x, cell.y), this.camera.pointsDown(cell));
    return path;
  }

  /** Lines between square cells, with every tenth stronger. Other cells have a dot in the middle. */
  gridLines() {
    const { context, camera } = this;
    if (camera.size < DETAILED) return;
    const { x, y, width, height } = camera.visible();
    const [left, top] = camera.pixelOf(x, y).map(Math.round);
    if (camera.tiling !== "squares") {
      context.fillStyle = css(this.contrast, 0.2);
      for (let row = 0.5; row < height && camera.size >= 2 * DETAILED; row++) {
        for (let column = 0.5; column < width; column++) {
          context.fillRect(
            left + (column - camera.shear * row) * camera.size,
            top + camera.aspect * row * camera.size,
            1,
            1,
          );
        }
      }
      return;
    }
    const strength = (/** @type {bigint} */ line) => css([128, 128, 128], line % 10n === 0n ? 0.32 : 0.14);
    for (let column = 0n; column <= width; column++) {
      context.fillStyle = strength(x + column);
      context.fillRect(left + Number(column) * camera.size, 0, 1, camera.height);
    }
    for (let row = 0n; row <= height; row++) {
      context.fillStyle = strength(y + row);
      context.fillRect(0, top + Number(row) * camera.size, camera.width, 1);
    }
  }

  /**
   * Tints some boxes, and outlines them.
   * @param {Box[]} boxes
   * @param {number[]} colour
   * @param {number} margin The pixels around each.
   */
  boxes(boxes, colour, margin = 0) {
    const { context } = this;
    context.beginPath();
    for (const box of boxes) this.trace(box, margin);
    Object.assign(context, { fillStyle: css(colour, 0.16), strokeStyle: css(colour), lineWidth: 1.5 });
    context.fill();
    context.stroke();
  }

  /**
   * Adds the part of a box that is near the canvas to the present path.
   * @param {Box} box
   */
  trace(box, margin = 0) {
    const seen = this.camera.visible(20);
    const [x, y] = [greater(box.x, seen.x), greater(box.y, seen.y)];
    const width = lesser(box.x + box.width, seen.x + seen.width) - x;
    const height = lesser(box.y + box.height, seen.y + seen.height) - y;
    if (width <= 0n || height <= 0n) return;
    const corners = this.camera.corners({ x, y, width, height });
    [0, 1, 2, 3, 0].forEach((corner, index) => {
      const [left, top] = corners[corner];
      const [right, down] = [corner % 3 ? margin : -margin, corner > 1 ? margin : -margin];
      this.context[index ? "lineTo" : "moveTo"](Math.round(left) + right, Math.round(top) + down);
    });
  }
}
