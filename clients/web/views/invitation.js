// The card over a waiting game's board: the link to send, or the seat to take.

import { dropInvitation } from "../control/invitation.js";
import { joinGame } from "../control/join.js";
import { recall } from "../device.js";
import { h } from "../dom.js";
import { isWaiting, letterOf, otherMark, playerOf } from "../game.js";
import { publicLink } from "../links.js";
import { button, copyButton, form, nameField, PRIMARY, QUIET } from "./parts.js";
import { nameOf, settingsInWords } from "./words.js";

const LOOPBACK = /^https?:\/\/(localhost|127\.[\d.]+|\[::1\])[:/]/;

/** @param {string} link */
function shareView(link) {
  const select = (/** @type {{target: HTMLInputElement}} */ event) => event.target.select();
  // Sharing is rejected when the person closes the sheet, which needs no message.
  const share = () => navigator.share({ url: link }).catch(() => {});
  return h(
    "div.card.invitation",
    {},
    h("h2", {}, "Invite a friend"),
    h("p", {}, "The first person to accept this link plays you."),
    h("input", { readonly: true, value: link, onfocus: select, "aria-label": "Invitation link" }),
    h(
      "div.actions",
      {},
      copyButton("Copy link", link, PRIMARY),
      "share" in navigator && button("Share", share, "share"),
    ),
    LOOPBACK.test(link) && h("p.hint", {}, "This address works only on this computer."),
  );
}

/** @type {(visit: Visit, game: Game) => View} */
function acceptView(visit, game) {
  const mark = game.x.open ? "MARK_X" : "MARK_O";
  // With both seats open, only the server knows which of them the invitation is for.
  const known = !playerOf(game, otherMark(mark)).open;
  const title = known ? `${nameOf(game, otherMark(mark))} invites you` : "You are invited to play";
  const joining = recall("join", game.id);
  return form(
    "card.invitation",
    () => joinGame(visit),
    h("h2", {}, title),
    h("p", {}, settingsInWords(game), known && ` · You play ${letterOf(mark)}`),
    !playerOf(game, mark).keepName && nameField("Your name", "name"),
    h(
      "div.actions",
      {},
      h("button.button.primary", {}, joining ? "Joining…" : "Join the game"),
      button("Just watch", () => dropInvitation(visit), undefined, QUIET),
    ),
  );
}

/** @type {(visit: Visit, game: Game) => Child} */
export function invitationView(visit, game) {
  if (!isWaiting(game)) return null;
  if (visit.invitation) return acceptView(visit, game);
  const code = recall("seats", game.id)?.invitation;
  return code && shareView(`${publicLink(game.id)}#invitation=${encodeURIComponent(code)}`);
}
