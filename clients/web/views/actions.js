// What can be done in a game besides moving. Each is shown only when the Game allows it.

import { answerOffer, attempt, leaveGame, makeOffer } from "../control/play.js";
import { askForRematch, callOffRematch } from "../control/rematch.js";
import { h } from "../dom.js";
import { isFinished, isWaiting, myMarks, otherMark, playerOf, tokenOf } from "../game.js";
import { gameLink, reviewLink } from "../links.js";
import { state, update } from "../state.js";
import { serverNow } from "../time.js";
import { button, linkButton, PRIMARY } from "./parts.js";
import { nameOf } from "./words.js";

/** @type {(text: string, ...answers: Child[]) => View} */
function question(text, ...answers) {
  const buttons = answers.length > 0 && h("div.actions", {}, answers);
  return h("div.question", { key: text, role: "alert" }, h("p", {}, text), buttons);
}

/** @type {(visit: Visit, game: Game) => Child} */
function offerView(visit, game) {
  if (!game.offer) return null;
  const { mark, kind } = game.offer;
  const draw = kind === "OFFER_KIND_DRAW";
  const text = `${nameOf(game, mark)} ${draw ? "offers a draw" : "asks to take back a move"}.`;
  if (tokenOf(game, otherMark(mark))) {
    const answer = (/** @type {boolean} */ accept) => () =>
      attempt(visit, () => answerOffer(visit, game, accept));
    const accept = button("Accept", answer(true), "check", PRIMARY);
    return question(text, accept, button("Decline", answer(false)));
  }
  if (!tokenOf(game, mark)) return question(text);
  return question(`You ${draw ? "offered a draw" : "asked to take back a move"}.`);
}

/** @type {(visit: Visit, game: Game) => Child} */
function playingActions(visit, game) {
  const marks = myMarks(game);
  if (marks.length === 0) return null;
  // On a shared screen the player to move resigns, and the one who has just moved takes back.
  const shared = marks.length > 1;
  const lastMover = shared ? otherMark(game.turn) : marks[0];
  const me = shared ? otherMark(lastMover) : marks[0];
  const { may } = playerOf(game, me);
  const confirm = (/** @type {Visit["confirming"]} */ confirming) => () =>
    update(visit, { confirming });
  const resign = () => leaveGame(visit, game, me, "resign");
  const offerDraw = () => makeOffer(visit, game, me, "OFFER_KIND_DRAW");
  const takeBack = () => makeOffer(visit, game, lastMover, "OFFER_KIND_TAKEBACK");
  const cancel = button("Keep playing", confirm(null), undefined, { "data-focus": true });

  if (visit.confirming === "resign") {
    const text = shared ? `Resign for ${nameOf(game, me)}?` : "Resign this game?";
    return question(text, button("Yes, resign", resign, undefined, { class: "danger" }), cancel);
  }
  if (visit.confirming === "draw") {
    return question("Both agree?", button("Yes, draw", offerDraw, undefined, PRIMARY), cancel);
  }
  const answering = game.offer && game.offer.mark !== me;
  return h(
    "div.actions",
    {},
    playerOf(game, lastMover).may?.takeback && button("Take back", takeBack, "undo"),
    may?.draw && !answering && button("Offer draw", shared ? confirm("draw") : offerDraw, "draw"),
    may?.abort && button("Abort", () => leaveGame(visit, game, me, "abort"), "X"),
    !isWaiting(game) && button("Resign", confirm("resign"), "flag"),
  );
}

/** @type {(visit: Visit, game: Game, rematch: Game) => Child} */
function rematchView(visit, game, rematch) {
  if (!rematch.x.open && !rematch.o.open) return null;
  if (!isWaiting(rematch)) return question("The rematch was called off.");
  const asker = rematch.x.open ? "MARK_O" : "MARK_X";
  const text = `${nameOf(rematch, asker)} wants a rematch.`;
  const callOff = () => callOffRematch(visit, game);
  if (tokenOf(rematch, otherMark(asker))) {
    const accept = button("Accept", () => askForRematch(visit, game), "check", PRIMARY);
    return question(text, accept, button("Decline", callOff));
  }
  if (!tokenOf(rematch, asker)) return question(text);
  return question("You asked for a rematch.", button("Withdraw", callOff));
}

/** @type {(visit: Visit, game: Game) => Child} */
function finishedActions(visit, game) {
  const { rematch } = visit;
  const inTime = serverNow() < Date.parse(game.rematchDeadline ?? "");
  const allowed = myMarks(game).some((mark) => playerOf(game, mark).may?.rematch);
  const ask = () => askForRematch(visit, game);
  const played = rematch && !rematch.x.open && !rematch.o.open;
  const reviewable = game.record && state.view !== "review";
  return h(
    "div.actions",
    {},
    allowed && inTime && !rematch && button("Rematch", ask, "again", PRIMARY),
    played && linkButton("Go to rematch", gameLink(rematch.id), "again"),
    reviewable && linkButton("Review", reviewLink(game.id), "graph"),
    linkButton("New game", "./", "plus"),
  );
}

/** @type {(visit: Visit, game: Game) => Child} */
export function actionsView(visit, game) {
  if (!isFinished(game)) return [offerView(visit, game), playingActions(visit, game)];
  return [visit.rematch && rematchView(visit, game, visit.rematch), finishedActions(visit, game)];
}
