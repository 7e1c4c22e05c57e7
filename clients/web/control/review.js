// Has the server judge each move of a finished game.

import { pause, refusedFor, stream, withQuery } from "../api.js";
import { isFinished, queryOf } from "../game.js";
import { report, state, update } from "../state.js";

// A budget in nodes, unlike one in time, gives both players the same review.
const NODES_A_MOVE = 300_000;
const RETRY_MS = 2000;

/** @param {Visit} visit */
export async function reviewIfWanted(visit) {
  const { game, signal } = visit;
  if (state.view !== "review" || visit.verdicts || !game?.record || !isFinished(game)) return;
  /** @type {Verdict[]} */
  const verdicts = [];
  update(visit, { verdicts });
  const path = withQuery("v1/review", { ...queryOf(game), nodeBudget: NODES_A_MOVE });
  const onVerdict = (/** @type {Verdict} */ verdict) => {
    verdicts[verdict.moveNumber - 1] = verdict;
    update(visit);
  };
  for (;;) {
    try {
      if (await stream(path, signal, onVerdict)) return;
    } catch (error) {
      if (!refusedFor(error, "LIMIT_REACHED", "SHUTTING_DOWN")) {
        update(visit, { verdicts: null });
        report(error);
        return;
      }
    }
    await pause(RETRY_MS, signal);
  }
}
