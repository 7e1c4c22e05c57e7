// The board of a lesson, a puzzle or a mistake that is tried again.

import { askAgain, showLine, tryMove } from "../control/exercise.js";
import { h } from "../dom.js";
import { MARKS } from "../game.js";
import { update } from "../state.js";
import { boardView, emptyBoardView, keysView } from "./board.js";
import { stepsView } from "./moves.js";
import { button, PRIMARY, statusView } from "./parts.js";
import { lastMoveInWords, whyUnplayable } from "./words.js";

/**
 * `actions` follow any "Try again", and `rest` is below them.
 * @type {(exercise: Exercise, actions: Child, rest?: Child) => View}
 */
export function exerciseView(exercise, actions, rest) {
  const { stage, board, moves, line, shown, pending } = exercise;
  const { title, text } = exercise.news ?? exercise;
  const asked = stage === "asked";
  /** @type {BoardOptions} */
  const options = {
    onPlay: asked ? (move) => tryMove(exercise, move) : undefined,
    onMiss(move) {
      if (asked && board)
        update(exercise, { news: { title, text: whyUnplayable(board.game, move) } });
    },
    sendsTo: board?.sendsTo,
    pending,
  };
  const spoken = board ? lastMoveInWords(board.game) : "";
  const again = stage === "wrong" && button("Try again", () => askAgain(exercise), "undo", PRIMARY);
  const steps =
    stage === "wrong" &&
    line.length > 2 &&
    stepsView(shown, line.length, (count) => showLine(exercise, count));
  return h(
    "div.table.study.exercise",
    { class: [stage] },
    statusView(MARKS[moves.length % MARKS.length], title, text, spoken),
    h("div.stage", {}, h("div", {}, board ? boardView(board.game, options) : emptyBoardView())),
    h("div.panel", {}, h("div.actions", {}, again, actions), steps, rest),
    keysView(),
  );
}
