// Invitations. One stays in the link's fragment until the person takes the seat or turns it down.

import { post, refusedFor } from "../api.js";
import { randomToken, recall, remember, rememberGame, settings } from "../device.js";
import { isWaiting, queryOf } from "../game.js";
import { report, state, update } from "../state.js";
import { describe } from "./positions.js";
import { receiveGame } from "./visit.js";
import { gamePath } from "./watch.js";

const USED = "This invitation has already been used. You can watch the game.";
const EXPIRED = "This invitation has expired, or its game was called off. Ask for a new link.";
const WRONG =
  "This invitation is wrong. Check that the whole link was copied, or ask for it again.";
const OWN = "This is your own invitation. Send it to the friend who is to play you.";

/** @type {(visit: Visit, notice?: string) => void} */
export function dropInvitation(visit, notice) {
  update(visit, { invitation: "" });
  if (visit.signal.aborted) return;
  history.replaceState(null, "", location.pathname + location.search);
  if (notice) state.notice = notice;
}

/** @param {Visit} visit */
export function readInvitation(visit) {
  visit.invitation = new URLSearchParams(location.hash.slice(1)).get("invitation") ?? "";
  checkInvitation(visit);
}

/**
 * Drops an invitation that the game shows to be of no use, and says why.
 * @param {Visit} visit
 */
export function checkInvitation(visit) {
  const { game, invitation } = visit;
  if (!game || !invitation || recall("join", game.id)) return;
  const seats = recall("seats", game.id);
  if (seats) dropInvitation(visit, seats.invitation === invitation && isWaiting(game) ? OWN : "");
  else if (!game.x.open && !game.o.open) dropInvitation(visit, USED);
  else if (!isWaiting(game)) dropInvitation(visit, EXPIRED);
}

/**
 * Sends the stored join, if there is one. Its token was stored first, so no seat is ever lost.
 * @param {Visit} visit
 */
export async function sendJoin(visit) {
  const request = recall("join", visit.id);
  if (!request) return;
  try {
    /** @type {{game: Game, mark: Mark}} */
    const { game, mark } = await post(`${gamePath(visit.id)}/join`, request);
    remember("seats", game.id, { tokens: { [mark]: request.seatToken } });
    dropInvitation(visit);
    receiveGame(visit, game);
    // The stream may have brought this version before the seat was known to be ours.
    rememberGame(visit.game ?? game);
    describe(queryOf(game));
  } catch (error) {
    if (refusedFor(error, "SEAT_TAKEN")) dropInvitation(visit, USED);
    else if (refusedFor(error, "GAME_OVER")) dropInvitation(visit, EXPIRED);
    else if (refusedFor(error, "BAD_TOKEN")) dropInvitation(visit, WRONG);
    else report(error);
  }
  remember("join", visit.id, null);
}

/** @param {Visit} visit */
export function joinGame(visit) {
  if (recall("join", visit.id)) return;
  const { invitation } = visit;
  remember("join", visit.id, { invitation, name: settings().name, seatToken: randomToken() });
  sendJoin(visit);
}
