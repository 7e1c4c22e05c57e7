// A game's screen, for its players and for spectators.

import { showLink } from "../control/dialogs.js";
import { pendingMove, playMove } from "../control/play.js";
import { described } from "../control/positions.js";
import { positionAt, showPly } from "../control/visit.js";
import { changeSettings, EMBEDDED, settings } from "../device.js";
import { h } from "../dom.js";
import * as read from "../game.js";
import { analysisLink, playerLink, publicLink, tournamentLink } from "../links.js";
import { state, update } from "../state.js";
import { formatClock } from "../time.js";
import { actionsView } from "./actions.js";
import { boardView, emptyBoardView, keysView } from "./board.js";
import { changeInWords, ratingInWords } from "./club-words.js";
import { invitationView } from "./invitation.js";
import { isUnanswered, mistakeActionsView } from "./mistakes.js";
import { movesView, stepsView } from "./moves.js";
import { newsInWords } from "./news.js";
import * as parts from "./parts.js";
import { reviewView, tallyView, verdictInWords } from "./review.js";
import * as words from "./words.js";

const { QUIET, statusView } = parts;
const LOW_TIME_MS = 10_000;

/** @type {(game: Game, mark: Mark, presence: Presence | null) => string} */
function presenceInWords(game, mark, presence) {
  if (!presence || game.state !== "GAME_STATE_IN_PROGRESS" || read.tokenOf(game, mark)) return "";
  if (mark === "MARK_X" ? presence.x : presence.o) return "Here";
  const wait = read.timeToClaim(game, presence);
  return wait ? `Away · Claim the win in ${Math.ceil(wait / 1000)} s` : "Away";
}

/** @type {(visit: Visit, game: Game, mark: Mark) => string | undefined} */
function ratingOf({ ratingChange }, game, mark) {
  const { rating } = read.playerOf(game, mark);
  if (ratingChange && words.isYou(game, mark)) return changeInWords(ratingChange);
  return rating && ratingInWords(rating);
}

/** @type {(visit: Visit, game: Game, mark: Mark, side: string) => View} */
function playerView(visit, game, mark, side) {
  const player = read.playerOf(game, mark);
  const letter = read.letterOf(mark);
  const toMove = game.turn === mark;
  const left = read.timeLeft(game, mark);
  const forFirstMove = toMove ? read.firstMoveTime(game) : null;
  const notes = [
    words.isYou(game, mark) && "You",
    presenceInWords(game, mark, visit.presence),
    ratingOf(visit, game, mark),
    player.botLevel > 0 && `Level ${player.botLevel}`,
    game.winner === mark && "Winner",
    forFirstMove !== null && `First move within ${formatClock(forFirstMove)}`,
  ];
  const unnamed =
    player.open && !player.keepName && !read.tokenOf(game, mark) && player.name === letter;
  const name = unnamed ? "Open seat" : words.nameOf(game, mark);
  // In play, a name lies too near the board to be a link.
  const linked = player.playerId && read.isFinished(game) && !EMBEDDED;
  const low = left !== null && left < LOW_TIME_MS;
  const clock = { class: [low && "low"], role: "timer", "aria-label": `${letter}'s clock` };
  return h(
    `div.player.${side}.${letter}`,
    { class: [toMove && "to-move"] },
    h("span.badge", {}, parts.markIcon(letter), parts.unseen(`${letter}:`)),
    h(
      "p",
      {},
      h("b", {}, linked ? h("a", { href: playerLink(player.playerId) }, name) : name),
      h("small", {}, notes.filter(Boolean).join(" · ")),
    ),
    left !== null && h("span.clock", clock, formatClock(left)),
  );
}

/** @type {(visit: Visit, game: Game, position?: Position, verdict?: Verdict) => View} */
function gameStatusView(visit, game, position, verdict) {
  const { ply } = visit;
  const spoken = position && words.lastMoveInWords(position);
  const mover = read.MARKS[((ply ?? 0) + 1) % read.MARKS.length];
  if (verdict && (ply !== null || words.FAULTS[verdict.judgement])) {
    const [title, detail] = verdictInWords(verdict, isUnanswered(visit, game, verdict));
    return statusView(read.moverOf(verdict), title, detail, spoken);
  }
  if (ply !== null) {
    const title = `Move ${ply} of ${read.movesOf(game).length}`;
    const detail = visit.nudge || `Looking back. Now: ${words.headline(game)}.`;
    return statusView(ply ? mover : "MARK_UNSPECIFIED", title, detail, spoken);
  }
  const mark = read.isFinished(game) ? game.winner : game.turn;
  const watching = game.legalMoves.length > 0 && !read.tokenOf(game, game.turn);
  const situation = watching
    ? words.situation(game).replace("Play in", "In")
    : words.situation(game);
  const left =
    read.timeToClaim(game, visit.presence) === 0 && `${words.shortNameOf(game, mark)} has left.`;
  const detail = visit.nudge || left || newsInWords(game, visit.news) || situation;
  return statusView(mark, words.headlineParts(game), detail, spoken);
}

