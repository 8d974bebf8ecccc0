// One piece of work at a time: starting another cancels it, and one that fails can be tried again.

import { button, html } from "./dom.js";
import { messageOf } from "./words.js";

export class Errand {
  #running = new AbortController();
  #onChange;
  #again = () => {};
  isBusy = false;
  /** Why the last one failed. */
  error = "";

  /** @param {() => void} onChange Called when work ends, in success or failure. */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  cancel() {
    this.#running.abort();
    [this.isBusy, this.error] = [false, ""];
  }

  /**
   * @param {(signal: AbortSignal) => Promise<void>} work
   * @param {string} [consequence] What a failure means, to stand before its cause.
   */
  async run(work, consequence = "") {
    this.cancel();
    const { signal } = (this.#running = new AbortController());
    this.isBusy = true;
    try {
      await work(signal);
    } catch (error) {
      if (signal.aborted) return;
      this.error = `${consequence} ${messageOf(error)}`.trim();
      this.#again = () => {
        this.run(work, consequence);
        this.#onChange();
      };
    }
    if (signal.aborted) return;
    this.isBusy = false;
    this.#onChange();
  }

  /** The failure and a button to try again, if there was one. */
  alert() {
    return (
      this.error !== "" &&
      html(
        "p",
        { class: "alert", role: "alert" },
        html("span", {}, this.error),
        button("Try again", () => this.#again()),
      )
    );
  }
}

/**
 * A short wait, so that someone who steps quickly through a game starts no searches.
 * @param {AbortSignal} signal
 */
export const settle = (signal) => pause(150, signal);

/**
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 */
export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}
