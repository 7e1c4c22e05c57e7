import "./first.js";
import { openPlayer } from "../control/account.js";
import { showLadder } from "../control/ratings.js";
import { state } from "../state.js";
import { playerView } from "../views/player.js";
import { ladderView } from "../views/ratings.js";

/** @type {PageScreen} */
export const playerScreen = {
  open: openPlayer,
  view: () => state.playerPage && playerView(state.playerPage),
  title: () => (state.playerPage?.id ? state.playerPage.profile?.name || "Player" : "You"),
  isBusy: () => !!(state.playerPage?.busy || state.playerPage?.code || state.dialog),
};

/** @type {PageScreen} */
export const ladderScreen = {
  open: () => showLadder(),
  view: () => state.ladder && ladderView(state.ladder),
  title: () => "Ladder",
};
