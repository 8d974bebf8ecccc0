// A TEI session: the inbox on this thread, which never waits, and the interpreter in a worker.

import { Inbox, maxLineBytes } from "./bindings.js";
import { WaystoneError, messageOf } from "./boundary.js";
import { Runner } from "./runner.js";

/** Speaks the Tak Engine Interface, with an engine of its own. */
export class TeiSession {
  #inbox = new Inbox();
  #runner = new Runner();
  #stopper = new AbortController();
  #emit;
  /** Ends the wait for the client. */
  #wake = () => {};

  /** @param {(line: string) => void} emit Is given each line of output, without a line ending. */
  constructor(emit) {
    this.#emit = emit;
    /** Resolves after `quit` or `close`, once everything is answered. Rejects if the engine fails. */
    this.done = this.#serve();
  }

  /** @param {string} line One line of input. */
  send(line) {
    this.#inbox.receive(line.slice(0, maxLineBytes() + 1));
    this.#react();
  }

  /** The end of input: what was sent is obeyed, but searches that have no limit are stopped. */
  close() {
    this.#inbox.close();
    this.#react();
  }

  #react() {
    if (this.#inbox.stopped) this.#stopper.abort();
    for (let count = this.#inbox.takeReadies(); count > 0; count--) this.#emit("readyok");
    this.#wake();
  }

  /** @returns {Promise<void>} */
  #change() {
    return new Promise((resolve) => (this.#wake = resolve));
  }

  async #serve() {
    try {
      for (;;) {
        const line = this.#inbox.nextLine();
        if (line !== undefined) await this.#obey(line);
        else if (this.#inbox.closed) return;
        else await this.#change();
      }
    } catch (error) {
      this.#inbox.close();
      this.#emit(`info error ${messageOf(error).replace(/\s+/g, " ")}`);
      throw error;
    } finally {
      this.#runner.end(new WaystoneError("stopped", "the session is over"));
    }
  }

  /** @param {string} line */
  async #obey(line) {
    if (this.#stopper.signal.aborted) this.#stopper = new AbortController();
    this.#react();
    const best = await this.#runner.run(
      { name: "obey", line },
      { signal: this.#stopper.signal, onProgress: this.#emit },
    );
    if (!best) return;
    await this.#hold(best.holdMs);
    this.#emit(best.line);
  }

  /** @param {number} milliseconds */
  async #hold(milliseconds) {
    let held = milliseconds > 0;
    const release = () => {
      held = false;
      this.#wake();
    };
    // Timers cannot count beyond 32 bits.
    const timer = held && milliseconds < 2 ** 31 ? setTimeout(release, milliseconds) : undefined;
    while (held && this.#inbox.listening) await this.#change();
    clearTimeout(timer);
  }
}
