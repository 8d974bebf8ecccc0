// Everything that the package exports, on either host.

export { Game, PtnGame, formatMove, parseMove, readGames } from "./bindings.js";
export { WaystoneError } from "./boundary.js";
export { Engine } from "./engine.js";
export { TeiSession } from "./tei.js";
export * from "./types.js";
