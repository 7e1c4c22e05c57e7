import "./first.js";
import { openGame, showPly } from "../control/visit.js";
import { movesOf, tokenOf } from "../game.js";
import { state } from "../state.js";
import { gameView } from "../views/game.js";
import { headline } from "../views/words.js";

/** @type {PageScreen} */
export const gameScreen = {
  open: openGame,
  view: () => state.visit && gameView(state.visit),
  title: () => (state.visit?.game ? headline(state.visit.game) : ""),
  step(_down, across) {
    const { visit } = state;
    if (!visit?.game || !across) return false;
    showPly(visit, (visit.ply ?? movesOf(visit.game).length) + across);
    return true;
  },
  isBusy() {
    const { game, busy } = state.visit ?? {};
    const clockRuns = game?.turnDeadline && tokenOf(game, game.turn);
    return !!(busy || clockRuns);
  },
};
