// "My games": those in which this device has a seat.

import { forgetGame, showMoreGames } from "../control/games.js";
import { storedGames } from "../device.js";
import { h } from "../dom.js";
import { isFinished, tokenOf } from "../game.js";
import { gameLink } from "../links.js";
import { state } from "../state.js";
import { boardView } from "./board.js";
import { button, iconButton, linkButton, messageView, PRIMARY } from "./parts.js";
import { headline, nameOf, settingsInWords } from "./words.js";

const DATES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @type {(game: Game) => boolean} */
const isOver = (game) => isFinished(game) || state.goneGames.has(game.id);

/** @param {Game} game */
function entryView(game) {
  const players = `${nameOf(game, "MARK_X")} v ${nameOf(game, "MARK_O")}`;
  const standing = state.goneGames.has(game.id) ? "No longer on the server" : headline(game);
  const link = h(
    "a",
    { href: gameLink(game.id) },
    h("div", { "aria-hidden": "true" }, boardView(game, { picture: "Board" })),
    h(
      "p",
      {},
      h("b", {}, players),
      h("span", { class: [!isOver(game) && tokenOf(game, game.turn) && "due"] }, standing),
      h("small", {}, settingsInWords(game)),
      h("small", {}, DATES.format(Date.parse(game.updateTime))),
    ),
  );
  const forget = isOver(game) && iconButton(`Forget ${players}`, () => forgetGame(game.id), "X");
  return h("li.card", { key: game.id }, link, forget);
}

/** @type {(title: string, games: Game[]) => Child} */
const listView = (title, games) =>
  games.length > 0 && [h("h2", {}, title), h("ul.games", {}, games.map(entryView))];

export function gamesView() {
  const games = storedGames();
  if (games.length === 0) {
    const start = linkButton("Start a game", "./", "plus", PRIMARY);
    return messageView(
      "No games yet",
      "The games that you play on this device appear here.",
      start,
    );
  }
  const playing = games.filter((game) => !isOver(game));
  const over = games.filter(isOver);
  return h(
    "div.page",
    {},
    h("h1", {}, "My games"),
    h("p", {}, "This browser holds your seats. Clearing its data gives them up."),
    listView("Playing", playing),
    listView("Finished", over.slice(0, state.gamesShown)),
    over.length > state.gamesShown && button("Show more", showMoreGames),
  );
}
