// Carries a call to `waystone serve`, which answers in lines of JSON. Closing the connection ends a search.

const TOO_LONG = "the game is too long for “waystone serve”. “waystone annotate” takes one of any length";

/** @returns {never} */
function unreachable() {
  throw new Error("Waystone does not answer. Is “waystone serve” still running?");
}

/** @type {import("./types.js").Transport} */
export async function overHttp(request, _searches, signal, receive) {
  const response = await fetch("call", { method: "POST", body: request, signal }).catch(unreachable);
  if (response.status === 413) throw new RangeError(TOO_LONG);
  if (!response.ok || !response.body) throw new Error((await response.text().catch(unreachable)).trim());
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { done, value } = await reader.read().catch(unreachable);
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) if (line) receive(JSON.parse(line));
  }
}
