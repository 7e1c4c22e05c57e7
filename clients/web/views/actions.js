// What can be done in a game besides moving. Each is shown only when the Game allows it.

import { askFirst } from "../control/dialogs.js";
import { answerOffer, attempt, endGame, makeOffer } from "../control/play.js";
import { answerRematch, askForRematch } from "../control/rematch.js";
import { EMBEDDED } from "../device.js";
import { h } from "../dom.js";
import * as read from "../game.js";
import { gameLink, reviewLink, tournamentLink } from "../links.js";
import { state, update } from "../state.js";
import { serverNow } from "../time.js";
import { calledOffInWords, offerInWords } from "./news.js";
import { button, linkButton, PRIMARY } from "./parts.js";
import { shortNameOf } from "./words.js";

const ESCAPES = { "data-escape": true };

/**
 * Something that waits for this person's answer, and so is always in view. A new `key` makes new
 * buttons, which take no press until they have been seen.
 * @type {(key: string, text: string, ...answers: Child[]) => View}
 */
const question = (key, text, ...answers) =>
  h("div.question.asking", { key, role: "alert" }, h("p", {}, text), h("div.actions", {}, answers));

/** @type {(text: string, ...buttons: Child[]) => View} */
const remark = (text, ...buttons) =>
  h("div.question", { key: text, role: "alert" }, h("p", {}, text), buttons);

/** @type {(key: string, text: string, answer: (accept: boolean) => void) => View} */
function acceptOrDecline(key, text, answer) {
  const accept = button("Accept", () => answer(true), undefined, PRIMARY);
  return question(
    key,
    text,
    accept,
    button("Decline", () => answer(false), undefined, ESCAPES),
  );
}

/** @param {Visit} visit */
function troubleView(visit) {
  if (!visit.trouble) return null;
  const { text, retry } = visit.trouble;
  const dismiss = button("Close", () => update(visit, { trouble: null }), undefined, ESCAPES);
  return question(text, text, button("Try again", retry, undefined, PRIMARY), dismiss);
}

/** @type {(visit: Visit, game: Game) => Child} */
function offerView(visit, game) {
  if (!game.offer || !read.tokenOf(game, read.otherMark(game.offer.mark))) return null;
  // On a shared screen it has been agreed to already, and that is on its way.
  if (visit.busy && read.tokenOf(game, game.offer.mark)) return null;
  return acceptOrDecline(`offer ${game.offer.version}`, offerInWords(game), (accept) =>
    attempt(visit, () => answerOffer(visit, game, accept)),
  );
}

