// Reads games from what people paste, drop or choose. The engine gets their bytes as they are.

import { button, html } from "../common/dom.js";
import { call } from "./engine.js";

const MOST_MEGABYTES = 8;
const TOO_LARGE = `the page reads up to ${MOST_MEGABYTES} MB at a time. “waystone annotate” takes files of any size`;

/** @param {Blob} blob */
async function bytesOf(blob) {
  if (blob.size > MOST_MEGABYTES << 20) throw new Error(TOO_LARGE);
  return blob.arrayBuffer().catch(() => Promise.reject(new Error("this is no file that can be read")));
}

/**
 * Every game of the sources, or why it could not be read.
 * @param {(File | string)[]} sources
 * @param {AbortSignal} signal
 * @param {number} [size] For games that do not state theirs.
 */
export async function readGames(sources, signal, size) {
  const games = [];
  for (const source of sources) {
    const [name, blob] = typeof source === "string" ? ["", new Blob([source])] : [`${source.name}, `, source];
    // One file that is refused does not cost the others.
    const read = await bytesOf(blob)
      .then((file) => call("read", { size }, signal, { file }))
      .catch((error) => [{ error: String(error.message) }]);
    signal.throwIfAborted();
    for (const game of read) games.push("error" in game ? { error: name + game.error } : game);
  }
  if (games.length === 0) throw new Error("there is no game in it");
  return games;
}

/**
 * @param {string} label
 * @param {(files: File[]) => void} onFiles
 */
export function fileButton(label, onFiles) {
  const input = html("input", { type: "file", multiple: true, hidden: true });
  input.addEventListener("change", () => {
    if (input.files?.length) onFiles([...input.files]);
    input.value = "";
  });
  return [button(label, () => input.click()), input];
}

/**
 * Takes what is dropped or pasted anywhere on the page, but for text that goes into a field.
 * @param {(sources: (File | string)[]) => void} take
 */
export function onDropOrPaste(take) {
  /**
   * @param {Event} event
   * @param {DataTransfer | null} data
   */
  const receive = (event, data) => {
    const isForField = event.target instanceof Element && event.target.closest("input, textarea, dialog");
    const text = isForField ? "" : data?.getData("text/plain").trim();
    const sources = data?.files.length ? [...data.files] : text ? [text] : [];
    if (sources.length === 0) return;
    event.preventDefault();
    take(sources);
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => receive(event, event.dataTransfer));
  addEventListener("paste", (event) => receive(event, event.clipboardData));
}
