// The searching worker's entry in a browser.

import { checkSignals, host } from "./host-web.js";
import { obey } from "./jobs.js";

checkSignals();
onmessage = ({ data }) => obey(host, data, (reply) => postMessage(reply));
