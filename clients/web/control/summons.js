// Takes the player to a game that a seek or a tournament has made for them, and tells them of a
// seek that has come to nothing.

import { recall } from "../device.js";
import { hasBot, isFinished, isPlayersSeat, isQuick, movesOf, myMarks } from "../game.js";
import { gameLink, navigate } from "../links.js";
import { playSound } from "../sound.js";
import { state, update } from "../state.js";

const TIME_TO_SEE_A_RESULT_MS = 3000;

/** @type {Record<string, string | undefined>} */
const CLOSINGS = {
  SEEK_STATE_DECLINED: "Your challenge was declined.",
  SEEK_STATE_LAPSED: "Your search for a game has stopped, since you were away.",
};

/** The games that this tab has been taken to, and the player's seeks that it has seen open. */
const called = new Set();
const waiting = new Set();
/** The game on the screen when it was last seen in play, and when that was. */
let lastInPlay = { id: "", time: 0 };
let timer = 0;

/** @type {(game: Game) => boolean} */
const hasYetToMove = (game) => movesOf(game).length < (isPlayersSeat(game, "MARK_X") ? 1 : 2);

/** @param {PlayerStanding} standing */
function tellOfClosings({ seeks, games }) {
  for (const { id, state: stage, player } of seeks) {
    if (player.id !== recall("player")?.id) continue;
    if (stage === "SEEK_STATE_OPEN") waiting.add(id);
    const beganAnother =
      stage === "SEEK_STATE_LAPSED" && games.some((game) => isQuick(game) && !hasBot(game));
    if (stage !== "SEEK_STATE_OPEN" && waiting.delete(id) && CLOSINGS[stage] && !beganAnother) {
      update(state, { notice: CLOSINGS[stage] });
    }
  }
}

/** @param {Game} game */
function mayInterrupt(game) {
  if (state.tournamentPage?.forProjector && state.view === "tournament") return false;
  if (!isQuick(game)) return ["start", "tournament", "player"].includes(state.view);
  const shown = state.visit?.game;
  const isAtABoard = shown && !isFinished(shown) && isQuick(shown) && myMarks(shown).length === 1;
  return !isAtABoard || (hasBot(shown) && !shown.tournamentId && !shown.rated);
}

/** Runs after every change of the state. */
export function answerSummons() {
  const { standing, visit } = state;
  if (!standing) return;
  tellOfClosings(standing);
  if (visit) called.add(visit.id);
  if (visit?.game && !isFinished(visit.game))
    lastInPlay = { id: visit.id, time: performance.now() };
  const isArranged = (/** @type {Game} */ game) =>
    game.tournamentId ||
    standing.seeks.some(
      (seek) => seek.gameId === game.id && seek.player.id === recall("player")?.id,
    );
  const game = standing.games.find(
    (each) => isArranged(each) && !called.has(each.id) && hasYetToMove(each),
  );
  if (!game || !mayInterrupt(game)) return;

  const hasJustEnded = visit?.id === lastInPlay.id && visit.game?.tournamentId;
  const wait = hasJustEnded ? lastInPlay.time + TIME_TO_SEE_A_RESULT_MS - performance.now() : 0;
  clearTimeout(timer);
  if (wait > 0) {
    timer = window.setTimeout(answerSummons, wait);
    return;
  }
  called.add(game.id);
  playSound("attention");
  navigate(gameLink(game.id));
}
