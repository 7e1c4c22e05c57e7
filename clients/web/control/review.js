// Has the server judge each move of a finished game, and sets its mistakes to be tried again.

import { client } from "../api.js";
import { explain, isAbort } from "../failures.js";
import { isFinished, movesOf, queryOf, splitRecord, writeMove } from "../game.js";
import { state, update } from "../state.js";
import { beginExercise, showAnswer } from "./exercise.js";

// A budget in nodes, unlike one in time, gives both players the same review.
const NODES_A_MOVE = "105000";

/**
 * Each game's verdicts so far, for a return to its review.
 * @type {Map<string, Verdict[]>}
 */
const reviews = new Map();

/** The number of the move that the address says to try again, or 0. */
export const retriedNumber = () => Number(new URLSearchParams(location.search).get("try"));

/** @type {(verdict: Verdict, title: string) => Answer} */
const punishmentOf = ({ played, line }, title) => ({
  stage: "wrong",
  line: [writeMove(played.move), ...splitRecord(line)],
  title,
  text: "See what it allows.",
});

/** @type {(visit: Visit, verdict: Verdict, move: string, exercise: Exercise) => Promise<Answer>} */
async function judgeRetry(visit, verdict, move, exercise) {
  const { moveNumber, played, best } = verdict;
  if (move === writeMove(played.move)) return punishmentOf(verdict, "That was the game's move");
  const isBest = move === writeMove(best.move);
  if (!isBest) {
    const record = [...exercise.moves, move].join(" ");
    const request = { ...exercise.query, record, nodeBudget: NODES_A_MOVE };
    for await (const tried of client.reviewGame(
      { ...request, fromMoveNumber: moveNumber },
      visit,
    )) {
      if (tried.judgement !== "JUDGEMENT_GOOD") return punishmentOf(tried, "There is better");
    }
  }
  visit.revealed.add(moveNumber);
  const text = isBest ? "That is the best move." : `The best was ${writeMove(best.move)}.`;
  return { stage: "right", line: [move], title: isBest ? "Yes" : "That is good too", text };
}

/** @type {(visit: Visit, game: Game) => void} */
function retryIfWanted(visit, game) {
  const verdict = visit.verdicts?.[retriedNumber() - 1];
  if (!verdict || state.view !== "review" || state.visit !== visit) return;
  /** @type {Task} */
  const task = {
    title: `Move ${verdict.moveNumber} again`,
    text: `Find a better move than ${writeMove(verdict.played.move)}.`,
    query: queryOf(game, ""),
    moves: movesOf(game).slice(0, verdict.moveNumber - 1),
    judge: judgeRetry.bind(null, visit, verdict),
  };
  visit.ply = verdict.moveNumber < movesOf(game).length ? verdict.moveNumber : null;
  const exercise = beginExercise(task, visit.signal);
  if (new URLSearchParams(location.search).has("why")) {
    showAnswer(exercise, punishmentOf(verdict, `Why not ${writeMove(verdict.played.move)}`));
  }
}

/** @type {(visit: Visit, game: Game, verdicts: Verdict[]) => Promise<void>} */
async function continueReview(visit, game, verdicts) {
  update(visit, { verdicts, trouble: null });
  const fromMoveNumber = verdicts.length + 1;
  const request = { ...queryOf(game), nodeBudget: NODES_A_MOVE, fromMoveNumber };
  try {
    for await (const verdict of client.reviewGame(request, visit)) {
      verdicts[verdict.moveNumber - 1] = verdict;
      update(visit);
    }
    if (!state.exercise) retryIfWanted(visit, game);
  } catch (error) {
    if (!isAbort(error)) explain(visit, error, () => continueReview(visit, game, verdicts));
  }
}

/** @param {Visit} visit */
export function reviewIfWanted(visit) {
  const { game } = visit;
  if (state.view !== "review" || !game?.record || !isFinished(game)) return;
  if (!state.exercise) retryIfWanted(visit, game);
  if (visit.verdicts) return;
  const verdicts = reviews.get(game.id) ?? [];
  reviews.set(game.id, verdicts);
  continueReview(visit, game, verdicts);
}
