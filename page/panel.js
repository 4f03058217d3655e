/** The side panel, which shows one pane at a time. */

import { onClick, part } from "./dom.js";

const PANES = ["ask", "soups", "plot", "about"];

export function usePanel() {
  for (const name of PANES) onClick(`show-${name}`, () => showPane(isShown(name) ? undefined : name));
}

/** @param {string | undefined} name */
export function showPane(name) {
  part("panel").hidden = !name;
  for (const each of PANES) {
    part(each).hidden = each !== name;
    part(`show-${each}`).ariaExpanded = String(each === name);
  }
  part("panel").dispatchEvent(new Event("change"));
}

/** @param {string} name */
export function isShown(name) {
  return !part("panel").hidden && !part(name).hidden;
}
