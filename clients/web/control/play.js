// What a seated player can do.

import { gamePath, post, refusedFor } from "../api.js";
import { recall, remember } from "../device.js";
import { otherMark, tokenOf } from "../game.js";
import { report, state, update } from "../state.js";
import { receiveGame } from "./versions.js";

// The game moved on first, as by another tab, and the board will show how.
const OVERTAKEN = ["STALE_MOVE_NUMBER", "GAME_OVER", "NO_SUCH_OFFER"];

/**
 * Sends the stored move, if there is one. Its number makes a second sending harmless.
 * @param {Visit} visit
 */
export async function sendMove(visit) {
  const request = recall("move", visit.id);
  if (!request) return;
  try {
    receiveGame(visit, (await post(`${gamePath(visit.id)}/moves`, request)).game);
  } catch (error) {
    if (!refusedFor(error, ...OVERTAKEN)) report(error);
  }
  if (recall("move", visit.id)?.moveNumber === request.moveNumber) remember("move", visit.id, null);
}

/**
 * The move that has been sent for this turn, and is not yet on the board.
 * @param {Game} game
 */
export function pendingMove(game) {
  const request = recall("move", game.id);
  return request?.moveNumber === game.nextMoveNumber ? request.move : undefined;
}

/** @type {(visit: Visit, game: Game, move: Move) => void} */
export function playMove(visit, game, move) {
  if (pendingMove(game)) return;
  const seatToken = tokenOf(game, game.turn);
  remember("move", game.id, { move, moveNumber: game.nextMoveNumber, seatToken });
  sendMove(visit);
}

/**
 * Runs one request at a time, and reports its failure.
 * @type {(visit: Visit, work: () => Promise<unknown>) => Promise<void>}
 */
export async function attempt(visit, work) {
  if (visit.busy) return;
  update(visit, { busy: true, confirming: null });
  state.notice = "";
  try {
    await work();
  } catch (error) {
    if (!refusedFor(error, ...OVERTAKEN)) report(error);
  }
  update(visit, { busy: false });
}

/** @type {(visit: Visit, game: Game, mark: Mark, route: string, fields?: object) => Promise<Game>} */
async function callAs(visit, game, mark, route, fields) {
  const body = { seatToken: tokenOf(game, mark), ...fields };
  const reply = await post(`${gamePath(game.id)}/${route}`, body);
  receiveGame(visit, reply.game);
  return reply.game;
}

/** @type {(visit: Visit, game: Game, mark: Mark, route: "resign" | "abort") => void} */
export function leaveGame(visit, game, mark, route) {
  attempt(visit, () => callAs(visit, game, mark, route));
}

/** @type {(visit: Visit, game: Game, accept: boolean) => Promise<unknown>} */
export async function answerOffer(visit, game, accept) {
  if (!game.offer) return;
  const fields = { offerVersion: game.offer.version, accept };
  await callAs(visit, game, otherMark(game.offer.mark), "answer", fields);
}

/**
 * Makes an offer. With both seats on one screen there is nobody to ask, so it is accepted too.
 * @type {(visit: Visit, game: Game, mark: Mark, kind: OfferKind) => void}
 */
export function makeOffer(visit, game, mark, kind) {
  attempt(visit, async () => {
    const fields = { kind, moveNumber: game.nextMoveNumber };
    const offered = await callAs(visit, game, mark, "offers", fields);
    if (tokenOf(game, otherMark(mark))) await answerOffer(visit, offered, true);
  });
}
