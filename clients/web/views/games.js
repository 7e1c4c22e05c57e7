// "My games", with those that wait for this person first.

import { askFirst } from "../control/dialogs.js";
import { forgetGame, showMoreGames } from "../control/games.js";
import { recall, storedGames } from "../device.js";
import { h } from "../dom.js";
import { isFinished, isUnbegunRematch, isWaiting, tokenOf } from "../game.js";
import { playerLink } from "../links.js";
import { state } from "../state.js";
import { gameLinkView, playersInWords } from "./game-card.js";
import { button, headlineView, iconButton, linkButton, messageView, PRIMARY } from "./parts.js";
import { headlineParts, nameOf, settingsInWords, shortNameOf } from "./words.js";

const DATES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @type {(game: Game) => boolean} */
const isOver = (game) => isFinished(game) || state.goneGames.has(game.id);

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
  const players = playersInWords(game);
  const [standing, due] = standingOf(game);
  const link = gameLinkView(
    game,
    h("span.headline", { class: [due && "due"] }, headlineView(standing)),
    h("small", {}, settingsInWords(game)),
    h("small", {}, DATES.format(Date.parse(game.updateTime))),
  );
  const askToForget = () =>
    askFirst({
      text: `Take ${shortNameOf(game, "MARK_X")} v ${shortNameOf(game, "MARK_O")} off this device?`,
      yes: "Yes, forget it",
      no: "Keep it",
      danger: true,
      act: () => forgetGame(game.id),
    });
  const forget =
    isOver(game) && recall("game", game.id) && iconButton(`Forget ${players}`, askToForget, "X");
  return h("li.card", { key: game.id }, link, forget);
}

/** @type {(title: string, games: Game[]) => Child} */
const listView = (title, games) =>
  games.length > 0 && [h("h2", {}, title), h("ul.games", {}, games.map(entryView))];

/** Each once, in its newest version, the latest to change first. */
function allGames() {
  const games = [...storedGames(), ...(state.standing?.games ?? []), ...state.listedGames.values()];
  const newest = new Map(
    games.sort((a, b) => a.version - b.version).map((game) => [game.id, game]),
  );
  return [...newest.values()]
    .filter((game) => isWaiting(game) || !isUnbegunRematch(game))
    .sort((a, b) => Date.parse(b.updateTime) - Date.parse(a.updateTime));
}

function emptyView() {
  const hasPlayer = !!recall("player")?.id;
  if (hasPlayer && state.nextFinished === null) {
    return h("h1.loading", {}, "Loading your games…");
  }
  return messageView(
    "No games yet",
    "The games that you play appear here, on each of your devices.",
    linkButton("Start a game", "./", "plus", PRIMARY),
    linkButton(hasPlayer ? "You" : "I play on another device", playerLink(), "person"),
  );
}

export function gamesView() {
  const games = allGames();
  if (games.length === 0) return emptyView();
  const playing = games.filter((game) => !isOver(game));
  const isDue = (/** @type {Game} */ game) => standingOf(game)[1];
  const over = games.filter(isOver);
  const more = over.length > state.gamesShown || !!state.nextFinished;
  return h(
    "div.page",
    {},
    h("div.titled", {}, h("h1", {}, "My games"), linkButton("You", playerLink(), "person")),
    storedGames().length > 0 &&
      h("p", {}, "Some of these seats are only in this browser. Clearing its data gives them up."),
    listView("Your turn", playing.filter(isDue)),
    listView(
      "Waiting",
      playing.filter((game) => !isDue(game)),
    ),
    listView("Finished", over.slice(0, state.gamesShown)),
    more && button("Show more", showMoreGames),
  );
}
