import { state, update } from "../state.js";
import { startView } from "../views/start.js";

/** @type {PageScreen} */
export const startScreen = {
  open: () => update(state, { startProblem: null }),
  view: startView,
  isBusy: () => state.creating,
};
