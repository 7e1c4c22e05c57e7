// The card over a waiting game's board: the link to send, or the seat to take.

import { showLink } from "../control/dialogs.js";
import { joinGame } from "../control/join.js";
import { recall } from "../device.js";
import { h } from "../dom.js";
import { isUnbegunRematch, isWaiting, letterOf, myMarks, otherMark, playerOf } from "../game.js";
import { publicLink } from "../links.js";
import { update } from "../state.js";
import * as parts from "./parts.js";
import { settingsInWords, shortNameOf } from "./words.js";

const { button, copyButton, PRIMARY } = parts;
/** @param {string} link */
function shareView(link) {
  const handover = { title: "Invite a friend", text: "They scan this with their camera.", link };
  // Sharing is rejected when the person closes the sheet, which needs no message.
  const share = () => navigator.share({ url: link }).catch(() => {});
  return h(
    "div.card.invitation",
    {},
    h("h2", {}, "Invite a friend"),
    h("p", {}, "The first person to accept this link plays you."),
    parts.linkField("Invitation link", link),
    h(
      "div.actions",
      {},
      copyButton("Copy link", link, PRIMARY),
      "share" in navigator && button("Share", share, "share"),
      button("QR code", () => showLink(handover), "code"),
    ),
    parts.loopbackHint(link),
  );
}

/** @type {(visit: Visit, game: Game) => View} */
function acceptView(visit, game) {
  const mark = game.x.open ? "MARK_X" : "MARK_O";
  // With both seats open, only the server knows which of them the invitation is for.
  const known = !playerOf(game, otherMark(mark)).open;
  const named = known && playerOf(game, otherMark(mark)).name !== letterOf(otherMark(mark));
  const title = named
    ? `${shortNameOf(game, otherMark(mark))} invites you`
    : "You are invited to play";
  const joining = recall("join", game.id);
  return parts.form(
    "card.invitation",
    () => joinGame(visit),
    h("h2", {}, title),
    h("p", {}, settingsInWords(game), known && ` · You play ${letterOf(mark)}`),
    !playerOf(game, mark).keepName && parts.nameField("Your name", "name"),
    parts.problemView(visit.nameProblem),
    h(
      "div.actions",
      {},
      h("button.button.primary", {}, joining ? "Joining…" : "Join the game"),
      button("Just watch", () => update(visit, { justWatching: true }), undefined, parts.QUIET),
    ),
  );
}

/** @param {Visit} visit */
function watcherView(visit) {
  const reconsider = () => update(visit, { justWatching: false });
  return h(
    "div.card.invitation",
    {},
    h("h2", {}, "This game has not begun"),
    visit.invitation
      ? button("Play after all", reconsider)
      : h(
          "p",
          {},
          "This link is only for watching. To play, ask for the link under “Invite a friend”.",
        ),
  );
}

/** @type {(visit: Visit, game: Game) => Child} */
export function invitationView(visit, game) {
  if (!isWaiting(game)) return null;
  if (visit.invitation && !visit.justWatching) return acceptView(visit, game);
  const invitation = recall("seats", game.id)?.invitation;
  if (invitation) return shareView(publicLink(game.id, { invitation }));
  if (isUnbegunRematch(game)) return null;
  return myMarks(game).length === 0 && watcherView(visit);
}
