import "./first.js";
import { openGames } from "../control/games.js";
import { gamesView } from "../views/games.js";

/** @type {PageScreen} */
export const gamesScreen = {
  open: (_query, signal) => openGames(signal),
  view: gamesView,
  title: () => "My games",
};
