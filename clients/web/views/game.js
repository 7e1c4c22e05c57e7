// A game's screen, for its players and for spectators.

import { pendingMove, playMove } from "../control/play.js";
import { described } from "../control/positions.js";
import { positionAt, showPly } from "../control/visit.js";
import { changeSettings, settings } from "../device.js";
import { h } from "../dom.js";
import * as read from "../game.js";
import { analysisLink, publicLink } from "../links.js";
import { state } from "../state.js";
import { formatClock } from "../time.js";
import { actionsView } from "./actions.js";
import { boardView, emptyBoardView, keysView } from "./board.js";
import { invitationView } from "./invitation.js";
import { movesView } from "./moves.js";
import { copyButton, icon, linkButton, markIcon, messageView, QUIET, unseen } from "./parts.js";
import { reviewView, tallyView, verdictInWords } from "./review.js";
import * as words from "./words.js";

const LOW_TIME_MS = 10_000;

/** @type {(game: Game, mark: Mark, side: string) => View} */
function playerView(game, mark, side) {
  const player = read.playerOf(game, mark);
  const letter = read.letterOf(mark);
  const toMove = game.turn === mark;
  const left = read.timeLeft(game, mark);
  const forFirstMove = toMove ? read.firstMoveTime(game) : null;
  const notes = [
    words.isYou(game, mark) && "You",
    player.botLevel > 0 && `Level ${player.botLevel}`,
    game.winner === mark && "Winner",
    forFirstMove !== null && `First move within ${formatClock(forFirstMove)}`,
  ];
  const name = player.open && !player.keepName ? "Open seat" : words.nameOf(game, mark);
  const low = left !== null && left < LOW_TIME_MS;
  const clock = { class: [low && "low"], role: "timer", "aria-label": `${letter}'s clock` };
  return h(
    `div.player.${side}.${letter}`,
    { class: [toMove && "to-move"] },
    h("span.badge", {}, markIcon(letter), unseen(`${letter}:`)),
    h("p", {}, h("b", {}, name), h("small", {}, notes.filter(Boolean).join(" · "))),
    left !== null && h("span.clock", clock, formatClock(left)),
  );
}

/**
 * The line that says how things stand. Screen readers speak it whenever it changes.
 * @type {(mark: MarkOrNone, title: string, detail: string, position?: Position) => View}
 */
export function statusView(mark, title, detail, position) {
  const letter = read.letterOf(mark);
  const lastMove = position?.lastMove && `Last move: ${words.moveInWords(position.lastMove)}.`;
  const board = position?.boards[(position.lastMove?.board ?? 0) - 1];
  const closed = board?.endsWith("WON") ? " It won that board." : "";
  return h(
    "div.status",
    { role: "status" },
    lastMove && unseen(lastMove + closed),
    mark === "MARK_UNSPECIFIED" ? icon("ultimate") : markIcon(letter),
    h("div", {}, h("h1", {}, title), h("p", {}, detail)),
  );
}

/** @type {(visit: Visit, game: Game, position?: Position, verdict?: Verdict) => View} */
function gameStatusView(visit, game, position, verdict) {
  const { ply } = visit;
  const mover = read.MARKS[((ply ?? 0) + 1) % read.MARKS.length];
  if (verdict && (ply !== null || words.FAULTS[verdict.judgement])) {
    const mark = read.MARKS[(verdict.moveNumber + 1) % read.MARKS.length];
    return statusView(mark, ...verdictInWords(verdict), position);
  }
  if (ply !== null) {
    const title = `Move ${ply} of ${read.movesOf(game).length}`;
    const detail = `Looking back. Now: ${words.headline(game)}.`;
    return statusView(ply ? mover : "MARK_UNSPECIFIED", title, detail, position);
  }
  const mark = read.isFinished(game) ? game.winner : game.turn;
  const watching = game.legalMoves.length > 0 && !read.tokenOf(game, game.turn);
  const situation = words.gameSituation(game);
  const detail = watching ? situation.replace("Play in", "In") : situation;
  const event = words.eventInWords(game, visit.event);
  return statusView(mark, words.headline(game), `${event} ${detail}`.trim(), game);
}

/** @type {(game: Game, ply: number) => View} */
function toolsView(game, ply) {
  const { tapTwice } = settings();
  const onchange = () => changeSettings({ tapTwice: !tapTwice });
  const checkbox = h("input", { type: "checkbox", checked: tapTwice, onchange });
  const playing = read.myMarks(game).length > 0 && !read.isFinished(game);
  const analysis = analysisLink(read.queryOf(game), ply);
  return h(
    "div.tools",
    {},
    h("p.hint", {}, words.settingsInWords(game)),
    copyButton("Spectator link", publicLink(game.id), QUIET),
    read.mayAnalyse(game) && linkButton("Analyse", analysis, "search", QUIET),
    playing && h("label.touch-only", {}, checkbox, "Tap once to preview, again to play"),
  );
}

/** @param {Visit} visit */
export function gameView(visit) {
  const { game, problem } = visit;
  if (problem) {
    return messageView("This game cannot be shown", problem, linkButton("New game", "./", "plus"));
  }
  if (!game) return h("h1.loading", {}, "Loading the game…");

  const moves = read.movesOf(game);
  const ply = visit.ply ?? moves.length;
  const position = visit.ply === null ? game : positionAt(visit, game, ply);
  const verdicts = (state.view === "review" && visit.verdicts) || undefined;
  const verdict = verdicts?.[ply - 1];
  const pending = position === game ? pendingMove(game) : undefined;
  const mayMove = position === game && !pending && read.tokenOf(game, game.turn);
  const options = {
    onPlay: mayMove ? (/** @type {Move} */ move) => playMove(visit, game, move) : undefined,
    sendsTo: described(read.queryOf(game))?.sendsTo,
    pending,
    verdict,
  };
  const near = words.isYou(game, "MARK_O") ? "MARK_O" : "MARK_X";
  const invitation = invitationView(visit, game);
  const board = position ? boardView(position, options) : emptyBoardView();
  const controls = h("div.controls", { "aria-busy": String(visit.busy) }, actionsView(visit, game));
  const history = movesView(moves, ply, (wanted) => showPly(visit, wanted), { verdicts });
  const panel = verdicts
    ? [reviewView(visit, game, verdicts), history, tallyView(game, verdicts), controls]
    : [controls, history];
  return h(
    "div.table",
    { class: [verdicts && "study"] },
    gameStatusView(visit, game, position, verdict),
    !verdicts && playerView(game, read.otherMark(near), "far"),
    h("div.stage", {}, h("div", { inert: !!invitation }, board), invitation),
    !verdicts && playerView(game, near, "near"),
    h("div.panel", {}, panel, toolsView(game, ply)),
    keysView(),
  );
}
