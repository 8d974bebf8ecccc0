// The outside of the worker that searches.

import { WaystoneError, loaded } from "./boundary.js";

/** @import { Job, Link, Reply } from "./internal.js" */

/**
 * @typedef {object} Turn
 * @property {Job} job
 * @property {AbortSignal} [signal] Stops the job, which still answers.
 * @property {(progress: any) => void} [onProgress]
 * @property {(result: any) => void} resolve
 * @property {(error: WaystoneError) => void} reject
 */

/** Gives a worker its jobs in turn. The worker starts with the first of them. */
export class Runner {
  /** @type {Turn[]} The first is running. */
  #turns = [];
  /** @type {Link | undefined} */
  #link;
  /** @type {WaystoneError | undefined} */
  #ended;
  #stop = () => this.#link?.stop();

  /**
   * @param {Job} job
   * @param {Pick<Turn, "signal" | "onProgress">} [listeners]
   * @returns {Promise<any>}
   */
  run(job, { signal, onProgress } = {}) {
    return new Promise((resolve, reject) => {
      if (this.#ended) throw this.#ended;
      // A job that cannot be posted must not get into the queue.
      const turn = { job: structuredClone(job), signal, onProgress, resolve, reject };
      if (this.#turns.push(turn) === 1) this.#start();
    });
  }

  /** @param {WaystoneError} cause What every unfinished or later job is rejected with. */
  end(cause) {
    this.#ended ??= cause;
    this.#link?.end();
    this.#turns[0]?.signal?.removeEventListener("abort", this.#stop);
    for (const turn of this.#turns.splice(0)) turn.reject(cause);
  }

  #start() {
    const { job, signal } = this.#turns[0];
    const module = this.#link ? undefined : loaded.module;
    this.#link ??= loaded.host.spawn(
      (reply) => this.#receive(reply),
      (message) => this.#crash(message),
    );
    this.#link.start({ job, module });
    if (signal?.aborted) this.#stop();
    else signal?.addEventListener("abort", this.#stop);
  }

  /** @param {Reply} reply */
  #receive(reply) {
    if (this.#ended) return;
    const turn = this.#turns[0];
    if ("progress" in reply) return turn.onProgress?.(reply.progress);
    if ("result" in reply) turn.resolve(reply.result);
    else if (reply.code === "crash") return this.#crash(reply.message);
    else turn.reject(new WaystoneError(reply.code, reply.message));
    turn.signal?.removeEventListener("abort", this.#stop);
    this.#link?.rest();
    this.#turns.shift();
    if (this.#turns.length > 0) this.#start();
  }

  /** @param {string} message */
  #crash(message) {
    this.end(new WaystoneError("crash", `Waystone's worker failed: ${message}`));
  }
}