/**
 * Why a tap on the board has played nothing.
 * @type {(visit: Visit, game: Game, move: Move) => string}
 */
function missInWords(visit, game, move) {
  if (read.isFinished(game) || read.isWaiting(game) || pendingMove(game)) return "";
  if (read.myMarks(game).length === 0) return "You are watching this game, and cannot move in it.";
  if (visit.ply !== null) return "You are looking back. Go to the latest position to move.";
  if (!read.tokenOf(game, game.turn)) return `It is ${words.shortNameOf(game, game.turn)}'s turn.`;
  return words.whyUnplayable(game, move);
}

/** @type {(game: Game, mark: Mark, label: string) => View} */
function seatLinkButton(game, mark, label) {
  const handover = {
    title: `Play ${read.letterOf(mark)} on another device`,
    text: "Whoever has this link can move for you in this game and its rematches.",
    link: publicLink(game.id, { seat: read.tokenOf(game, mark) }),
  };
  return parts.button(label, () => showLink(handover), "phone", QUIET);
}

/** @type {(game: Game, ply: number) => View} */
function toolsView(game, ply) {
  const { tapTwice } = settings();
  const onchange = () => changeSettings({ tapTwice: !tapTwice });
  const checkbox = h("input", { type: "checkbox", checked: tapTwice, onchange });
  const seats = read.isFinished(game) ? [] : read.myMarks(game);
  const seatLabel = (/** @type {Mark} */ mark) =>
    seats.length > 1 ? `Seat link for ${read.letterOf(mark)}` : "Seat link";
  const analysis = analysisLink(read.queryOf(game), ply);
  const links = [
    parts.copyButton("Spectator link", publicLink(game.id), QUIET),
    seats.map((mark) =>
      read.isPlayersSeat(game, mark)
        ? parts.linkButton("Another device", playerLink(), "phone", QUIET)
        : seatLinkButton(game, mark, seatLabel(mark)),
    ),
    game.tournamentId &&
      !read.isFinished(game) &&
      parts.linkButton("Tournament", tournamentLink(game.tournamentId), "cup", QUIET),
    read.mayAnalyse(game) && parts.linkButton("Analyse", analysis, "search", QUIET),
  ];
  return h(
    "div.tools",
    {},
    h("p.hint", {}, words.settingsInWords(game)),
    h("div", {}, !EMBEDDED && links),
    seats.length > 0 && h("label.touch-only", {}, checkbox, "Tap once to preview, again to play"),
  );
}

/** @param {Visit} visit */
export function gameView(visit) {
  const { game, problem } = visit;
  if (problem) {
    const wayOn = !EMBEDDED && parts.linkButton("New game", "./", "plus");
    return parts.messageView("This game cannot be shown", problem, wayOn);
  }
  if (!game) return h("h1.loading", {}, "Loading the game…");

  const moves = read.movesOf(game);
  const ply = visit.ply ?? moves.length;
  const position = visit.ply === null ? game : positionAt(visit, game, ply);
  const verdicts = (state.view === "review" && visit.verdicts) || undefined;
  const verdict = verdicts?.[ply - 1];
  const pending = position === game ? pendingMove(game) : undefined;
  const mayMove = position === game && !pending && read.tokenOf(game, game.turn);
  /** @type {BoardOptions} */
  const options = {
    onPlay: mayMove ? (move) => playMove(visit, game, move) : undefined,
    onMiss: (move) => update(visit, { nudge: missInWords(visit, game, move) }),
    sendsTo: mayMove && game.boards.length > 0 ? described(read.queryOf(game))?.sendsTo : undefined,
    pending,
    verdict,
    hidesBetter: verdict && isUnanswered(visit, game, verdict),
  };
  const near = words.isYou(game, "MARK_O") ? "MARK_O" : "MARK_X";
  const invitation = invitationView(visit, game);
  const board = position ? boardView(position, options) : emptyBoardView();
  const controls = h("div.controls", { "aria-busy": String(visit.busy) }, actionsView(visit, game));
  const show = (/** @type {number} */ wanted) => showPly(visit, wanted);
  const steps = stepsView(ply, moves.length, show);
  const list = movesView(moves, ply, show, verdicts);
  const panel = verdicts
    ? [
        steps,
        reviewView(visit, game, verdicts),
        mistakeActionsView(visit, game, ply, verdict),
        list,
        tallyView(game, verdicts),
        controls,
      ]
    : [controls, steps, list];
  return h(
    "div.table",
    { class: [verdicts && "study"] },
    gameStatusView(visit, game, position, verdict),
    !verdicts && playerView(visit, game, read.otherMark(near), "far"),
    h("div.stage", {}, h("div", { inert: !!invitation }, board), invitation),
    !verdicts && playerView(visit, game, near, "near"),
    h("div.panel", {}, panel, toolsView(game, ply)),
    keysView(),
  );
}
