/** The clipboard, which holds RLE both ways. */

/** @import { Editor } from "./editor.js" */
/** @import { FloatingPaste } from "./paste.js" */
/** @import { Session } from "./session.js" */
/** @import { Viewport } from "./viewport.js" */
import { boxText } from "./camera.js";
import { onClick } from "./dom.js";
import { isTyping } from "./keys.js";
import { toast } from "./status.js";

/**
 * @param {Session} session
 * @param {Viewport} viewport
 * @param {Editor} editor
 * @param {FloatingPaste} floating
 */
export function useClipboard(session, viewport, editor, floating) {
  /** What was last copied, for a browser that keeps its clipboard from the page. */
  let copied = "";

  /** With no selection, it copies the whole pattern. */
  const copy = async (/** @type {boolean} */ cuts) => {
    const rect = editor.selection && boxText(editor.selection);
    const bytes = await session.bytes("export", { format: "clipboard", rect: rect?.split(" ") });
    if (!bytes) return;
    copied = new TextDecoder().decode(bytes);
    await navigator.clipboard.writeText(copied).then(
      () => toast("note", "Copied as RLE."),
      () => toast("warning", "The browser kept its clipboard closed, but Paste works within this page."),
    );
    if (cuts && rect) editor.edit(`clear ${rect}`);
  };

  /** Into an empty universe, a pattern from elsewhere is opened, with its rule and comments. */
  const paste = async (/** @type {string} */ text) => {
    const open = () => session.open("clipboard", text);
    if (!text.trim()) return toast("note", "The clipboard has no text.");
    if (!viewport.facts?.bounds && text !== copied) return open();
    const bytes = await session.bytes("clip", {}, { content: text });
    const rle = bytes && new TextDecoder().decode(bytes);
    if (rle) floating.float(rle, rle, open);
  };

  onClick("copy", () => copy(false));
  onClick("cut", () => copy(true));
  onClick("paste", async () => paste(await navigator.clipboard.readText().catch(() => copied)));
  document.addEventListener("paste", (event) => {
    if (isTyping(event)) return;
    event.preventDefault();
    paste(event.clipboardData?.getData("text/plain") || copied);
  });
}
