// What the package's scripts pass among themselves.

import type { ErrorCode } from "./types.js";

/** What differs between browsers and Node.js. */
export interface Host {
  compile(): Promise<WebAssembly.Module>;
  /** Blocks, so it is for workers. */
  read(url: URL): Uint8Array;
  spawn(receive: (reply: Reply) => void, fail: (message: string) => void): Link;
  /** Asked by the worker in the middle of a job. */
  isRaised(signal: string): boolean;
  /** The time between two such questions. */
  pollMs: number;
}

/** A worker, seen from outside. */
export interface Link {
  start(order: Order): void;
  /** Raises the running job's signal. */
  stop(): void;
  /** Called when the job has been answered. */
  rest(): void;
  end(): void;
}

export type Job =
  | { name: "obey"; line: string }
  | { name: "search" | "review" | "solveTinue"; ptn: string; options: object }
  | { name: "setHash"; megabytes: number }
  | { name: "addNetwork"; bytes: Uint8Array }
  | { name: "newGame" };

/** The first order brings the module. */
export type Order = { job: Job; module?: WebAssembly.Module };

export type Reply = { progress: unknown } | { result: unknown } | { code: ErrorCode; message: string };
