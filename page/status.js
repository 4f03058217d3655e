/** What the page says of the universe and of the program: the numbers, the progress, and any trouble. */

/** @import { Session, Status } from "./session.js" */
import { byId, field, make, onClick, part } from "./dom.js";
import { brief } from "./numbers.js";

/** A command shows its progress once it has taken so many seconds. */
const SLOW = 0.4;
const TOAST_TIME = 9000;

/** @param {Session} session */
export function showStatus(session) {
  session.listeners.push(show);
  session.onTrouble = toast;
  session.onGone = (isGone) => {
    part("gone").hidden = !isGone;
  };
  onClick("toast-close", dismissToast);
}

/** @param {Status} status */
function show({ present, notes, busy }) {
  part("busy").hidden = !busy || busy.seconds < SLOW;
  part("busy-command").textContent = busy?.command ?? "";
  part("busy-progress").textContent = busy?.progress.replaceAll("|", "·") ?? "";
  if (present?.error) toast("error", `The pattern cannot be drawn: ${present.error}`);
  if (present) {
    byId("undo", HTMLButtonElement).disabled = !present.canUndo;
    byId("redo", HTMLButtonElement).disabled = !present.canRedo;
  }
  if (present?.facts) {
    const { generation, population, bounds, rule } = present.facts;
    showNumber("generation", generation);
    showNumber("population", population);
    part("size").textContent = bounds ? `${brief(bounds.width, 9)} × ${brief(bounds.height, 9)}` : "empty";
    part("welcome").hidden = bounds !== null || present.canUndo;
    if (field("rule").defaultValue !== rule) Object.assign(field("rule"), { defaultValue: rule, value: rule });
  }
  if (notes) {
    document.title = notes.name ? `${notes.name} · hashlife` : "hashlife";
    part("about").replaceChildren(
      make("h2", {}, notes.name ?? "No name"),
      make("p", { class: "faint" }, notes.author ?? ""),
      make("pre", {}, notes.comments.join("\n") || "This pattern has no comments."),
    );
  }
}

/**
 * @param {string} id
 * @param {string} digits
 */
function showNumber(id, digits) {
  Object.assign(part(id), { textContent: brief(digits), title: digits.slice(0, 1000) });
}

let toastTimer = 0;

/**
 * @param {"error" | "warning" | "note"} kind
 * @param {string} text
 */
export function toast(kind, text) {
  // A dialog would cover it.
  (document.querySelector("dialog[open]") ?? part("stage")).append(part("toast"));
  Object.assign(part("toast"), { hidden: false, className: `card ${kind}` });
  part("toast-text").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(dismissToast, kind === "note" ? TOAST_TIME / 4 : TOAST_TIME);
}

export function dismissToast() {
  part("toast").hidden = true;
}
