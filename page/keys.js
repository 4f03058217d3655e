/** The keys, which are Golly's where it has them and the browser allows. One table both runs and lists them. */

import { make, part } from "./dom.js";

/**
 * @typedef {object} Binding
 * @property {string[]} keys As `event.key` names them, after `Ctrl+` or `Shift+`.
 * @property {string} about
 * @property {string | ((key: string) => unknown)} [act] The id of a button, or a function. Without one, it is only listed.
 * @property {() => boolean} [when]
 */

/** @type {Record<string, string>} */
const SHOWN_AS = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Escape: "Esc" };

/**
 * Of the bindings of a key, the first that applies is taken.
 * @param {Record<string, Binding[]>} groups By their titles.
 */
export function useKeys(groups) {
  const bindings = Object.values(groups).flat();
  addEventListener("keydown", (event) => {
    const key = nameOf(event);
    if (event.defaultPrevented || event.altKey || document.querySelector("dialog[open]")) return;
    if (key === "Escape") part("canvas").focus();
    else if (isTyping(event) || isOwnKeyOfFocus(key) || (key === "Ctrl+c" && String(getSelection()))) return;
    const act = bindings.find(({ keys, when }) => keys.includes(key) && (when?.() ?? true))?.act;
    if (!act) return;
    event.preventDefault();
    if (typeof act === "string") part(act).click();
    else act(key);
  });
  // A button that the mouse has pressed must not take the next Enter or Space.
  addEventListener("click", (event) => {
    const isOnButton = event.target instanceof Element && event.target.closest("button") === document.activeElement;
    if (event.detail > 0 && isOnButton && !document.querySelector("dialog[open]")) part("canvas").focus();
  });

  const spelt = (/** @type {string} */ key) => key.replace(/\w+$| $/, (last) => SHOWN_AS[last] ?? last);
  const shown = (/** @type {string} */ key) => make("kbd", {}, spelt(key));
  const row = (/** @type {Binding} */ { keys, about }) => [make("dt", {}, ...keys.map(shown)), make("dd", {}, about)];
  // The first group outranks the others, but seldom applies.
  const [rarest, ...others] = Object.entries(groups);
  for (const [title, group] of [...others, rarest]) {
    part("keys").append(
      make("section", {}, make("h3", {}, title), make("dl", {}, ...group.filter(({ about }) => about).flatMap(row))),
    );
  }
  for (const { keys, act } of bindings) {
    const control = typeof act === "string" && part(act);
    if (control)
      control.title = `${control.title || control.ariaLabel || control.textContent?.trim()} (${spelt(keys[0])})`;
  }
}

/** @param {Event} event */
export function isTyping({ target }) {
  return target instanceof Element && target.matches("input, textarea, select");
}

/** @param {string} key */
function isOwnKeyOfFocus(key) {
  const focus = document.activeElement;
  const scrolls = focus?.closest("#log, #panel") && key.startsWith("Arrow");
  return scrolls || (focus?.matches("button, summary") && ["Enter", " "].includes(key));
}

/**
 * A sign such as `>` has its Shift in it.
 * @param {KeyboardEvent} event
 */
function nameOf({ key = "", ctrlKey, metaKey, shiftKey }) {
  const isLetter = /^[a-z]$/i.test(key);
  const showsShift = shiftKey && (isLetter || key.length > 1 || key === " ");
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${showsShift ? "Shift+" : ""}${isLetter ? key.toLowerCase() : key}`;
}
