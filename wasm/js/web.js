// The package's entry in a browser.

import { load } from "./boundary.js";
import { host } from "./host-web.js";

await load(host);

export * from "./api.js";
