// Keeps a game's screen up to date, through outages and sleep. A browser has only six connections
// to a server, so a hidden tab gives up its stream and looks in from time to time.

import { gamePath, get, pause, Refusal, refusedFor, stream, withQuery } from "../api.js";
import { isFinished, isWaiting } from "../game.js";
import { report, update } from "../state.js";
import { advanceServerTime, serverNow, setServerTime } from "../time.js";
import { receiveRematch } from "./rematch.js";
import { receiveGame } from "./versions.js";

const RECONNECT_MS = 300;
const LOOK_EVERY_MS = 2500;
const LOOK_FOR_MS = 1000;

/**
 * Streams until the end, which resolves to true, or until a break or the tab is shown or hidden.
 * @param {Visit} visit
 * @param {string} path
 * @param {(game: Game, event: GameEvent) => void} onVersion
 * @param {number} [limit] Leaves after this many milliseconds.
 */
async function listen(visit, path, onVersion, limit) {
  visit.signal.throwIfAborted();
  const listening = new AbortController();
  const leave = () => listening.abort();
  const timer = limit && setTimeout(leave, limit);
  visit.signal.addEventListener("abort", leave, listening);
  document.addEventListener("visibilitychange", leave, listening);
  try {
    return await stream(path, listening.signal, (/** @type {WatchMessage} */ message) => {
      if (message.heartbeat) advanceServerTime(message.heartbeat.serverTime);
      if (message.game && message.event) onVersion(message.game, message.event);
    });
  } catch (error) {
    // The next GetGame tells a passing refusal from a lasting one.
    if (error instanceof Refusal) await pause(LOOK_EVERY_MS, visit.signal);
    return false;
  } finally {
    clearTimeout(timer);
    leave();
  }
}

/**
 * Reads the game and the server's time.
 * @param {Visit} visit
 */
async function refresh(visit) {
  const known = visit.game?.version ?? 0;
  /** @type {GetReply} */
  const { game, serverTime } = await get(gamePath(visit.id), visit.signal);
  setServerTime(serverTime);
  visit.openedAt ||= serverNow();
  // A store restored from a backup has gone back, and the page goes back with it.
  if (game.version < known) update(visit, { game: null, event: null, ply: null });
  receiveGame(visit, game);
  return game;
}

/** @param {Visit} visit */
async function watchToEnd(visit) {
  /** @type {(game: Game, event: GameEvent) => void} */
  const onVersion = (game, event) => {
    visit.past.set(game.record, game);
    update(visit, { event });
    receiveGame(visit, game);
  };
  for (;;) {
    try {
      const game = await refresh(visit);
      const fromVersion = (visit.event?.version ?? 0) + 1;
      const path = withQuery(`${gamePath(visit.id)}/events`, { fromVersion });
      if (document.hidden ? isFinished(game) : await listen(visit, path, onVersion)) return;
    } catch (error) {
      if (!refusedFor(error, "LIMIT_REACHED")) throw error;
    }
    await pause(document.hidden ? LOOK_EVERY_MS : RECONNECT_MS, visit.signal);
  }
}

/**
 * Waits for a rematch to be made and then to start, for as long as it may.
 * @param {Visit} visit
 */
async function watchRematch(visit) {
  const { rematchId, rematchDeadline } = visit.game ?? {};
  if (!rematchId || !rematchDeadline) return;
  const path = withQuery(`${gamePath(rematchId)}/events`, { waitForGame: true });
  const unsettled = () =>
    visit.rematch ? isWaiting(visit.rematch) : serverNow() < Date.parse(rematchDeadline);
  do {
    const limit = document.hidden || !unsettled() ? LOOK_FOR_MS : undefined;
    await listen(visit, path, (rematch) => receiveRematch(visit, rematch), limit);
    await pause(document.hidden ? LOOK_EVERY_MS : RECONNECT_MS, visit.signal);
    if (unsettled() && !document.hidden) await refresh(visit);
  } while (unsettled());
}

/** @param {Visit} visit */
export async function watch(visit) {
  try {
    await watchToEnd(visit);
    await watchRematch(visit);
  } catch (error) {
    if (refusedFor(error, "GAME_NOT_FOUND")) {
      update(visit, { problem: "The link is wrong, or its game has expired or been deleted." });
    } else if (refusedFor(error, "INVALID_FIELD")) {
      update(visit, { problem: "The link is wrong: what it holds is not a game's id." });
    } else if (error instanceof Refusal) {
      update(visit, { problem: error.message });
    } else {
      report(error);
    }
  }
}
