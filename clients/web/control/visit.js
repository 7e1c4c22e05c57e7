// A stay on a game's screen: taking in each version, and stepping through the moves.

import { rememberGame } from "../device.js";
import { isFinished, isWaiting, movesOf, otherMark, queryOf, tokenOf } from "../game.js";
import { playSound } from "../sound.js";
import { state, update } from "../state.js";
import { advanceServerTime } from "../time.js";
import { checkInvitation, sendJoin } from "./join.js";
import { sendMove } from "./play.js";
import { describe, described } from "./positions.js";
import { reviewIfWanted } from "./review.js";
import { watch } from "./watch.js";

/** @type {(id: string, signal: AbortSignal) => Visit} */
export function openGame(id, signal) {
  /** @type {Visit} */
  const visit = {
    id,
    signal,
    game: null,
    openedAt: 0,
    event: null,
    past: new Map(),
    ply: null,
    problem: "",
    invitation: "",
    confirming: null,
    busy: false,
    rematch: null,
    verdicts: null,
  };
  update(state, { visit });
  watch(visit);
  // A reload may have cut these short.
  sendJoin(visit);
  sendMove(visit);
  return visit;
}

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
  update(visit, { game });
  rememberGame(game);
  if (visit.signal.aborted) return;
  if (before) soundChange(before, game);
  if (visit.ply !== null && visit.ply >= movesOf(game).length) visit.ply = null;
  if (isFinished(game)) visit.confirming = null;
  if (game.boards.length > 0 && tokenOf(game, game.turn)) describe(queryOf(game));
  checkInvitation(visit);
  reviewIfWanted(visit);
}

/** @type {(game: Game, ply: number) => PositionQuery} */
export const queryAt = (game, ply) => queryOf(game, movesOf(game).slice(0, ply).join(" "));

/**
 * The position after `ply` moves, if it has arrived.
 * @type {(visit: Visit, game: Game, ply: number) => Position | undefined}
 */
export function positionAt(visit, game, ply) {
  const query = queryAt(game, ply);
  return visit.past.get(query.record) ?? described(query)?.game;
}

/** @type {(visit: Visit, wanted: number) => void} */
export function showPly(visit, wanted) {
  const { game } = visit;
  if (!game) return;
  const ply = Math.max(wanted, 0);
  update(visit, { ply: ply < movesOf(game).length ? ply : null });
  // No version shows the moves of an opening one by one.
  if (visit.ply !== null && !positionAt(visit, game, ply)) describe(queryAt(game, ply));
}
