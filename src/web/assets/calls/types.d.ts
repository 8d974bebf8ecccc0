// The types of the calls, and what the page makes of them.

import type { Answer, Candidate, Choice, Envelope, Progress, Request, Step } from "./json.js";

export * from "./json.js";

export type Piece = NonNullable<Choice["piece"]>;
export type Stacks = Step["stacks"];
/** A position with all of its stacks. */
export type Frame = Step & { size: number; komi: number };
/** What a position is worth. */
export type Outlook = Omit<Candidate, "moves">;
/** A game that could not be read. */
export type Broken = { error: string };

type Names<Union> = Union extends unknown ? keyof Union : never;
type Named<Union, Name extends string> = Union extends Record<Name, infer Value> ? Value : never;

export type CallName = Names<Request>;
export type RequestOf<Name extends CallName> = Named<Request, Name>;
export type AnswerOf<Name extends CallName> = Named<Answer, Name>;
export type ProgressOf<Name extends CallName> = Named<Progress, Name>;

export type Transport = (
  call: { json: string; file?: ArrayBuffer; searches: boolean; hasGames: boolean },
  signal: AbortSignal,
  receive: (envelope: Envelope) => void,
) => Promise<void>;
