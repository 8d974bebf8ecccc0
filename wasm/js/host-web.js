// Browsers. A busy worker gets no messages, and shared memory needs a cross-origin isolated page. So a job's
// stop signal is a blob URL: the page revokes it, and the worker's next synchronous request for it fails.

const NETWORK_TIMEOUT_MS = 120_000;

const newSignal = () => URL.createObjectURL(new Blob());

/** @param {string} url */
function answers(url) {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", url, false);
    request.send();
  } catch {
    return false;
  }
  return request.status === 200;
}

/** Where the page's policy blocks the signals, every search would seem to be stopped. */
export function checkSignals() {
  const signal = newSignal();
  const works = answers(signal);
  URL.revokeObjectURL(signal);
  if (!works) throw new Error("the page's Content-Security-Policy must allow `connect-src blob:`");
}

/** @type {import("./internal.js").Host} */
export const host = {
  pollMs: 20,
  isRaised: (signal) => !answers(signal),

  async compile() {
    const url = new URL("./bindings_bg.wasm", import.meta.url);
    const response = await fetch(url).catch(() => Promise.reject(new Error(`${url} did not answer`)));
    if (!response.ok) throw new Error(`${url} answered ${response.status}`);
    // Streaming would fail on servers that do not know the media type.
    return WebAssembly.compile(await response.arrayBuffer());
  },

  read(url) {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.responseType = "arraybuffer";
    request.timeout = NETWORK_TIMEOUT_MS;
    try {
      request.send();
    } catch {
      throw new Error(`${url} did not answer`);
    }
    if (request.status !== 200) throw new Error(`${url} answered ${request.status}`);
    return new Uint8Array(request.response);
  },

  spawn(receive, fail) {
    const worker = new Worker(new URL("./jobs-web.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => receive(data);
    worker.onerror = (event) => {
      event.preventDefault();
      fail(event.message ?? "its scripts could not be loaded");
    };
    let signal = "";
    const stop = () => URL.revokeObjectURL(signal);
    return {
      start(order) {
        signal = newSignal();
        worker.postMessage({ ...order, signal });
      },
      stop,
      rest: stop,
      end() {
        stop();
        worker.terminate();
      },
    };
  },
};
