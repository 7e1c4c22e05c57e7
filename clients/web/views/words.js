// A game in words, for the status line, the tab's title and screen readers.

import { isFinished, isWaiting, letterOf, myMarks, placeOf, playerOf } from "../game.js";
import { milliseconds } from "../time.js";

const PLACES = [
  "top left",
  "top",
  "top right",
  "left",
  "centre",
  "right",
  "bottom left",
  "bottom",
  "bottom right",
];
const RIGHT_TO_LEFT = /[\u0590-\u08ff\u200e\u200f\u202a-\u202e\u2066-\u2068\ufb1d-\ufdff]/;

/** @type {(number: number) => string} */
export const placeName = (number) => PLACES[number - 1];

/** @type {(move: Move) => string} */
export const moveInWords = ({ board, cell }) =>
  board ? `${placeName(board)} board, ${placeName(cell)} cell` : `${placeName(cell)} cell`;

/** @type {(position: Drawable, move: Move) => string} */
export function whyUnplayable({ requiredBoard, rows }, move) {
  if (requiredBoard && requiredBoard !== move.board) {
    return `The last move sent you to the ${placeName(requiredBoard)} board. Play there.`;
  }
  const [row, column] = placeOf(move);
  return rows[row][column] === "." ? "That board is closed." : "That cell is taken.";
}

/** @type {(text: string) => string} */
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * A name that is fit to stand in a sentence.
 * @type {(name: string, longest?: number) => string}
 */
export function fitName(name, longest = Infinity) {
  const letters = [...name];
  const shown = letters.length > longest ? `${letters.slice(0, longest - 1).join("")}…` : name;
  // Unless isolated, such a name would reorder the sentence around it.
  return RIGHT_TO_LEFT.test(shown) ? `\u2068${shown}\u2069` : shown;
}

/** @type {(game: Game, mark: MarkOrNone, longest?: number) => string} */
export function nameOf(game, mark, longest) {
  const { name, botLevel } = playerOf(game, mark);
  if (name === letterOf(mark)) return botLevel ? "Computer" : `Player ${name}`;
  return fitName(name, longest);
}

/**
 * A name that leaves room for the rest of a sentence.
 * @type {(game: Game, mark: MarkOrNone) => string}
 */
export const shortNameOf = (game, mark) => nameOf(game, mark, 16);

/** @type {(game: Game, mark: MarkOrNone) => boolean} */
export const isYou = (game, mark) => `${myMarks(game)}` === mark;

/** @type {(game: Game, mark: MarkOrNone) => string} */
export const subject = (game, mark) => (isYou(game, mark) ? "You" : shortNameOf(game, mark));

/**
 * How things stand: perhaps a name, which may be cut to fit, and then the words that must not be.
 * @type {(game: Game) => [string, string] | string}
 */
export function headlineParts(game) {
  if (isWaiting(game)) return "Waiting for a player";
  if (!isFinished(game)) {
    return isYou(game, game.turn) ? "Your turn" : [nameOf(game, game.turn), " to move"];
  }
  if (game.result === "GAME_RESULT_ABORTED") return "Game called off";
  if (game.result === "GAME_RESULT_DRAW") return "Draw";
  return isYou(game, game.winner) ? "You win" : [nameOf(game, game.winner), " wins"];
}

/** @param {Game} game */
export const headline = (game) => [headlineParts(game)].flat().join("");

/**
 * For screen readers.
 * @param {Position} position
 */
export function lastMoveInWords({ lastMove, boards }) {
  if (!lastMove) return "";
  const won = boards[lastMove.board - 1]?.endsWith("WON") ? " It won that board." : "";
  return `Last move: ${moveInWords(lastMove)}.${won}`;
}

/**
 * Where the next move may go, or how the game ended.
 * @param {Position} position
 * @param {string} [loser]
 */
export function situation(position, loser) {
  const ultimate = position.boards.length > 0;
  if (isWaiting(position)) return "It starts once both seats are taken.";
  if (position.requiredBoard) return `Play in the ${placeName(position.requiredBoard)} board.`;
  if (!isFinished(position)) return `Play in any ${ultimate ? "open board" : "empty cell"}.`;
  const endings = {
    END_REASON_LINE: `Three ${ultimate ? "boards " : ""}in a line.`,
    END_REASON_NO_MOVES: "No moves are left.",
    END_REASON_MOST_BOARDS: "Decided by most boards.",
    END_REASON_RESIGNATION: `${loser} resigned.`,
    END_REASON_TIMEOUT: `${loser} ran out of time.`,
    END_REASON_ABANDONED: `${loser} left the game.`,
    END_REASON_AGREEMENT: "Both players agreed.",
    END_REASON_ABORTED: "It counts for nobody.",
    END_REASON_NO_SHOW: "A player did not come in time. It counts for nobody.",
  };
  return Reflect.get(endings, position.endReason) ?? "Decided by the organiser.";
}

/** @param {string} [duration] */
function spanInWords(duration) {
  const seconds = milliseconds(duration) / 1000;
  if (seconds % 86400 === 0) return seconds === 86400 ? "1 day" : `${seconds / 86400} days`;
  if (seconds % 3600 === 0) return `${seconds / 3600} h`;
  return seconds % 60 === 0 ? `${seconds / 60} min` : `${seconds} s`;
}

/** @param {Partial<TimeControl>} [control] */
export function clockInWords({ initial, increment, perMove } = {}) {
  const bank = [initial, increment].filter(milliseconds).map(spanInWords).join(" + ");
  const limit = perMove && `${spanInWords(perMove)} a move`;
  return [bank, limit].filter(Boolean).join(", ") || "No clock";
}

/** @type {(variant: string) => string} */
export const variantName = (variant) => (variant === "VARIANT_ULTIMATE" ? "Ultimate" : "Classic");

/**
 * The settings of a game, a seek or a tournament.
 * @param {{variant: Variant, tiebreak?: Tiebreak, timeControl?: Partial<TimeControl>, rated?: boolean}} terms
 */
export function settingsInWords({ variant, tiebreak, timeControl, rated }) {
  const extras = [tiebreak === "TIEBREAK_MOST_BOARDS" && "Most boards wins", rated && "Rated"];
  return [variantName(variant), clockInWords(timeControl), ...extras].filter(Boolean).join(" · ");
}

/** @type {Record<string, {sign: string, name: string, plural: string} | undefined>} */
export const FAULTS = {
  JUDGEMENT_INACCURACY: { sign: "?!", name: "inaccuracy", plural: "Inaccuracies" },
  JUDGEMENT_MISTAKE: { sign: "?", name: "mistake", plural: "Mistakes" },
  JUDGEMENT_BLUNDER: { sign: "??", name: "blunder", plural: "Blunders" },
};

/**
 * A proven outcome as "win", "draw" or "loss", and otherwise a percentage.
 * @param {ScoredMove} scored
 */
export function scoreInWords({ outcome, score }) {
  if (outcome === "OUTCOME_UNSPECIFIED") return `${Math.round(score * 100)}%`;
  return outcome.replace("OUTCOME_", "").toLowerCase();
}
