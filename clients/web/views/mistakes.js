// What a review lets the person do about a mistake: try it again, see why, and play on from there.

import { tryMove } from "../control/exercise.js";
import { retriedNumber } from "../control/review.js";
import { startGame } from "../control/start.js";
import { h } from "../dom.js";
import { letterOf, MARKS, moverOf, movesOf, myMarks } from "../game.js";
import { retryLink, reviewLink } from "../links.js";
import { update } from "../state.js";
import { exerciseView } from "./exercise.js";
import { button, linkButton, PRIMARY } from "./parts.js";
import { FAULTS } from "./words.js";

/**
 * Whether the better move is still kept from the person, so that they can look for it.
 * @type {(visit: Visit, game: Game, verdict: Verdict) => boolean}
 */
export const isUnanswered = (visit, game, verdict) =>
  !!FAULTS[verdict.judgement] &&
  myMarks(game).includes(moverOf(verdict)) &&
  !visit.revealed.has(verdict.moveNumber);

/** @type {(game: Game, ply: number, mark: Mark) => View} */
function playOnButton(game, ply, mark) {
  const { variant, tiebreak } = game;
  const side = letterOf(mark).toLowerCase();
  const chosen = { variant, tiebreak, side, opponent: "computer", clock: "none", rated: false };
  const opening = movesOf(game).slice(0, ply).join(" ");
  return button("Play the computer from here", () => startGame(chosen, opening), "computer");
}

/** @type {(visit: Visit, game: Game, ply: number, verdict?: Verdict) => View} */
export function mistakeActionsView(visit, game, ply, verdict) {
  const fault = verdict && FAULTS[verdict.judgement] ? verdict : undefined;
  const hidden = fault && isUnanswered(visit, game, fault);
  const reveal = () => update(visit.revealed.add(ply));
  const own = myMarks(game);
  const mark = own.length === 1 ? own[0] : MARKS[ply % MARKS.length];
  return h(
    "div.actions.mistake",
    {},
    fault && linkButton("Try again", retryLink(game.id, ply), "undo", hidden ? PRIMARY : {}),
    hidden && button("Show the answer", reveal, "star"),
    fault?.line && !hidden && linkButton("Show why", `${retryLink(game.id, ply)}&why`, "forward"),
    ply < movesOf(game).length && playOnButton(game, ply, mark),
  );
}

/** @type {(visit: Visit, game: Game, verdicts: Verdict[], exercise: Exercise) => Child} */
export function retryView(visit, game, verdicts, exercise) {
  const verdict = verdicts[retriedNumber() - 1];
  if (!verdict) return null;
  const { moveNumber, best } = verdict;
  const next = verdicts.slice(moveNumber).find((each) => isUnanswered(visit, game, each));
  const actions = [
    exercise.stage === "asked" &&
      button("Show the answer", () => tryMove(exercise, best.move), "star"),
    exercise.stage === "right" &&
      next &&
      linkButton("Next mistake", retryLink(game.id, next.moveNumber), "forward", PRIMARY),
    linkButton("Back to the review", reviewLink(game.id), "back"),
  ];
  const playOn = playOnButton(game, moveNumber - 1, moverOf(verdict));
  return exerciseView(exercise, actions, h("div.actions", {}, playOn));
}
