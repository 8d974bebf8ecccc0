// A classic worker that speaks TEI, one line a message, as PTN Ninja expects of its built-in engine: it
// greets unasked. Lines that arrive while it loads wait their turn.

{
  const starting = import("./web.js").then(
    ({ TeiSession }) => {
      const session = new TeiSession((line) => postMessage(line));
      session.done.then(() => close(), reportError);
      session.send("tei");
      return session;
    },
    (error) => {
      postMessage(`info error ${error.message}`);
      // PTN Ninja shows only what reaches the worker's `onerror`.
      reportError(error);
    },
  );

  onmessage = async ({ data }) => {
    const session = await starting;
    for (const line of String(data).split("\n")) session?.send(line);
  };
}
