// Readings of a Game. The rules stay on the server: these only look up what it has said.

import { recall } from "./device.js";
import { milliseconds, serverNow } from "./time.js";

export const NINE = [1, 2, 3, 4, 5, 6, 7, 8, 9];

/** @type {Mark[]} */
export const MARKS = ["MARK_X", "MARK_O"];

/** @type {(mark: MarkOrNone) => string} */
export const letterOf = (mark) => mark.slice(-1);

/** @type {(mark: MarkOrNone) => Mark} */
export const otherMark = (mark) => (mark === "MARK_X" ? "MARK_O" : "MARK_X");

/** @type {(game: Game, mark: MarkOrNone) => Player} */
export const playerOf = (game, mark) => (mark === "MARK_X" ? game.x : game.o);

/** @type {(game: Position) => boolean} */
export const isFinished = (game) => game.state === "GAME_STATE_FINISHED";

/** @type {(game: Position) => boolean} */
export const isWaiting = (game) => game.state === "GAME_STATE_WAITING";

/** @type {(game: Game) => boolean} */
export const hasOpenSeat = (game) => game.x.open || game.o.open;

/** @type {(record: string) => string[]} */
export const splitRecord = (record) => record.split(" ").filter(Boolean);

/** @type {(game: Position) => string[]} */
export const movesOf = (game) => splitRecord(game.record);

/** @type {(verdict: Verdict) => Mark} */
export const moverOf = (verdict) => MARKS[(verdict.moveNumber - 1) % MARKS.length];

/** @type {(move: Move) => string} */
export const writeMove = (move) => `${move.board || ""}${move.cell}`;

/** @type {(a?: Move | null, b?: Move | null) => boolean} */
export const sameMove = (a, b) => !!a && a.board === b?.board && a.cell === b.cell;

/** @type {(game: Game) => boolean} */
export const hasBot = (game) => game.x.botLevel + game.o.botLevel > 0;

/**
 * Whether the seat is that of this browser's player.
 * @type {(game: Game, mark: MarkOrNone) => boolean}
 */
export function isPlayersSeat(game, mark) {
  const id = recall("player")?.id;
  return !!id && mark !== "MARK_UNSPECIFIED" && playerOf(game, mark).playerId === id;
}

/** @type {(game: Game, mark: MarkOrNone) => string} */
export function tokenOf(game, mark) {
  const token = isPlayersSeat(game, mark)
    ? recall("player")?.token
    : recall("seats", game.id)?.tokens[mark];
  return token ?? "";
}

/**
 * Only a rematch keeps an open seat for a player.
 * @type {(game: Game) => boolean}
 */
export const isUnbegunRematch = (game) =>
  [game.x, game.o].some(
    (seat) => seat.open && (seat.playerId || recall("seats", game.id)?.parentId),
  );

/**
 * The milliseconds until this device can claim the win, or null unless the opponent is away.
 * @type {(game: Game, presence: Presence | null) => number | null}
 */
export function timeToClaim(game, presence) {
  const claimant = otherMark(game.turn);
  const may = tokenOf(game, claimant) && playerOf(game, claimant).may?.claim;
  return may && presence?.claimTime
    ? Math.max(Date.parse(presence.claimTime) - serverNow(), 0)
    : null;
}

/**
 * The seats that this device holds: none for a spectator, and both for two people on one screen.
 * @type {(game: Game) => Mark[]}
 */
export const myMarks = (game) => MARKS.filter((mark) => tokenOf(game, mark));

/**
 * Whether the players are meant to stay at the board: a bank or a move lasts under an hour.
 * @type {(terms: {timeControl?: TimeControl}) => boolean}
 */
export const isQuick = ({ timeControl }) =>
  [timeControl?.initial, timeControl?.perMove].some(
    (span) => span && milliseconds(span) < 3_600_000,
  );

/** @type {(game: Game) => boolean} */
export const mayAnalyse = (game) => isFinished(game) || (hasBot(game) && !game.rated);

/** @type {(game: Position, record?: string) => PositionQuery} */
export const queryOf = (game, record = game.record) => ({
  variant: game.variant,
  tiebreak: game.tiebreak,
  record,
});

/**
 * Where a cell is in `rows`, as row and column from 0.
 * @type {(move: Move) => [number, number]}
 */
export function placeOf({ board, cell }) {
  const before = Math.max(board - 1, 0);
  const row = Math.floor(before / 3) * 3 + Math.floor((cell - 1) / 3);
  return [row, (before % 3) * 3 + ((cell - 1) % 3)];
}

/**
 * The time left for a first move, which has a limit of its own, or null on any other.
 * @param {Game} game
 */
export function firstMoveTime(game) {
  return game.onFirstMove && game.turnDeadline ? Date.parse(game.turnDeadline) - serverNow() : null;
}

/**
 * What a seat's clock shows, in milliseconds, or null if it has none.
 * @type {(game: Game, mark: Mark) => number | null}
 */
export function timeLeft(game, mark) {
  const resting = playerOf(game, mark).timeLeft ?? game.timeControl?.perMove;
  if (!resting) return null;
  if (game.endReason === "END_REASON_TIMEOUT" && game.winner !== mark) return 0;
  if (game.turn !== mark || !game.turnDeadline || firstMoveTime(game) !== null) {
    return milliseconds(resting);
  }
  return Date.parse(game.turnDeadline) - serverNow();
}
