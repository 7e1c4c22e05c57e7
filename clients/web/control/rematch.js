// Asking for a rematch, answering one, and following it once it starts. One that is called off before
// it begins can be asked for again, which makes a chain of them.

import { client, refusedFor } from "../api.js";
import { recall, remember, rememberGame } from "../device.js";
import { hasOpenSeat, isFinished, isPlayersSeat, isWaiting, myMarks, tokenOf } from "../game.js";
import { gameLink, navigate } from "../links.js";
import { playSound } from "../sound.js";
import { state, update } from "../state.js";
import { serverNow } from "../time.js";
import { attempt } from "./play.js";
import { receiveGame } from "./versions.js";

/**
 * Each seat keeps its token in a rematch. The server says which side it then plays.
 * @param {Game} parent
 */
async function carrySeatsOver(parent) {
  const gameId = parent.rematchId;
  const seats = recall("seats", parent.id);
  if (myMarks(parent).length === 0 || recall("seats", gameId)?.parentId) return;
  /** @type {Seats["tokens"]} */
  const tokens = {};
  for (const seatToken of Object.values(seats?.tokens ?? {}).filter(Boolean)) {
    const { mark } = await client.getSeat({ gameId, seatToken });
    tokens[mark] = seatToken;
  }
  remember("seats", gameId, { tokens, webUrl: seats?.webUrl, parentId: parent.id });
}

/** @typedef {(rematch: Game, event: GameEvent) => void} RematchListener */

/**
 * Gives the rematch once it has begun or been called off, or nothing if none is made in time.
 * @type {(parent: Game, signal: AbortSignal, listener: RematchListener) => Promise<Game | undefined>}
 */
async function awaitRematch(parent, signal, listener) {
  const left = Date.parse(parent.rematchDeadline ?? "") - serverNow();
  const waiting = new AbortController();
  signal.addEventListener("abort", () => waiting.abort(), waiting);
  const lapse = left > 0 ? setTimeout(() => waiting.abort(), left) : 0;
  try {
    const request = { gameId: parent.rematchId, waitForGame: left > 0 };
    for await (const { game, event } of client.watchGame(request, waiting)) {
      if (!game || !event) continue;
      clearTimeout(lapse);
      await carrySeatsOver(parent);
      listener(game, event);
      if (!isWaiting(game)) return game;
    }
  } catch (error) {
    signal.throwIfAborted();
    if (!waiting.signal.aborted && !refusedFor(error, "GAME_NOT_FOUND")) throw error;
    update(state);
  } finally {
    clearTimeout(lapse);
    waiting.abort();
  }
}

/**
 * Passes on each version of a finished game's rematches, until one begins or none can be made.
 * @type {(game: Game, signal: AbortSignal, listener: RematchListener) => Promise<void>}
 */
export async function followRematches(game, signal, listener) {
  /** @type {Game | undefined} */
  let parent = game;
  while (parent?.rematchDeadline) {
    signal.throwIfAborted();
    const rematch = await awaitRematch(parent, signal, listener);
    parent = rematch && hasOpenSeat(rematch) ? rematch : undefined;
  }
}

/** @type {(visit: Visit, rematch: Game, event?: GameEvent) => void} */
export function receiveRematch(visit, rematch, event) {
  const before = visit.rematch;
  if (event) update(visit, { rematchEvent: event });
  const same = before?.id === rematch.id;
  if (before && (same ? rematch.version <= before.version : rematch.id !== before.rematchId))
    return;
  update(visit, { rematch });
  rememberGame(rematch);
  if (hasOpenSeat(rematch)) {
    if (isWaiting(rematch)) playSound("attention");
    return;
  }
  // Whoever opens an old game, or is only studying this one, is left where they are.
  const justBegun = same || Date.parse(rematch.createTime) >= visit.openedAt;
  const studying = state.view === "review" && myMarks(rematch).length === 0;
  if (justBegun && !studying && !isFinished(rematch) && !visit.signal.aborted) {
    navigate(gameLink(rematch.id));
  }
}

/**
 * Makes the rematch of `parent`, or takes this device's seat in it.
 * @type {(visit: Visit, parent: Game) => void}
 */
export function askForRematch(visit, parent) {
  attempt(visit, async () => {
    for (const mark of myMarks(parent)) {
      const seatToken = tokenOf(parent, mark);
      const { game } = await client.createRematch({ gameId: parent.id, seatToken });
      await carrySeatsOver(parent);
      receiveRematch(visit, game);
    }
  });
}

/**
 * Accepts or calls off a rematch that waits, on its own screen or on that of the game before.
 * @type {(visit: Visit, rematch: Game, accept: boolean) => void}
 */
export function answerRematch(visit, rematch, accept) {
  const [mark] = myMarks(rematch);
  const seatToken = tokenOf(rematch, mark);
  const takeSeat = () =>
    isPlayersSeat(rematch, mark)
      ? client.joinGame({ gameId: rematch.id, playerToken: seatToken })
      : client.createRematch({ gameId: recall("seats", rematch.id)?.parentId, seatToken });
  attempt(visit, async () => {
    const { game } = await (accept
      ? takeSeat()
      : client.abortGame({ gameId: rematch.id, seatToken }));
    (game.id === visit.id ? receiveGame : receiveRematch)(visit, game);
  });
}
