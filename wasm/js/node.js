// The package's entry under Node.js.

import { load } from "./boundary.js";
import { host } from "./host-node.js";

await load(host);

export * from "./api.js";
