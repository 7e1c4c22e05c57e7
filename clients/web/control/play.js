// What a seated player can do.

import { client } from "../api.js";
import { recall, remember } from "../device.js";
import { explain } from "../failures.js";
import { otherMark, tokenOf } from "../game.js";
import { update } from "../state.js";
import { receiveGame } from "./versions.js";

/**
 * Sends the stored move, if there is one. Its number makes a second sending harmless.
 * @param {Visit} visit
 */
export async function sendMove(visit) {
  const request = recall("move", visit.id);
  if (!request) return;
  update(visit, { trouble: null, nudge: "" });
  try {
    receiveGame(visit, (await client.makeMove({ gameId: visit.id, ...request })).game);
  } catch (error) {
    explain(visit, error, () => {
      remember("move", visit.id, request);
      sendMove(visit);
    });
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
 * Runs one request at a time, and explains its failure.
 * @type {(visit: Visit, work: () => Promise<unknown>) => Promise<void>}
 */
export async function attempt(visit, work) {
  if (visit.busy) return;
  update(visit, { busy: true, trouble: null, nudge: "" });
  try {
    await work();
  } catch (error) {
    explain(visit, error, () => attempt(visit, work));
  }
  update(visit, { busy: false });
}

/** @type {(game: Game, mark: MarkOrNone) => {gameId: string, seatToken: string}} */
const seatIn = (game, mark) => ({ gameId: game.id, seatToken: tokenOf(game, mark) });

/** @type {(visit: Visit, game: Game, mark: Mark, call: "resignGame" | "abortGame" | "claimWin") => void} */
export function endGame(visit, game, mark, call) {
  attempt(visit, async () => receiveGame(visit, (await client[call](seatIn(game, mark))).game));
}

/** @type {(visit: Visit, game: Game, accept: boolean) => Promise<void>} */
export async function answerOffer(visit, game, accept) {
  if (!game.offer) return;
  const seat = seatIn(game, otherMark(game.offer.mark));
  const reply = await client.answerOffer({ ...seat, offerVersion: game.offer.version, accept });
  receiveGame(visit, reply.game);
}

/**
 * Makes an offer. With both seats on one screen there is nobody to ask, so it is accepted too.
 * @type {(visit: Visit, game: Game, mark: Mark, kind: OfferKind) => void}
 */
export function makeOffer(visit, game, mark, kind) {
  attempt(visit, async () => {
    const request = { ...seatIn(game, mark), kind, moveNumber: game.nextMoveNumber };
    const offered = (await client.makeOffer(request)).game;
    receiveGame(visit, offered);
    if (offered.version === game.version) visit.nudge = "You can ask again after the next move.";
    else if (tokenOf(game, otherMark(mark))) await answerOffer(visit, offered, true);
  });
}
