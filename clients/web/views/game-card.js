// A game as a small board with a few lines beside it, for lists.

import { h } from "../dom.js";
import { gameLink } from "../links.js";
import { boardView } from "./board.js";
import { headlineView } from "./parts.js";
import { headlineParts, nameOf, settingsInWords } from "./words.js";

/** @type {(game: Game) => string} */
export const playersInWords = (game) => `${nameOf(game, "MARK_X")} v ${nameOf(game, "MARK_O")}`;

/** @type {(game: Game, ...lines: Child[]) => View} */
export const gameLinkView = (game, ...lines) =>
  h(
    "a",
    { href: gameLink(game.id) },
    h("div", { "aria-hidden": "true" }, boardView(game, { picture: "Board" })),
    h("p", {}, h("b", {}, playersInWords(game)), lines),
  );

/**
 * Other people's games.
 * @type {(selector: string, games: Game[]) => View}
 */
export function gameCardsView(selector, games) {
  const cards = games.map((game) => {
    const standing = h("span.headline", {}, headlineView(headlineParts(game)));
    return h(
      "li.card",
      { key: game.id },
      gameLinkView(game, standing, h("small", {}, settingsInWords(game))),
    );
  });
  return h(selector, {}, cards);
}
