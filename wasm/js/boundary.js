// What the module imports, and the host that stands behind it.

import init, { initSync } from "./bindings.js";

/** @import { Host } from "./internal.js" */
/** @import { ErrorCode } from "./types.js" */

/** Something that Waystone refused or could not do. The message is fit to show to a user. */
export class WaystoneError extends Error {
  name = "WaystoneError";

  /**
   * @param {ErrorCode} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    /** The kind of fault. */
    this.code = code;
  }
}

/** @type {{ host: Host, module: WebAssembly.Module }} */
export let loaded;
let panic = "";
let signal = "";
let nextPoll = 0;

/**
 * Makes the bindings usable on this thread.
 * @param {Host} host
 */
export async function load(host) {
  try {
    loaded = { host, module: await host.compile() };
    await init({ module_or_path: loaded.module });
  } catch (error) {
    throw new WaystoneError("load", `cannot load Waystone's module: ${messageOf(error)}`);
  }
}

/**
 * The same in a worker, with the module that its parent compiled.
 * @param {Host} host
 * @param {WebAssembly.Module} module
 */
export function adopt(host, module) {
  loaded = { host, module };
  initSync({ module });
}

/** @param {unknown} error */
export function messageOf(error) {
  return panic || (error instanceof Error ? error.message : String(error));
}

/** @param {string} message */
export function recordPanic(message) {
  panic = message;
}

/**
 * JSON would turn NaN into `null`, which reads as no limit at all.
 * @param {unknown} value
 */
export function toJson(value = {}) {
  return JSON.stringify(value, (_, part) => (typeof part === "number" && !Number.isFinite(part) ? `${part}` : part));
}

/** @param {number} size */
export function readNetwork(size) {
  return loaded.host.read(new URL(`./networks/${size}x${size}.network`, import.meta.url));
}

/** @param {string} name */
export function readTheory(name) {
  return loaded.host.read(new URL(`./theory/${name}`, import.meta.url));
}

/** @param {string} next The stop signal of the job that starts now. */
export function watch(next) {
  signal = next;
  nextPoll = performance.now() + loaded.host.pollMs;
}

/** A search asks this thousands of times a second, which is more often than the host can answer. */
export function isStopped() {
  if (performance.now() < nextPoll) return false;
  const stopped = loaded.host.isRaised(signal);
  nextPoll = performance.now() + loaded.host.pollMs;
  return stopped;
}
