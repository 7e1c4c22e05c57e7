// "My games": those in which this device has a seat.

import { askFirst } from "../control/dialogs.js";
import { forgetGame, showMoreGames } from "../control/games.js";
import { recall, storedGames } from "../device.js";
import { h } from "../dom.js";
import { hasOpenSeat, isFinished, isWaiting, tokenOf } from "../game.js";
import { gameLink } from "../links.js";
import { state } from "../state.js";
import { boardView } from "./board.js";
import { button, headlineView, iconButton, linkButton, messageView, PRIMARY } from "./parts.js";
import { headlineParts, nameOf, settingsInWords, shortNameOf } from "./words.js";

const DATES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @type {(game: Game) => boolean} */
const isOver = (game) => isFinished(game) || state.goneGames.has(game.id);

/** @type {(game: Game) => boolean} */
const isUnbegunRematch = (game) => hasOpenSeat(game) && !!recall("seats", game.id)?.parentId;

/**
 * How a game stands, and whether it waits for this person.
 * @type {(game: Game) => [string | [string, string], boolean]}
 */
function standingOf(game) {
  if (state.goneGames.has(game.id)) return ["No longer on the server", false];
  if (!isUnbegunRematch(game)) return [headlineParts(game), !!tokenOf(game, game.turn)];
  const asker = game.x.open ? "MARK_O" : "MARK_X";
  if (tokenOf(game, asker)) return ["You asked for a rematch", false];
  return [[nameOf(game, asker), " wants a rematch"], true];
}

/** @param {Game} game */
function entryView(game) {
  const players = `${nameOf(game, "MARK_X")} v ${nameOf(game, "MARK_O")}`;
  const [standing, due] = standingOf(game);
  const link = h(
    "a",
    { href: gameLink(game.id) },
    h("div", { "aria-hidden": "true" }, boardView(game, { picture: "Board" })),
    h(
      "p",
      {},
      h("b", {}, players),
      h("span.headline", { class: [due && "due"] }, headlineView(standing)),
      h("small", {}, settingsInWords(game)),
      h("small", {}, DATES.format(Date.parse(game.updateTime))),
    ),
  );
  const askToForget = () =>
    askFirst({
      text: `Take ${shortNameOf(game, "MARK_X")} v ${shortNameOf(game, "MARK_O")} off this device?`,
      yes: "Yes, forget it",
      no: "Keep it",
      danger: true,
      act: () => forgetGame(game.id),
    });
  const forget = isOver(game) && iconButton(`Forget ${players}`, askToForget, "X");
  return h("li.card", { key: game.id }, link, forget);
}

/** @type {(title: string, games: Game[]) => Child} */
const listView = (title, games) =>
  games.length > 0 && [h("h2", {}, title), h("ul.games", {}, games.map(entryView))];

export function gamesView() {
  const games = storedGames().filter((game) => isWaiting(game) || !isUnbegunRematch(game));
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
