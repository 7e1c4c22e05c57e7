import { openHome } from "../control/lobby.js";
import { state } from "../state.js";
import { startView } from "../views/start.js";

/** @type {PageScreen} */
export const startScreen = {
  open: openHome,
  view: () => state.home && startView(state.home),
  isBusy: () => state.creating || state.seeking,
};
