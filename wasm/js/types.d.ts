// The plain data that the package takes and gives. Results have the fields that the command line prints with `--json`.

import type * as json from "./json.js";

export * from "./json.js";

export type ErrorCode =
  "argument" | "rules" | "position" | "spelling" | "illegal" | "ptn" | "network" | "load" | "stopped" | "crash";

export type Wdl = json.Line["wdl"];
export type Searched = Pick<json.Analysis, "tps" | "result" | "repetition" | "nodes" | "time_ms">;

/** `onProgress` is called after each depth. */
export type SearchOptions = json.SearchOptions & {
  signal?: AbortSignal;
  onProgress?: (analysis: json.Analysis) => void;
};
export type TinueOptions = json.TinueOptions & { signal?: AbortSignal };
export type ReviewOptions = json.ReviewOptions & {
  signal?: AbortSignal;
  onProgress?: (progress: json.Progress) => void;
};

/** `ptn` is the proof, if that was asked for. */
export type Tinue = json.Tinue & { ptn: string | null };
/** `ptn` is the game with its marks, comments and better lines. */
export type Review = json.Review & { ptn: string };
