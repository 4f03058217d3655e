/** Files that come from the browser, and downloads. */

/** @import { Editor } from "./editor.js" */
/** @import { Session } from "./session.js" */
import { boxText } from "./camera.js";
import { byId, field, make, onClick, onSubmit, part } from "./dom.js";
import { toast } from "./status.js";

/** The program takes no more. */
const LARGEST_FILE = 63 << 20;

/**
 * @param {Session} session
 * @param {() => void} pause Ends a run.
 */
export function useUploads(session, pause) {
  const open = async (/** @type {string} */ name, /** @type {Blob} */ content) => {
    if (content.size > LARGEST_FILE) return toast("error", `${name} is over 63 MiB; type 'load' and its path instead.`);
    pause();
    if (!(await session.open(name, content)).done) return;
    byId("open-dialog", HTMLDialogElement).close();
    part("canvas").focus();
  };
  onClick("pick", () => field("file").click());
  field("file").addEventListener("change", async () => {
    const file = field("file").files?.[0];
    if (file) await open(file.name, file);
    field("file").value = "";
  });
  onSubmit("text-form", () => open("text", new Blob([byId("pattern-text", HTMLTextAreaElement).value])));
  addEventListener("dragover", (event) => {
    event.preventDefault();
    part("stage").classList.add("dropping");
  });
  addEventListener("dragleave", () => part("stage").classList.remove("dropping"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    part("stage").classList.remove("dropping");
    const [file, text] = [event.dataTransfer?.files[0], event.dataTransfer?.getData("text/plain")];
    if (file) open(file.name, file);
    else if (text) open("text", new Blob([text]));
  });
}

/**
 * @param {Session} session
 * @param {Editor} editor
 */
export function useDownloads(session, editor) {
  const [dialog, format] = [byId("save-dialog", HTMLDialogElement), byId("format", HTMLSelectElement)];
  session.listeners.push(({ notes }) => {
    if (notes) field("file-name").placeholder = notes.name?.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60) || "pattern";
  });

  const download = async (/** @type {string} */ extension, /** @type {object} */ more = {}) => {
    const bytes = await session.bytes("export", { format: extension, ...more });
    if (!bytes) return;
    const href = URL.createObjectURL(new Blob([bytes]));
    make("a", { href, download: `${field("file-name").value || field("file-name").placeholder}.${extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    dialog.close();
  };
  onClick("save", () => {
    Object.assign(field("only-selection"), { disabled: !editor.selection, checked: false });
    dialog.showModal();
  });
  format.addEventListener("change", () => {
    part("gif-options").hidden = format.value !== "gif";
  });
  onSubmit("save-form", () => {
    const rect = field("only-selection").checked && editor.selection ? boxText(editor.selection).split(" ") : undefined;
    return download(format.value, {
      rect,
      frames: [field("frames").valueAsNumber || 1, field("frame-step").value || "1"],
    });
  });
  onClick("save-commands", () => download("hl"));
  // A download may take long, and the dialog covers Stop.
  dialog.addEventListener("cancel", () => part("busy").hidden || session.stop());
}
