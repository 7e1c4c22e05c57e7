// Invitations. One stays in the link's fragment until the seat is taken.

import { recall } from "../device.js";
import { hasOpenSeat, isWaiting, myMarks } from "../game.js";
import { dropSecrets, secretInLink } from "../links.js";
import { state, update } from "../state.js";

export const USED = "This invitation has already been used. You can watch the game.";
export const EXPIRED =
  "This invitation has expired, or its game was called off. Ask for a new link.";
const OWN = "This is your own invitation. Send it to the friend who is to play you.";

/** @type {(visit: Visit, notice?: string) => void} */
export function dropInvitation(visit, notice) {
  update(visit, { invitation: "" });
  if (visit.signal.aborted) return;
  dropSecrets();
  if (notice) state.notice = notice;
}

/** @param {Visit} visit */
export function readInvitation(visit) {
  visit.invitation = secretInLink("invitation");
  checkInvitation(visit);
}

/**
 * Drops an invitation that the game shows to be of no use, and says why.
 * @param {Visit} visit
 */
export function checkInvitation(visit) {
  const { game, invitation } = visit;
  if (!game || !invitation || recall("join", game.id)) return;
  if (myMarks(game).length > 0)
    dropInvitation(visit, isWaiting(game) && game.version === 1 ? OWN : "");
  else if (!hasOpenSeat(game)) dropInvitation(visit, USED);
  else if (!isWaiting(game)) dropInvitation(visit, EXPIRED);
}
