import "./first.js";
import { openTournamentForm } from "../control/organise.js";
import { openTournament } from "../control/tournament.js";
import { state } from "../state.js";
import { tournamentName } from "../views/club-words.js";
import { organiseView } from "../views/organise.js";
import { tournamentView } from "../views/tournament.js";

/** @type {PageScreen} */
export const tournamentScreen = {
  open: openTournament,
  view: () => state.tournamentPage && tournamentView(state.tournamentPage),
  title: () => tournamentName(state.tournamentPage?.tournament ?? { name: "" }),
  isBusy: () => !!(state.tournamentPage?.busy || state.dialog),
};

/** @type {PageScreen} */
export const organiseScreen = {
  open: openTournamentForm,
  view: () => state.tournamentForm && organiseView(state.tournamentForm),
  title: () => "New tournament",
  isBusy: () => true,
};
