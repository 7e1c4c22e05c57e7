// The player's open seeks and the challenges to them, which show on every screen.

import { acceptSeek, cancelSeek, isOwn, openSeeks, playMeanwhile } from "../control/lobby.js";
import { h } from "../dom.js";
import { hasBot, isFinished, isQuick, myMarks } from "../game.js";
import { state } from "../state.js";
import { nameAndRating, whoInWords } from "./club-words.js";
import { button } from "./parts.js";
import { settingsInWords } from "./words.js";

const MOST_SHOWN = 2;
const LONGEST_NAME = 16;

/** @param {Seek} seek */
function seekToast(seek) {
  let text = `${nameAndRating(seek.player, seek.variant, LONGEST_NAME)} challenges you`;
  /** @type {Child[]} */
  let answers = [
    button("Accept", () => acceptSeek(seek)),
    button("Decline", () => cancelSeek(seek)),
  ];
  if (isOwn(seek)) {
    text = seek.opponent
      ? `Waiting for ${whoInWords(seek.opponent, LONGEST_NAME)}…`
      : "Looking for an opponent…";
    const idle = !state.visit?.game || isFinished(state.visit.game);
    answers = [
      idle &&
        !seek.opponent &&
        button("Play the computer meanwhile", () => playMeanwhile(seek), "computer"),
      button("Cancel", () => cancelSeek(seek)),
    ];
  }
  const words = h("p", {}, h("b", {}, text), h("small", {}, settingsInWords(seek)));
  return h("div.toast.notice.seek", { key: seek.id }, words, h("div.actions", {}, answers));
}

export function seeksView() {
  const game = state.visit?.game;
  // Nothing comes over a board whose clock is running against a person.
  if (game && !isFinished(game) && isQuick(game) && !hasBot(game) && myMarks(game).length > 0)
    return [];
  // A slow seek can wait for days, and so is shown only where games are started.
  const showsAll = state.view === "start" || state.view === "player";
  const seeks = openSeeks().filter((seek) => showsAll || isQuick(seek) || !isOwn(seek));
  return seeks
    .sort((a, b) => Number(isOwn(b)) - Number(isOwn(a)))
    .slice(0, MOST_SHOWN)
    .map(seekToast);
}
