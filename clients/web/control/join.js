// Taking a seat: the one that an invitation offers, or the one that a seat link holds.

import { newSecret } from "../../js/index.js";
import { client, refusedFor } from "../api.js";
import { EMBEDDED, recall, remember, rememberGame, settings } from "../device.js";
import { explain, inWords, isAboutName } from "../failures.js";
import { dropSecrets, secretInLink } from "../links.js";
import { state, update } from "../state.js";
import { dropInvitation, EXPIRED, USED } from "./invitation.js";
import { asPlayer } from "./player.js";
import { receiveGame } from "./versions.js";

const WRONG =
  "This invitation is wrong. Check that the whole link was copied, or ask for it again.";
const WRONG_SEAT =
  "This link's seat is not in this game. Check that the whole link was copied. You can still watch.";

/** @type {(visit: Visit, reply: {game: Game, mark: MarkOrNone}, token: string) => void} */
function keepSeat(visit, { game, mark }, token) {
  const seats = recall("seats", game.id);
  remember("seats", game.id, { ...seats, tokens: { ...seats?.tokens, [mark]: token } });
  receiveGame(visit, game);
  // The stream may have brought this version before the seat was known to be ours.
  rememberGame(visit.game ?? game);
}

/**
 * Sends the stored join, if there is one. Its token was stored first, so no seat is ever lost.
 * @param {Visit} visit
 */
export async function sendJoin(visit) {
  const request = recall("join", visit.id);
  if (!request) return;
  try {
    const join = (playerToken = "") =>
      client.joinGame({ gameId: visit.id, ...request, playerToken });
    if (request.seatToken) keepSeat(visit, await join(), request.seatToken);
    else receiveGame(visit, (await asPlayer(join)).game);
    dropInvitation(visit);
  } catch (error) {
    if (refusedFor(error, "SEAT_TAKEN")) dropInvitation(visit, USED);
    else if (refusedFor(error, "GAME_OVER")) dropInvitation(visit, EXPIRED);
    else if (refusedFor(error, "BAD_TOKEN")) dropInvitation(visit, WRONG);
    else if (isAboutName(error)) visit.nameProblem = inWords(error);
    else explain(visit, error, () => joinGame(visit));
  }
  remember("join", visit.id, null);
}

/** @param {Visit} visit */
export function joinGame(visit) {
  if (recall("join", visit.id)) return;
  update(visit, { nameProblem: "", trouble: null });
  const { invitation } = visit;
  // A frame stores nothing, so a player who was made there would be lost.
  const seatToken = EMBEDDED ? newSecret() : undefined;
  remember("join", visit.id, { invitation, name: settings().name, seatToken });
  sendJoin(visit);
}

/** @param {Visit} visit */
export async function takeLinkedSeat(visit) {
  const seatToken = secretInLink("seat");
  if (!seatToken) return;
  try {
    keepSeat(visit, await client.getSeat({ gameId: visit.id, seatToken }), seatToken);
  } catch (error) {
    if (refusedFor(error, "BAD_TOKEN")) update(state, { notice: WRONG_SEAT });
    else return explain(visit, error, () => takeLinkedSeat(visit));
  }
  if (!EMBEDDED && !state.storageFails && !visit.signal.aborted) dropSecrets();
}
