// Keeps a game's screen up to date, through outages and sleep.

import { client, connection, refusedFor } from "../api.js";
import { inWords, isAbort, mayPass } from "../failures.js";
import { hasBot, myMarks, tokenOf } from "../game.js";
import { changes, state, update } from "../state.js";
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
 * The token that shows this person to be present. Two people on one screen need none.
 * @param {Visit} visit
 */
function tokenToShow({ game }) {
  const marks = game ? myMarks(game) : [];
  return game && marks.length === 1 ? tokenOf(game, marks[0]) : "";
}

/** @type {(visit: Visit, message: import("../../js/index.js").WatchGameResponse) => void} */
function receive(visit, { game, event, heartbeat, presence }) {
  if (heartbeat) advanceServerTime(heartbeat.serverTime);
  if (presence) update(visit, { presence });
  if (!game || !event) return;
  visit.past.set(game.record, game);
  if (event.offered) visit.offered.add(event.offered.mark);
  update(visit, { news: { event, before: visit.news?.after, after: game } });
  receiveGame(visit, game);
}

/**
 * Starts from the first version, for the positions to step through. The stream is opened again
 * whenever this device gains or loses its seat.
 * @param {Visit} visit
 */
async function watchToEnd(visit) {
  await refresh(visit);
  for (let refused = ""; ; ) {
    visit.signal.throwIfAborted();
    const seatToken = tokenToShow(visit);
    const stream = new AbortController();
    const close = () => stream.abort();
    visit.signal.addEventListener("abort", close, stream);
    changes.addEventListener("change", () => tokenToShow(visit) !== seatToken && close(), stream);
    const presence = !!visit.game && !hasBot(visit.game) && myMarks(visit.game).length < 2;
    const fromVersion = visit.news?.event.version ?? 1;
    try {
      const request = {
        gameId: visit.id,
        fromVersion,
        presence,
        seatToken: seatToken === refused ? "" : seatToken,
      };
      for await (const message of client.watchGame(request, stream)) {
        if (!message.game || message.game.version > (visit.news?.event.version ?? 0))
          receive(visit, message);
      }
      return;
    } catch (error) {
      if (refusedFor(error, "BAD_TOKEN") && seatToken !== refused) refused = seatToken;
      else if (!stream.signal.aborted) throw error;
    } finally {
      close();
    }
  }
}

/**
 * A game counts within two seconds of its end, and mostly at once.
 * @type {(visit: Visit, game: Game) => Promise<void>}
 */
async function loadRatingChange(visit, game) {
  const [mark] = myMarks(game);
  if (!game.rated || !mark || game.result === "GAME_RESULT_ABORTED") return;
  const request = { playerToken: tokenOf(game, mark), variant: game.variant };
  for (let pause = 50; pause < 20_000; pause *= 2) {
    const { changes: history } = await client.getRatingHistory(request, visit);
    const ratingChange = history.find((each) => each.gameId === game.id);
    if (ratingChange) return update(visit, { ratingChange });
    await new Promise((resolve) => setTimeout(resolve, pause));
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
        loadRatingChange(visit, visit.game).catch(() => {});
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
