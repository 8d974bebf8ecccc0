// Reads games from what people paste, drop or choose. A long text goes to the engine in passages, as a request is limited.

import { button, html } from "./dom.js";
import { call } from "./engine.js";

/** Within the size of a request, even at three bytes each. */
const PASSAGE_CHARACTERS = 20_000;
const MOST_MEGABYTES = 8;
const TOO_LARGE = `the page reads up to ${MOST_MEGABYTES} MB at a time. “waystone annotate” takes files of any size`;
/** The first tag after a line of something else. */
const GAME_START = /^[ \t]*[^[\s].*\n\s*(?=\[\w+\s+["“])/gm;

/**
 * Cuts a text between its games, or between its lines if it has no tags.
 * @param {string} text
 */
function* passages(text) {
  const cuts = [...text.matchAll(/^\s*\[/m.test(text.slice(0, PASSAGE_CHARACTERS)) ? GAME_START : /\n/g)].map(
    (match) => match.index + match[0].length,
  );
  let [start, last, line] = [0, 0, 1];
  for (const cut of [...cuts, text.length]) {
    if (cut - start > PASSAGE_CHARACTERS && last > start) {
      const passage = text.slice(start, last);
      yield { text: passage, line };
      [start, line] = [last, line + passage.split("\n").length - 1];
    }
    last = cut;
  }
  yield { text: text.slice(start), line };
}

/**
 * In UTF-8, UTF-16 or Windows-1252, as on the command line.
 * @param {File} file
 */
async function textOf(file) {
  if (file.size > MOST_MEGABYTES << 20) throw new Error(TOO_LARGE);
  const buffer = await file
    .arrayBuffer()
    .catch(() => Promise.reject(new Error(`${file.name} is no file that can be read`)));
  const [first, second] = new Uint8Array(buffer);
  if ((first === 0xff && second === 0xfe) || second === 0) return new TextDecoder("utf-16le").decode(buffer);
  if ((first === 0xfe && second === 0xff) || first === 0) return new TextDecoder("utf-16be").decode(buffer);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(buffer);
  } catch {
    return new TextDecoder("windows-1252").decode(buffer);
  }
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
    const [name, whole] = typeof source === "string" ? ["", source] : [`${source.name}, `, await textOf(source)];
    if (whole.length > MOST_MEGABYTES << 20) throw new Error(TOO_LARGE);
    for (const passage of passages(whole.replace(/\r{1,2}\n|\r/g, "\n"))) {
      const read = await call("read", { ...passage, size }, signal).catch((error) => {
        // One game that the server finds too long does not cost the others.
        if (error instanceof RangeError) return [{ error: `line ${passage.line}: ${error.message}` }];
        throw error;
      });
      games.push(...read.map((game) => ("error" in game ? { error: name + game.error } : game)));
    }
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
