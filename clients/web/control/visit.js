// A stay on a game's screen: its start, and stepping through the moves.

import { movesOf, queryOf } from "../game.js";
import { state, update } from "../state.js";
import { sendJoin } from "./join.js";
import { sendMove } from "./play.js";
import { describe, described } from "./positions.js";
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
