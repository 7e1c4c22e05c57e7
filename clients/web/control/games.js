// The list of this device's games.

import { gamePath, get, refusedFor } from "../api.js";
import { remember, rememberGame, storedGames } from "../device.js";
import { isFinished } from "../game.js";
import { report, state, update } from "../state.js";

const PAGE_SIZE = 24;

/**
 * Shows the games as last seen, and then brings the unfinished ones up to date.
 * @param {AbortSignal} signal
 */
export async function openGames(signal) {
  update(state, { gamesShown: PAGE_SIZE });
  for (const { id } of storedGames().filter((game) => !isFinished(game))) {
    try {
      /** @type {GetReply} */
      const { game } = await get(gamePath(id), signal);
      rememberGame(game);
    } catch (error) {
      if (refusedFor(error, "GAME_NOT_FOUND")) update(state.goneGames.add(id));
      else report(error);
    }
  }
}

export function showMoreGames() {
  update(state, { gamesShown: state.gamesShown + PAGE_SIZE });
}

/**
 * Takes a game off this device. The server keeps it, and its link still works.
 * @param {string} id
 */
export function forgetGame(id) {
  remember("game", id, null);
  remember("seats", id, null);
}
