// Carries a call to `waystone serve`, which answers in lines of JSON. Closing the connection ends a search.

/** A search sends an empty line every few seconds, so a server that is silent for longer has hung. */
const SILENCE_MS = 10_000;

/** @returns {never} */
function unreachable() {
  throw new Error("Waystone does not answer. Is “waystone serve” still running?");
}

/** @type {import("./types.js").Transport} */
export async function overHttp({ json, file, hasGames }, signal, receive) {
  const body = new Blob([json, file ?? ""]);
  const end = new AbortController();
  signal.addEventListener("abort", () => end.abort());
  // Each megabyte of a file may take as long again.
  const watch = () => setTimeout(() => end.abort(), SILENCE_MS * (1 + body.size / 2 ** 20));
  let timer = watch();
  try {
    const request = { method: "POST", body, signal: end.signal };
    const response = await fetch(hasGames ? "call/file" : "call", request).catch(unreachable);
    if (!response.ok || !response.body) throw new Error((await response.text().catch(unreachable)).trim());
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let unfinished = ""; ;) {
      const { done, value } = await reader.read().catch(unreachable);
      if (done) return;
      clearTimeout(timer);
      timer = watch();
      const lines = value.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      for (const line of lines) if (line) receive(JSON.parse(line));
    }
  } finally {
    clearTimeout(timer);
  }
}
