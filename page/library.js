/** The library: patterns to search, open or paste. */

/** @import { Editor } from "./editor.js" */
/** @import { FloatingPaste } from "./paste.js" */
/** @import { Session } from "./session.js" */
/** @import { Sketches } from "./sketches.js" */
import { button, byId, field, make, onClick, onSubmit, part } from "./dom.js";

/** @typedef {{ name: string, about: string, source: string, typed: string, isSmall: boolean }} Item */
/** @typedef {{ title: string, items: Item[] }} Shelf */

/** A shelf shows so many patterns until it is asked for all. */
const FIRST_SHOWN = 30;
const THUMBNAIL = 96;

/**
 * @param {Session} session
 * @param {Sketches} sketches
 * @param {Editor} editor
 * @param {FloatingPaste} floating
 */
export function useLibrary(session, sketches, editor, floating) {
  const dialog = byId("open-dialog", HTMLDialogElement);
  /** @type {Shelf[]} */
  let shelves = [];

  const load = async (/** @type {Item} */ { typed }) => {
    dialog.close();
    part("canvas").focus();
    await editor.edit(`load ${typed}`);
  };
  const card = (/** @type {Item} */ item) => {
    const open = button("", () => load(item), { class: "open", title: item.about, "aria-label": item.name });
    const picture = item.isSmall
      ? sketches.of(item.source, THUMBNAIL)
      : make("span", { class: "sketch large" }, "large");
    open.append(picture, make("b", {}, item.name), make("small", {}, item.about));
    const paste = () => {
      dialog.close();
      floating.float(item.source, item.typed, () => load(item));
    };
    return make(
      "li",
      {},
      open,
      button("+", paste, { class: "add", title: "Paste it", "aria-label": `Paste ${item.name}` }),
    );
  };
  const section = (/** @type {Shelf} */ { title, items }) => {
    const list = make("ul", {}, ...items.slice(0, FIRST_SHOWN).map(card));
    const more = button(`Show all ${items.length}`, () => {
      list.append(...items.slice(FIRST_SHOWN).map(card));
      list.children[FIRST_SHOWN].querySelector("button")?.focus();
      more.remove();
    });
    return make("section", {}, make("h3", {}, title), list, ...(items.length > FIRST_SHOWN ? [more] : []));
  };
  const matching = () => {
    const words = field("library-search")
      .value.toLowerCase()
      .split(/[\s-]+/);
    const matches = (/** @type {Item} */ { name, about }) =>
      words.every((word) => `${name} ${about}`.toLowerCase().includes(word));
    return shelves
      .map(({ title, items }) => ({ title, items: items.filter(matches) }))
      .filter(({ items }) => items.length);
  };
  const show = () => {
    const sections = matching().map(section);
    part("shelves").replaceChildren(
      ...(sections.length ? sections : [make("p", { class: "faint" }, "Nothing has that name.")]),
    );
  };
  const open = async () => {
    dialog.showModal();
    field("library-search").select();
    sketches.forget();
    if (shelves.length) show();
    // Drawing the same shelves again would take the focus from a card.
    const present = (await session.ask("library", {})) ?? [];
    if (JSON.stringify(present) === JSON.stringify(shelves)) return;
    shelves = present;
    show();
  };

  onClick("open", open);
  onClick("welcome-open", open);
  onClick("welcome-gun", () => editor.edit("load gosper-gun"));
  onClick("welcome-draw", () => part("new").click());
  field("library-search").addEventListener("input", show);
  onSubmit("library-form", () => {
    const all = matching().flatMap(({ items }) => items);
    const best = all.find(({ name }) => name === field("library-search").value) ?? all[0];
    if (best) load(best);
  });
}
