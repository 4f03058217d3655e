/**
 * Where the canvas looks. Places are big integers, and only distances from the middle of the canvas ever become
 * floating point, so a cell is exact at any coordinate.
 */

import { bitsOf, clamp } from "./numbers.js";

/** @typedef {{ x: bigint, y: bigint }} Cell */
/** @typedef {{ x: bigint, y: bigint, width: bigint, height: bigint }} Box */
/** @typedef {"squares" | "hexagons" | "triangles-down" | "triangles-up"} Tiling */

/** The middle is kept to 2^-this of a cell. */
const FINE = 12n;
/** A cell is at most 2^this pixels wide. */
const CLOSEST = 6;
const FURTHEST = -(2 ** 20);
/** Whatever is further off the canvas than this is drawn as if it were only so far. */
const FAR = 1e9;

export class Camera {
  x = 0n;
  y = 0n;
  /** A cell is about 2^this pixels wide. */
  level = 3;
  width = 1;
  height = 1;
  /** @type {Tiling} */
  tiling = "squares";

  /** The picture is made of *dots*, each 2^this cells a side. */
  get zoom() {
    return Math.max(0, -Math.round(this.level));
  }

  /** The pixels across a dot. */
  get size() {
    return this.zoom > 0 ? 1 : Math.max(1, Math.round(2 ** this.level));
  }

  /** How far each row lies to the left of the one above. */
  get shear() {
    return this.tiling === "hexagons" ? 0.5 : 0;
  }

  /** The height of a row, for cells that are one apart. */
  get aspect() {
    return this.tiling === "squares" ? 1 : Math.sqrt(3) * (this.tiling === "hexagons" ? 0.5 : 1);
  }

  /**
   * The pixel of a cell's corner.
   * @param {bigint} x
   * @param {bigint} y
   * @returns {[number, number]}
   */
  pixelOf(x, y) {
    const dots = (/** @type {bigint} */ cell, /** @type {bigint} */ middle) =>
      clamp(Number(((cell << FINE) - middle) >> BigInt(this.zoom)) / 2 ** Number(FINE), -FAR, FAR);
    const [across, down] = [dots(x, this.x), dots(y, this.y)];
    return [
      this.width / 2 + (across - this.shear * down) * this.size,
      this.height / 2 + this.aspect * down * this.size,
    ];
  }

  /**
   * @param {number} left
   * @param {number} top
   * @returns {Cell}
   */
  cellAt(left, top) {
    const [dx, dy] = this.#fineDistance(left - this.width / 2, top - this.height / 2);
    const [x, y] = [this.x + dx, this.y + dy];
    const cell = { x: x >> FINE, y: y >> FINE };
    if (this.tiling === "squares" || this.zoom > 0) return cell;
    const [across, down] = [x, y].map((fine) => Number(BigInt.asUintN(Number(FINE), fine)) / 2 ** Number(FINE) - 0.5);
    // A hexagon keeps to the middle of its row. A triangle narrows towards its point.
    const halfWidth = 0.5 + (this.pointsDown(cell) ? -down : down);
    const isOutside = Math.abs(across) > halfWidth;
    const beside = this.shear ? Math.round(across - this.shear * down) : isOutside ? Math.sign(across) : 0;
    return { x: cell.x + BigInt(beside), y: cell.y };
  }

  /** @param {Cell} cell */
  pointsDown({ x, y }) {
    return ((x + y) & 1n) === (this.tiling === "triangles-down" ? 0n : 1n);
  }

  /**
   * The cells that the canvas shows, and so many pixels around it.
   * @param {number} margin
   * @returns {Box}
   */
  visible(margin = 0) {
    const [dx, dy] = this.#fineDistance(this.width / 2 + margin, this.height / 2 + margin);
    const [x, y] = [((this.x - dx) >> FINE) - 1n, ((this.y - dy) >> FINE) - 1n];
    return { x, y, width: (dx >> (FINE - 1n)) + 4n, height: (dy >> (FINE - 1n)) + 4n };
  }

  /**
   * Moves the pattern by so many pixels.
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    const [dx, dy] = this.#fineDistance(right, down);
    this.x -= dx;
    this.y -= dy;
  }

  /**
   * Zooms in by so many doublings, about a pixel.
   * @param {number} doublings
   */
  zoomBy(doublings, left = this.width / 2, top = this.height / 2) {
    const [right, down] = [left - this.width / 2, top - this.height / 2];
    this.pan(-right, -down);
    this.level = clamp(this.level + doublings, FURTHEST, CLOSEST);
    this.pan(right, down);
  }

  /** @param {Box} box */
  centreOn({ x, y, width, height }) {
    this.x = (2n * x + width) << (FINE - 1n);
    this.y = (2n * y + height) << (FINE - 1n);
  }

  /**
   * Shows a box as large as it fits, with some room around it.
   * @param {Box} box
   */
  fit(box) {
    const dropped = Math.max(0, bitsOf(box.width + box.height) - 52);
    const [width, height] = [box.width, box.height].map((side) => Number(side >> BigInt(dropped)));
    const room = Math.min(this.width / (width + this.shear * height), this.height / (this.aspect * height)) * 0.85;
    const level = Math.log2(room) - dropped;
    this.level = level < 0 ? Math.floor(level) : Math.log2(Math.min(24, Math.floor(room)));
    this.centreOn(box);
  }

  /**
   * Whether all of a box is on the canvas.
   * @param {Box} box
   */
  shows(box) {
    const isOn = (/** @type {number[]} */ [left, top]) =>
      left >= 0 && top >= 0 && left <= this.width && top <= this.height;
    return this.corners(box).every(isOn);
  }

  /**
   * The pixels of a box's corners, clockwise from the top left.
   * @param {Box} box
   */
  corners({ x, y, width, height }) {
    const [right, bottom] = [x + width, y + height];
    return [this.pixelOf(x, y), this.pixelOf(right, y), this.pixelOf(right, bottom), this.pixelOf(x, bottom)];
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  #fineDistance(right, down) {
    const rows = down / this.aspect;
    const fine = (/** @type {number} */ pixels) => BigInt(Math.round((pixels / this.size) * 2 ** Number(FINE)));
    return [fine(right + this.shear * rows) << BigInt(this.zoom), fine(rows) << BigInt(this.zoom)];
  }
}

/**
 * A box whose numbers came as text.
 * @param {{ x: string, y: string, width: string, height: string }} numbers
 * @returns {Box}
 */
export function boxOf({ x, y, width, height }) {
  return { x: BigInt(x), y: BigInt(y), width: BigInt(width), height: BigInt(height) };
}

/**
 * A box as a command takes it.
 * @param {Box} box
 */
export function boxText({ x, y, width, height }) {
  return `${x} ${y} ${width} ${height}`;
}
