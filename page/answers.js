/** Any answer as tables, from its fields alone. Whatever has an apgcode or RLE gets a picture. */

/** @import { Sketches } from "./sketches.js" */
import { button, make } from "./dom.js";
import { brief } from "./numbers.js";

/** @typedef {Record<string, any>} Fields */
/**
 * What a click on a row does, if anything.
 * @typedef {(row: Fields, key: string) => { label: string, act: () => unknown } | undefined} RowAction
 */

/** A table shows so many rows until it is asked for more. */
const ROWS = 100;
const PICTURE = 40;
/** Keys that a row shows in another way, or that mean nothing to people. */
const UNSHOWN = ["decided", "samples", "rle"];

export class AnswerTables {
  #sketches;
  #actionOf;

  /**
   * @param {Sketches} sketches
   * @param {RowAction} actionOf
   */
  constructor(sketches, actionOf) {
    this.#sketches = sketches;
    this.#actionOf = actionOf;
  }

  /**
   * The single values in one table, and then a table for each list.
   * @param {Fields} fields
   */
  of(fields) {
    const entries = Object.entries(fields).filter(([key, value]) => value !== null && !UNSHOWN.includes(key));
    const singles = entries.filter(([, value]) => !Array.isArray(value));
    const lists = entries.filter(([, value]) => Array.isArray(value) && value.length > 0);
    const row = (/** @type {[string, unknown]} */ [key, value]) =>
      make("tr", {}, make("th", { scope: "row" }, heading(key)), make("td", {}, plain(key, value)));
    const source = sourceOf(fields);
    return [
      ...(fields.decided === false
        ? [make("p", { class: "undecided" }, "Undecided: nothing is proved within the limit.")]
        : []),
      ...(source ? [this.#sketches.of(source, 3 * PICTURE)] : []),
      ...(singles.length ? [make("table", { class: "fields" }, make("tbody", {}, ...singles.map(row)))] : []),
      ...lists.map(([key, items]) => this.#list(key, items)),
    ];
  }

  /**
   * @param {string} key
   * @param {unknown[]} items
   */
  #list(key, items) {
    /** @type {Fields[]} */
    const rows = items.map((item) => (item instanceof Object ? item : { [key]: item }));
    const isShown = (/** @type {string} */ column) =>
      !UNSHOWN.includes(column) && rows.some((row) => row[column] !== null);
    const hasCodes = "apgcode" in rows[0];
    const columns = Object.keys(rows[0]).filter(
      (column) => isShown(column) && !(hasCodes && ["apgcode", "name"].includes(column)),
    );
    const hasPictures = hasCodes || "rle" in rows[0];
    const headings = [...(hasPictures ? ["object"] : []), ...columns.map(heading)];
    const body = make("tbody");
    const more = button("Show more", () => addRows());
    const addRows = () => {
      const next = rows.slice(body.children.length, body.children.length + ROWS);
      body.append(...next.map((row) => this.#row(key, row, columns, hasPictures)));
      more.hidden = body.children.length === rows.length;
    };
    addRows();
    const head = make("thead", {}, make("tr", {}, ...headings.map((text) => make("th", { scope: "col" }, text))));
    return make("div", { class: "list" }, make("table", {}, make("caption", {}, heading(key)), head, body), more);
  }

  /**
   * @param {string} key
   * @param {Fields} fields
   * @param {string[]} columns
   * @param {boolean} hasPicture
   */
  #row(key, fields, columns, hasPicture) {
    const cells = columns.map((column) => make("td", {}, plain(column, fields[column])));
    if (hasPicture) {
      const source = sourceOf(fields);
      const words = make(
        "span",
        {},
        make("b", {}, fields.name ?? ""),
        make("small", {}, shortened(fields.apgcode ?? "")),
      );
      const object = make("span", { class: "object" }, ...(source ? [this.#sketches.of(source, PICTURE)] : []), words);
      cells.unshift(make("td", {}, object));
    }
    const [row, action] = [make("tr", {}, ...cells), this.#actionOf(fields, key)];
    if (!action) return row;
    // The button is for the keyboard. Its click reaches the row.
    cells[0].append(make("button", { type: "button", class: "row", title: action.label }, ...cells[0].childNodes));
    row.classList.add("acts");
    row.addEventListener("click", () => {
      for (const other of row.closest(".answer")?.querySelectorAll(".chosen") ?? []) other.classList.remove("chosen");
      row.classList.add("chosen");
      action.act();
    });
    return row;
  }
}

/**
 * The cells that some fields give, as a source.
 * @param {Fields} fields
 * @returns {string | undefined}
 */
export function sourceOf({ apgcode, rle }) {
  return rle ?? (/^x[spq]\d+_/.test(apgcode ?? "") ? apgcode : undefined);
}

/** @param {string} key */
function heading(key) {
  return key.replaceAll("_", " ");
}

/** @param {string} text */
function shortened(text) {
  return text.length > 80 ? `${text.slice(0, 79)}…` : text;
}

/**
 * @param {string} key
 * @param {unknown} value
 * @returns {string}
 */
function plain(key, value) {
  if (value === null) return "";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return String(Math.round(value * 100) / 100);
  if (Array.isArray(value)) return shortened(value.map((item) => plain(key, item)).join(", ") || "none");
  if (value instanceof Object) {
    const fields = /** @type {Fields} */ (value);
    if (fields.apgcode) return `${fields.count ?? 1} ${fields.name ?? fields.apgcode}`;
    return Object.entries(fields)
      .map(([name, each]) => `${name}: ${plain(name, each)}`)
      .join(", ");
  }
  const isNumber = /^-?\d+$/.test(String(value)) && !["seed", "hash", "undecided"].includes(key);
  return isNumber ? brief(String(value), 24) : shortened(String(value));
}
