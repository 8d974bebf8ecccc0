// The searching worker's entry under Node.js.

import { parentPort } from "node:worker_threads";
import { STOP, host } from "./host-node.js";
import { obey } from "./jobs.js";

parentPort?.on("message", (order) => {
  // A stop that arrives here came too late for its job.
  if (order !== STOP) obey(host, order, (reply) => parentPort?.postMessage(reply));
});
