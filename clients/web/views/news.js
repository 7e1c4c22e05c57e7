// What has just happened in a game, and who did it, where the board does not show that.

import { hasOpenSeat, isFinished, otherMark, playerOf, tokenOf } from "../game.js";
import { milliseconds } from "../time.js";
import { isYou, situation, subject } from "./words.js";

/** @param {{kind: OfferKind}} offer */
const kindOf = ({ kind }) => (kind === "OFFER_KIND_DRAW" ? "draw" : "takeback");

/**
 * The offer that stands, if one does.
 * @param {Game} game
 */
export function offerInWords(game) {
  if (!game.offer) return "";
  const { mark } = game.offer;
  const draw = kindOf(game.offer) === "draw";
  if (isYou(game, mark)) return `You ${draw ? "offered a draw" : "asked to take back a move"}.`;
  if (draw) return `${subject(game, mark)} offers a draw.`;
  const reply = isYou(game, otherMark(mark)) ? "your reply" : "the reply";
  const alsoReply = game.turn === mark ? `, and ${reply}` : "";
  return `${subject(game, mark)} asks to take back a move${alsoReply}.`;
}

/**
 * Why a rematch never began.
 * @type {(rematch: Game, event: GameEvent | null) => string}
 */
export function calledOffInWords(rematch, event) {
  const asked = rematch.x.open ? "MARK_X" : "MARK_O";
  if (rematch.endReason === "END_REASON_NO_SHOW") {
    return `${subject(rematch, asked)} did not answer the rematch in time.`;
  }
  const mark = event?.aborted?.mark;
  if (!mark) return "The rematch was called off.";
  return `${subject(rematch, mark)} ${mark === asked ? "declined" : "withdrew"} the rematch.`;
}

/** @type {(game: Game, event?: GameEvent) => string} */
function endingInWords(game, event) {
  if (event?.aborted)
    return `${subject(game, event.aborted.mark)} called it off. It counts for nobody.`;
  const absent = event?.noShow?.mark;
  if (!absent) return situation(game, subject(game, otherMark(game.winner)));
  if (hasOpenSeat(game) && (absent === "MARK_UNSPECIFIED" || playerOf(game, absent).open)) {
    return "Nobody took the seat in time. It counts for nobody.";
  }
  const cost = game.tournamentId
    ? "The tournament counts that as a loss."
    : "It counts for nobody.";
  return `${subject(game, absent)} made no first move in time. ${cost}`;
}

/**
 * A sentence for the status line, or "" if the board says it all.
 * @type {(game: Game, news: News | null) => string}
 */
export function newsInWords(game, news) {
  const event = news?.event.version === game.version ? news.event : undefined;
  if (isFinished(game)) return endingInWords(game, event);
  // An offer to this person has a place of its own.
  if (game.offer) return tokenOf(game, otherMark(game.offer.mark)) ? "" : offerInWords(game);
  const { declined, takenBack, timeAdded, moved } = event ?? {};
  if (declined) return `${subject(game, declined.mark)} declined the ${kindOf(declined)}.`;
  if (takenBack) return `${subject(game, takenBack.mark)} took back a move.`;
  const lapsed = moved && news?.before?.offer;
  if (lapsed)
    return `${subject(game, moved.mark)} moved, so the ${kindOf(lapsed)} offer has lapsed.`;
  if (!timeAdded) return "";
  const seconds = Math.round(milliseconds(timeAdded.amount) / 1000);
  return `${subject(game, timeAdded.mark)} got back ${seconds} s lost to an outage.`;
}
