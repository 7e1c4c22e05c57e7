import "./first.js";
import { stepThroughLine } from "../control/exercise.js";
import { openGame, showPly } from "../control/visit.js";
import { movesOf, tokenOf } from "../game.js";
import { state } from "../state.js";
import { gameView } from "../views/game.js";
import { retryView } from "../views/mistakes.js";
import { headline } from "../views/words.js";

/** @type {PageScreen} */
export const gameScreen = {
  open: openGame,
  view() {
    const { visit, exercise } = state;
    if (exercise && visit?.game && visit.verdicts) {
      return retryView(visit, visit.game, visit.verdicts, exercise);
    }
    return visit && gameView(visit);
  },
  title: () => (state.visit?.game ? headline(state.visit.game) : ""),
  step(down, across) {
    if (state.exercise) return stepThroughLine(down, across);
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
