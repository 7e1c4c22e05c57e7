// Asking for a rematch, answering one, and following it once it starts.

import { gamePath, post } from "../api.js";
import { recall, remember, rememberGame } from "../device.js";
import { isFinished, isWaiting, myMarks, tokenOf } from "../game.js";
import { gameLink, navigate } from "../links.js";
import { playSound } from "../sound.js";
import { state, update } from "../state.js";
import { attempt } from "./play.js";

/**
 * Each player keeps their token in a rematch, on the other side.
 * @param {Game} game
 */
function carrySeatsOver(game) {
  const seats = recall("seats", game.id);
  if (!seats) return;
  const tokens = { MARK_X: seats.tokens.MARK_O, MARK_O: seats.tokens.MARK_X };
  remember("seats", game.rematchId, { tokens, webUrl: seats.webUrl });
}

/** @type {(visit: Visit, rematch: Game) => void} */
export function receiveRematch(visit, rematch) {
  const before = visit.rematch;
  if (!visit.game || (before && rematch.version <= before.version)) return;
  update(visit, { rematch });
  carrySeatsOver(visit.game);
  if (rematch.x.open || rematch.o.open) {
    if (isWaiting(rematch)) playSound("attention");
    return;
  }
  rememberGame(rematch);
  // Whoever opens an old game, or is only studying this one, is left where they are.
  const justBegun = before ? isWaiting(before) : Date.parse(rematch.createTime) >= visit.openedAt;
  const studying = state.view === "review" && myMarks(rematch).length === 0;
  if (justBegun && !studying && !isFinished(rematch) && !visit.signal.aborted) {
    navigate(gameLink(rematch.id));
  }
}

/** @type {(visit: Visit, game: Game) => void} */
export function askForRematch(visit, game) {
  carrySeatsOver(game);
  attempt(visit, async () => {
    for (const mark of myMarks(game)) {
      const reply = await post(`${gamePath(game.id)}/rematch`, { seatToken: tokenOf(game, mark) });
      receiveRematch(visit, reply.game);
    }
  });
}

/**
 * Declines a rematch that waits, or withdraws it.
 * @type {(visit: Visit, game: Game) => void}
 */
export function callOffRematch(visit, game) {
  attempt(visit, async () => {
    const seatToken = tokenOf(game, myMarks(game)[0]);
    receiveRematch(visit, (await post(`${gamePath(game.rematchId)}/abort`, { seatToken })).game);
  });
}
