// Has the server judge each move of a finished game.

import { client } from "../api.js";
import { explain, isAbort } from "../failures.js";
import { isFinished, queryOf } from "../game.js";
import { state, update } from "../state.js";

// A budget in nodes, unlike one in time, gives both players the same review.
const NODES_A_MOVE = "300000";

/**
 * Each game's verdicts so far, for a return to its review.
 * @type {Map<string, Verdict[]>}
 */
const reviews = new Map();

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
  } catch (error) {
    if (!isAbort(error)) explain(visit, error, () => continueReview(visit, game, verdicts));
  }
}

/** @param {Visit} visit */
export function reviewIfWanted(visit) {
  const { game } = visit;
  if (state.view !== "review" || visit.verdicts || !game?.record || !isFinished(game)) return;
  const verdicts = reviews.get(game.id) ?? [];
  reviews.set(game.id, verdicts);
  continueReview(visit, game, verdicts);
}
