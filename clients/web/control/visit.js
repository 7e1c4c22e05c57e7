// A stay on a game's screen: its start, and stepping through the moves.

import { movesOf, queryOf } from "../game.js";
import { keepPlace } from "../links.js";
import { state, update } from "../state.js";
import { readInvitation } from "./invitation.js";
import { sendJoin, takeLinkedSeat } from "./join.js";
import { sendMove } from "./play.js";
import { described } from "./positions.js";
import { reviewIfWanted } from "./review.js";
import { watch } from "./watch.js";

/** @type {(id: string, signal: AbortSignal) => Visit} */
function beginVisit(id, signal) {
  /** @type {Visit} */
  const visit = {
    id,
    signal,
    game: null,
    openedAt: 0,
    news: null,
    presence: null,
    offered: new Set(),
    past: new Map(),
    ply: null,
    problem: "",
    trouble: null,
    nudge: "",
    invitation: "",
    justWatching: false,
    nameProblem: "",
    busy: false,
    rematch: null,
    rematchEvent: null,
    ratingChange: null,
    verdicts: null,
    revealed: new Set(),
  };
  update(state, { visit, lastGameId: id });
  watch(visit);
  // A reload may have cut these short.
  sendJoin(visit);
  sendMove(visit);
  return visit;
}

/** @type {PageScreen["open"]} */
export function openGame(query, signal) {
  const id = query.get("game")?.trim().toLowerCase() ?? "";
  const visit = state.visit ?? beginVisit(id, signal);
  if (state.view === "review") visit.ply = history.state?.ply ?? visit.ply;
  readInvitation(visit);
  takeLinkedSeat(visit);
  reviewIfWanted(visit);
}

/**
 * The position after `ply` moves, if it has arrived. No version shows an opening's moves one by one.
 * @type {(visit: Visit, game: Game, ply: number) => Position | undefined}
 */
export function positionAt(visit, game, ply) {
  const record = movesOf(game).slice(0, ply).join(" ");
  return visit.past.get(record) ?? described(queryOf(game, record))?.game;
}

/** @type {(visit: Visit, wanted: number) => void} */
export function showPly(visit, wanted) {
  if (!visit.game) return;
  const ply = Math.max(wanted, 0);
  update(visit, { ply: ply < movesOf(visit.game).length ? ply : null, nudge: "" });
  if (state.view === "review") keepPlace({ ply: visit.ply });
}
