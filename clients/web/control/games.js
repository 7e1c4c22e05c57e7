// The list of games: the player's, from the server, and those in which this device holds a seat's own
// token. It stays current while it is open.

import { client, refusedFor } from "../api.js";
import { recall, remember, rememberGame, storedGames } from "../device.js";
import { report } from "../failures.js";
import { isFinished } from "../game.js";
import { state, update } from "../state.js";
import { serverNow, setServerTime } from "../time.js";
import { followRematches } from "./rematch.js";

const PAGE_SIZE = 24;
// Each takes one of the server's watches. Any more are read once, as the list opens.
const MOST_FOLLOWED = 30;

/** @type {(game: Game, signal: AbortSignal) => Promise<void>} */
async function follow(game, signal) {
  let latest = game;
  const messages = isFinished(game) ? [] : client.watchGame({ gameId: game.id }, { signal });
  for await (const message of messages) {
    latest = message.game ?? latest;
    rememberGame(latest);
  }
  if (serverNow() >= Date.parse(latest.rematchDeadline ?? "")) return;
  await followRematches(latest, signal, (rematch) => {
    const isNew = !recall("game", rematch.id) && !isFinished(rematch);
    if (isNew || recall("game", rematch.id)) rememberGame(rematch);
    if (isNew) follow(rematch, signal).catch(report);
  });
}

async function loadFinished() {
  const me = recall("player");
  if (!me?.id || state.nextFinished === "") return;
  try {
    const { games, nextPageToken } = await client.listGames({
      playerToken: me.token,
      states: ["GAME_STATE_FINISHED"],
      pageSize: PAGE_SIZE,
      pageToken: state.nextFinished ?? "",
    });
    if (recall("player")?.token !== me.token) return;
    for (const game of games) state.listedGames.set(game.id, game);
    update(state, { nextFinished: nextPageToken });
  } catch (error) {
    if (refusedFor(error, "BAD_TOKEN")) update(state, { nextFinished: "" });
    else report(error);
  }
}

/** The player's stream can be a moment behind, and has only the newest hundred. */
async function loadUnfinished() {
  const playerToken = recall("player")?.token;
  if (!playerToken) return;
  let pageToken = "";
  do {
    const page = await client.listGames({
      playerToken,
      states: ["GAME_STATE_WAITING", "GAME_STATE_IN_PROGRESS"],
      pageToken,
    });
    if (recall("player")?.token !== playerToken) return;
    for (const game of page.games) {
      if (!state.listedGames.has(game.id)) state.listedGames.set(game.id, game);
    }
    pageToken = page.nextPageToken;
  } while (pageToken);
}

/**
 * Shows the games as last seen, and then follows those that can still change or have a rematch.
 * @param {AbortSignal} signal
 */
export async function openGames(signal) {
  update(state, { gamesShown: PAGE_SIZE, listedGames: new Map(), nextFinished: null });
  loadUnfinished()
    .catch((error) => refusedFor(error, "BAD_TOKEN") || report(error))
    .then(loadFinished);
  let followed = 0;
  for (const [index, stored] of storedGames().entries()) {
    const { id } = stored;
    const settled = isFinished(stored) && !(Date.parse(stored.rematchDeadline ?? "") > serverNow());
    // The first is read whatever its state, for the server's time.
    if (settled && index > 0) continue;
    const onFailure = (/** @type {unknown} */ error) => {
      if (refusedFor(error, "GAME_NOT_FOUND")) update(state.goneGames.add(id));
      else if (!refusedFor(error, "LIMIT_REACHED")) report(error);
    };
    try {
      const { game, serverTime } = await client.getGame({ gameId: id }, { signal });
      setServerTime(serverTime);
      rememberGame(game);
      if (followed++ < MOST_FOLLOWED) follow(game, signal).catch(onFailure);
    } catch (error) {
      onFailure(error);
    }
  }
}

export function showMoreGames() {
  update(state, { gamesShown: state.gamesShown + PAGE_SIZE });
  loadFinished();
}

/**
 * Takes a game off this device. The server keeps it, and its link still works.
 * @param {string} id
 */
export function forgetGame(id) {
  remember("game", id, null);
  remember("seats", id, null);
}
