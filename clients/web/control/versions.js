// Takes in each version of the game on the screen.

import { rememberGame } from "../device.js";
import { isFinished, isWaiting, movesOf, otherMark } from "../game.js";
import { playSound } from "../sound.js";
import { update } from "../state.js";
import { advanceServerTime } from "../time.js";
import { checkInvitation } from "./invitation.js";
import { reviewIfWanted } from "./review.js";

/** @type {(before: Game, game: Game) => void} */
function soundChange(before, game) {
  const moved = game.record.length > before.record.length;
  if (isFinished(game)) playSound("end");
  else if (moved && `${game.boards}` !== `${before.boards}`) playSound("board");
  else if (moved) playSound(otherMark(game.turn));
  else if (isWaiting(before) || game.offer) playSound("attention");
}

/**
 * Takes in a version from a reply or the stream, whichever brings it first.
 * @type {(visit: Visit, game: Game) => void}
 */
export function receiveGame(visit, game) {
  const before = visit.game;
  if (before && game.version <= before.version) return;
  advanceServerTime(game.updateTime);
  update(visit, { game, trouble: null, nudge: "" });
  rememberGame(game);
  if (visit.signal.aborted) return;
  if (before) soundChange(before, game);
  if (visit.ply !== null && visit.ply >= movesOf(game).length) visit.ply = null;
  checkInvitation(visit);
  reviewIfWanted(visit);
}
