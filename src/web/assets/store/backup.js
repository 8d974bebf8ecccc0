// One file of all that the browser keeps. Importing it adds to what is there, and replaces nothing.

import { call } from "../calls/engine.js";
import { download } from "../common/dom.js";
import { counted } from "../common/words.js";
import { keepGame } from "./library.js";
import { adoptGame, savedText } from "./saved-game.js";
import { games, progress, puzzles } from "./shelves.js";
import { idOf } from "./storage.js";

/** @import { Kept, OwnPuzzle, Progress } from "./shelves.js" */
/** @typedef {{format: string, version: number, playing: string | null, games: Kept[], puzzles: OwnPuzzle[], progress: Progress[]}} Backup */

const FORMAT = "waystone-page";
const VERSION = 1;
const MOST_MEGABYTES = 256;

export function exportAll() {
  /** @type {Backup} */
  const backup = {
    format: FORMAT,
    version: VERSION,
    playing: savedText(),
    games: games.all(),
    puzzles: puzzles.all(),
    progress: progress.all(),
  };
  download("waystone-export.json", JSON.stringify(backup));
}

/**
 * @param {File} file
 * @returns {Promise<Backup>}
 */
async function read(file) {
  if (file.size > MOST_MEGABYTES << 20) throw new Error(`the page imports up to ${MOST_MEGABYTES} MB`);
  const backup = await file
    .text()
    .then(JSON.parse)
    .catch(() => null);
  if (backup?.format !== FORMAT) throw new Error(`${file.name} is no export from this page, or it was cut short`);
  if (backup.version !== VERSION) throw new Error(`${file.name} is from a later version of Waystone`);
  const areTexts = (/** @type {unknown[]} */ ...values) => values.every((value) => typeof value === "string");
  /** @type {Record<string, (item: any) => boolean>} */
  const checks = {
    games: (game) => areTexts(game.title, game.ptn) && Number.isFinite(game.touched),
    puzzles: ({ added, puzzle }) => Number.isFinite(added) && areTexts(puzzle?.start) && Array.isArray(puzzle.solution),
    progress: () => true,
  };
  for (const [name, check] of Object.entries(checks)) {
    const isSound = Array.isArray(backup[name]) && backup[name].every((item) => areTexts(item?.id) && check(item));
    if (!isSound) throw new Error(`in ${file.name}, the list “${name}” is damaged`);
  }
  return backup;
}

/**
 * @param {File} file
 * @param {AbortSignal} signal
 * @returns What came of it, in a sentence.
 */
export async function importAll(file, signal) {
  const backup = await read(file);
  // An unfinished game is played on here if there is none, and is kept for review otherwise.
  if (backup.playing && backup.playing !== savedText()) {
    const game = JSON.parse(backup.playing);
    const { record } = await call("duel", game, signal);
    if (!adoptGame(game) && game.moves.length > 0) keepGame(record, game.person);
  }
  // Two studies of one game both stay.
  const newGames = backup.games
    .filter((game) => games.get(game.id)?.ptn !== game.ptn)
    .map((game) => (games.get(game.id) ? { ...game, id: idOf(game.id + game.ptn) } : game))
    .filter((game) => !games.get(game.id));
  const newPuzzles = backup.puzzles.filter(({ id }) => !puzzles.get(id));
  const newProgress = backup.progress.filter(({ id, solved }) => !progress.get(id) || solved);
  await Promise.all([games.put(newGames), puzzles.put(newPuzzles), progress.put(newProgress)]);
  return `${counted(newGames.length, "game")} and ${counted(newPuzzles.length, "puzzle")} were added.`;
}
