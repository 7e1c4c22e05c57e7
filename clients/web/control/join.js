// Taking the seat that an invitation offers.

import { gamePath, post, refusedFor } from "../api.js";
import { randomToken, recall, remember, rememberGame, settings } from "../device.js";
import { queryOf } from "../game.js";
import { report } from "../state.js";
import { dropInvitation, EXPIRED, USED } from "./invitation.js";
import { describe } from "./positions.js";
import { receiveGame } from "./versions.js";

const WRONG =
  "This invitation is wrong. Check that the whole link was copied, or ask for it again.";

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
