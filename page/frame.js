/** Asking for a picture, and reading it. `Scene::frame` in the library gives the format. */

/** @import { Camera, Cell, Tiling } from "./camera.js" */

/** @typedef {{ x: string, y: string, width: string, height: string }} BoxText */
/**
 * @typedef {object} Facts
 * @property {string} generation
 * @property {string} population
 * @property {BoxText | null} bounds
 * @property {BoxText | null} grid
 * @property {string} rule
 * @property {Tiling} tiling
 * @property {number[][]} colours
 * @property {(string | null)[]} names
 */
/** @typedef {{ zoom: number, x: string, y: string, width: number, height: number }} View */

const LONGEST_SIDE = 8192;
/** The least opacity of a dot with any live cell, so that a lone ship shows at any zoom. */
const FAINTEST = 120;

/**
 * The dots that a camera sees, with so many pixels to spare.
 * @param {Camera} camera
 * @param {number} margin
 * @returns {View}
 */
export function viewOf(camera, margin) {
  const { x, y, width, height } = camera.visible(margin);
  const zoom = BigInt(camera.zoom);
  const dots = (/** @type {bigint} */ cells) => Math.min(LONGEST_SIDE, Number(cells >> zoom) + 2);
  return {
    zoom: camera.zoom,
    x: String(x >> zoom),
    y: String((y - 1n) >> zoom),
    width: dots(width),
    height: dots(height),
  };
}

/** The part of a view that has cells. */
export class Frame {
  #runs;
  /** @type {{ colours: string, canvas: HTMLCanvasElement } | undefined} */
  #picture;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    const end = bytes.indexOf(10);
    /** @type {View & { facts: Facts }} */
    const header = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
    this.#runs = bytes.subarray(end + 1);
    this.facts = header.facts;
    this.zoom = header.zoom;
    this.width = header.width;
    this.height = header.height;
    /** The cell at its corner. */
    this.corner = { x: BigInt(header.x) << BigInt(header.zoom), y: (BigInt(header.y) << BigInt(header.zoom)) + 1n };
  }

  /**
   * Visits each dot that has a live cell, by its place in reading order.
   * @param {(place: number, state: number, density: number) => void} visit
   */
  forEachDot(visit) {
    const runs = this.#runs;
    for (let at = 0, place = 0; at < runs.length; at += 2) {
      if (runs[at] === 0) place += runs[at + 1];
      else visit(place++, runs[at], runs[at + 1]);
    }
  }

  /**
   * The state of a cell, unless the frame is zoomed out.
   * @param {Cell} cell
   */
  stateAt({ x, y }) {
    if (this.zoom > 0) return undefined;
    const column = Number(x - this.corner.x);
    const wanted = column >= 0 && column < this.width ? Number(y - this.corner.y) * this.width + column : -1;
    let found = 0;
    this.forEachDot((place, state) => {
      if (place === wanted) found = state;
    });
    return found;
  }

  /**
   * Whether any dot within so many of a cell has a live one.
   * @param {Cell} cell
   * @param {number} dots
   */
  hasCellsNear({ x, y }, dots) {
    const [column, row] = [x - this.corner.x, y - this.corner.y].map((cells) => Number(cells >> BigInt(this.zoom)));
    let isFound = false;
    this.forEachDot((place) => {
      isFound ||=
        Math.max(Math.abs((place % this.width) - column), Math.abs(Math.floor(place / this.width) - row)) <= dots;
    });
    return isFound;
  }

  /**
   * A pixel for each dot, on a clear background.
   * @param {number[][]} colours By state.
   */
  picture(colours) {
    if (this.#picture?.colours === String(colours)) return this.#picture.canvas;
    const image = new ImageData(Math.max(1, this.width), Math.max(1, this.height));
    const pixels = new Uint32Array(image.data.buffer);
    const packed = Uint32Array.from(colours, ([red, green, blue]) => red | (green << 8) | (blue << 16));
    this.forEachDot((place, state, density) => {
      pixels[place] = packed[state] | ((FAINTEST + (density * (255 - FAINTEST)) / 255) << 24);
    });
    const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
    canvas.getContext("2d")?.putImageData(image, 0, 0);
    this.#picture = { colours: String(colours), canvas };
    return canvas;
  }
}
