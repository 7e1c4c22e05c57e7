// Keeps a game's screen up to date, through outages and sleep.

import { client, connection, refusedFor } from "../api.js";
import { inWords, isAbort, mayPass } from "../failures.js";
import { state, update } from "../state.js";
import { advanceServerTime, formatClock, serverNow, setServerTime } from "../time.js";
import { followRematches, receiveRematch } from "./rematch.js";
import { receiveGame } from "./versions.js";

const TICK_MS = 50;
const FULL_SERVER_PAUSE_MS = 2500;

/**
 * Reads the game and the server's time.
 * @param {Visit} visit
 */
async function refresh(visit) {
  const { game, serverTime } = await client.getGame({ gameId: visit.id }, visit);
  setServerTime(serverTime);
  visit.openedAt ||= serverNow();
  receiveGame(visit, game);
}

/**
 * Starts from the first version, for the positions to step through.
 * @param {Visit} visit
 */
async function watchToEnd(visit) {
  await refresh(visit);
  /** @type {Game | undefined} */
  let before;
  const messages = client.watchGame({ gameId: visit.id, fromVersion: 1 }, visit);
  for await (const { game, event, heartbeat } of messages) {
    if (heartbeat) advanceServerTime(heartbeat.serverTime);
    if (!game || !event) continue;
    visit.past.set(game.record, game);
    if (event.offered) visit.offered.add(event.offered.mark);
    update(visit, { news: { event, before } });
    receiveGame(visit, game);
    before = game;
  }
}

/**
 * Draws again whenever the running clock would read differently.
 * @param {Visit} visit
 */
function runClock(visit) {
  let shown = "";
  const timer = setInterval(() => {
    const deadline = visit.game?.turnDeadline;
    if (!deadline || document.hidden) return;
    const text = formatClock(Date.parse(deadline) - serverNow());
    if (text !== shown) update(state);
    shown = text;
  }, TICK_MS);
  visit.signal.addEventListener("abort", () => clearInterval(timer));
}

/** @param {Visit} visit */
export async function watch(visit) {
  runClock(visit);
  // The device's monotonic clock may stand still while it sleeps.
  const setClock = () => visit.game?.turnDeadline && refresh(visit).catch(() => {});
  document.addEventListener("visibilitychange", setClock, visit);
  connection.addEventListener("connected", setClock, visit);
  for (;;) {
    try {
      await watchToEnd(visit);
      if (visit.game) {
        await followRematches(visit.game, visit.signal, receiveRematch.bind(null, visit));
      }
      return;
    } catch (error) {
      if (isAbort(error)) return;
      if (refusedFor(error, "VERSION_AHEAD")) {
        // A store restored from a backup has gone back, and the page goes back with it.
        update(visit, { game: null, news: null, ply: null });
      } else if (mayPass(error)) {
        await new Promise((resolve) => setTimeout(resolve, FULL_SERVER_PAUSE_MS));
      } else {
        update(visit, { problem: inWords(error) });
        return;
      }
    }
  }
}
