// The start screen's room, and the player's seeks, which go on whichever screen is open.

import { newSecret } from "../../js/index.js";
import { client } from "../api.js";
import { recall, settings } from "../device.js";
import { report } from "../failures.js";
import { gameLink, navigate, roomLink, secretInLink } from "../links.js";
import { state, update } from "../state.js";
import { asPlayer } from "./player.js";
import { clockOf, startGame } from "./start.js";
import { followState } from "./streams.js";

/** @type {PageScreen["open"]} */
export function openHome(_query, signal) {
  /** @type {Home} */
  const home = {
    room: secretInLink("room").trim(),
    lobby: null,
    problem: "",
    asksName: !settings().name,
  };
  update(state, { home, startProblem: null });
  const open = () => client.watchLobby({ room: home.room }, { signal });
  followState(home, open, (lobby) => update(home, { lobby }));
}

export const makeRoom = () => navigate(roomLink(newSecret().slice(0, 12)));

/** Two strangers need a clock, so a seek always has one. */
export function seekTerms() {
  const chosen = settings();
  const { variant, tiebreak, ratedOnline } = chosen;
  return {
    variant,
    tiebreak: variant === "VARIANT_ULTIMATE" ? tiebreak : undefined,
    timeControl: clockOf(chosen) ?? clockOf({ ...chosen, clock: "blitz" }),
    rated: ratedOnline,
  };
}

/** @type {(seek: Seek) => boolean} */
export const isOwn = (seek) => seek.player.id === recall("player")?.id;

/** The player's own, and the challenges to them. */
export const openSeeks = () =>
  (state.standing?.seeks ?? []).filter((seek) => seek.state === "SEEK_STATE_OPEN");

/**
 * Runs one request at a time, as the player.
 * @param {(playerToken: string) => Promise<unknown>} work
 */
async function attempt(work) {
  if (state.seeking) return;
  update(state, { seeking: true });
  await asPlayer(work).catch(report);
  update(state, { seeking: false });
}

/**
 * Shows an answer at once. The player's stream says the same a moment later.
 * @param {Seek} seek
 */
function keepSeek(seek) {
  const { standing } = state;
  const known = standing?.seeks.find((each) => each.id === seek.id);
  if (!standing || (known && known.state !== "SEEK_STATE_OPEN")) return;
  update(standing, { seeks: [seek, ...standing.seeks.filter((each) => each !== known)] });
}

/**
 * With an `opponentId`, it is a challenge.
 * @param {string} [opponentId]
 */
export function seek(opponentId) {
  const room = opponentId ? "" : state.home?.room;
  attempt(async (playerToken) =>
    keepSeek((await client.createSeek({ ...seekTerms(), playerToken, room, opponentId })).seek),
  );
}

/** @param {Seek} offered */
export function acceptSeek({ id: seekId }) {
  attempt(async (playerToken) =>
    navigate(gameLink((await client.acceptSeek({ seekId, playerToken })).game.id)),
  );
}

/** @param {Seek} open */
export function cancelSeek({ id: seekId }) {
  attempt(async (playerToken) => keepSeek((await client.cancelSeek({ seekId, playerToken })).seek));
}

/**
 * Starts a casual game against the level nearest the player's rating.
 * @param {Seek} waiting
 */
export async function playMeanwhile({ variant, player }) {
  const rating = player.ratings.find((each) => each.variant === variant)?.value;
  let { level } = settings();
  if (rating !== undefined) {
    const { levels } = await client.listLevels({ variant }).catch(() => ({ levels: [] }));
    const [nearest] = levels.sort(
      (a, b) => Math.abs(a.rating - rating) - Math.abs(b.rating - rating),
    );
    level = String(nearest?.botLevel ?? level);
  }
  startGame({ variant, opponent: "computer", level, clock: "none", rated: false });
}