/** @type {(visit: Visit, game: Game) => Child} */
function playingActions(visit, game) {
  const marks = read.myMarks(game);
  if (marks.length === 0) return null;
  // On a shared screen the player to move resigns, and the one who has just moved takes back.
  const shared = marks.length > 1;
  const lastMover = shared ? read.otherMark(game.turn) : marks[0];
  const me = shared ? read.otherMark(lastMover) : marks[0];
  const { may } = read.playerOf(game, me);

  /** @type {(text: string, yes: string, act: (game: Game) => void, applies: (game: Game) => unknown) => () => void} */
  const afterAsking = (text, yes, act, applies) => () =>
    askFirst({
      text,
      yes,
      no: read.isWaiting(game) ? "Keep waiting" : "Keep playing",
      danger: yes !== "Yes, draw" && yes !== "Yes, offer",
      act: () => act(visit.game ?? game),
      applies: () => !!visit.game && !read.isFinished(visit.game) && !!applies(visit.game),
    });
  const resign = afterAsking(
    shared ? `Resign for ${shortNameOf(game, me)}?` : "Resign this game?",
    "Yes, resign",
    (now) => endGame(visit, now, me, "resignGame"),
    () => true,
  );
  const abort = afterAsking(
    "Call this game off? It will count for nobody.",
    "Yes, call it off",
    (now) => endGame(visit, now, me, "abortGame"),
    (now) => read.playerOf(now, me).may?.abort,
  );
  const sendDraw = (/** @type {Game} */ now) => makeOffer(visit, now, me, "OFFER_KIND_DRAW");
  const offerDraw = afterAsking(
    shared ? "Both agree to a draw?" : "Offer a draw?",
    shared ? "Yes, draw" : "Yes, offer",
    sendDraw,
    (now) => !now.offer,
  );
  const takeBack = () => makeOffer(visit, game, lastMover, "OFFER_KIND_TAKEBACK");

  // After an offer the buttons stay, so that a press can bring the reason why there can be no other.
  const hasOffered = !shared && !game.offer && visit.offered.has(me);
  const mayTakeBack = read.playerOf(game, lastMover).may?.takeback;
  const mayDraw = may?.draw && !game.offer;
  return h(
    "div.actions",
    {},
    read.timeToClaim(game, visit.presence) === 0 &&
      button("Claim the win", () => endGame(visit, game, me, "claimWin"), "star", PRIMARY),
    (mayTakeBack || (hasOffered && game.allow?.takeback && !!game.record)) &&
      button("Take back", takeBack, "undo"),
    (mayDraw || (hasOffered && game.allow?.draw)) &&
      button("Offer draw", mayDraw ? offerDraw : () => sendDraw(game), "draw"),
    may?.abort && button("Abort", abort, "X"),
    !read.isWaiting(game) && button("Resign", resign, "flag"),
  );
}

/** @type {(visit: Visit, rematch: Game) => Child} */
function rematchView(visit, rematch) {
  if (!read.hasOpenSeat(rematch)) return null;
  if (!read.isWaiting(rematch)) return remark(calledOffInWords(rematch, visit.rematchEvent));
  const asker = rematch.x.open ? "MARK_O" : "MARK_X";
  const text = `${shortNameOf(rematch, asker)} wants a rematch.`;
  const answer = answerRematch.bind(null, visit, rematch);
  if (read.tokenOf(rematch, asker)) {
    return remark(
      "You asked for a rematch.",
      button("Withdraw", () => answer(false)),
    );
  }
  const asked = read.tokenOf(rematch, read.otherMark(asker));
  return asked ? acceptOrDecline(rematch.id, text, answer) : remark(text);
}

/** @type {(visit: Visit, game: Game) => Child} */
function finishedActions(visit, game) {
  const { rematch } = visit;
  const played = rematch && !read.hasOpenSeat(rematch);
  const parent = rematch ?? game;
  const inTime = serverNow() < Date.parse(parent.rematchDeadline ?? "");
  const allowed = read.myMarks(parent).some((mark) => read.playerOf(parent, mark).may?.rematch);
  const ask = () => askForRematch(visit, parent);
  const reviewable = game.record && state.view !== "review";
  return h(
    "div.actions",
    {},
    !EMBEDDED &&
      game.tournamentId &&
      linkButton("Back to the tournament", tournamentLink(game.tournamentId), "cup", PRIMARY),
    allowed && inTime && !played && button("Rematch", ask, "again", PRIMARY),
    played && linkButton("Go to rematch", gameLink(rematch.id), "again"),
    !EMBEDDED && reviewable && linkButton("Review", reviewLink(game.id), "graph"),
    !EMBEDDED && !game.tournamentId && linkButton("New game", "./", "plus"),
  );
}

/** @type {(visit: Visit, game: Game) => Child} */
export function actionsView(visit, game) {
  const trouble = troubleView(visit);
  if (read.isFinished(game)) {
    const rematch = visit.rematch && rematchView(visit, visit.rematch);
    return [trouble ?? rematch, finishedActions(visit, game)];
  }
  const isRematch = read.isWaiting(game) && read.isUnbegunRematch(game);
  if (isRematch) return [trouble ?? rematchView(visit, game)];
  return [trouble ?? offerView(visit, game), playingActions(visit, game)];
}
