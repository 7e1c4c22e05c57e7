// Makes the screen match the address, which is all that a reload or the back button keeps.

import { EMBEDDED } from "../device.js";
import { dropUnsavedPlace, navigate } from "../links.js";
import { startScreen } from "../screens/start.js";
import { state, update } from "../state.js";
import { lookForUpgrade } from "./upgrade.js";

/**
 * Each screen but the first is fetched after the page has been drawn.
 * @type {Record<string, () => Promise<PageScreen>>}
 */
const SCREENS = {
  start: async () => startScreen,
  game: async () => (await import("../screens/game.js")).gameScreen,
  games: async () => (await import("../screens/games.js")).gamesScreen,
  analysis: async () => (await import("../screens/analysis.js")).analysisScreen,
  player: async () => (await import("../screens/player.js")).playerScreen,
  ladder: async () => (await import("../screens/player.js")).ladderScreen,
  tournament: async () => (await import("../screens/tournament.js")).tournamentScreen,
  organise: async () => (await import("../screens/tournament.js")).organiseScreen,
  learn: async () => (await import("../screens/practice.js")).lessonScreen,
  puzzle: async () => (await import("../screens/practice.js")).puzzleScreen,
  rules: async () => (await import("../screens/rules.js")).rulesScreen,
};

/** Aborted to stop all that the screen is loading. */
let stay = new AbortController();
let openings = 0;

/** Fetches the other screens, so that an outage or an upgrade cannot keep one away. */
export function loadScreens() {
  for (const load of Object.values(SCREENS)) load().catch(() => {});
}

export async function openAddress() {
  dropUnsavedPlace();
  state.notice = "";
  const opening = ++openings;
  const query = new URLSearchParams(location.search);
  const id = query.get("game")?.trim().toLowerCase();
  const view = EMBEDDED ? "" : query.has("tournament") ? "tournament" : (query.get("view") ?? "");
  const known = Object.hasOwn(SCREENS, view) && view !== "game";
  const name = id || EMBEDDED ? "game" : known ? view : "start";
  const screen = await SCREENS[name]().catch(() => null);
  if (opening !== openings) return;

  if (!id || id !== state.visit?.id) {
    stay.abort();
    stay = new AbortController();
    update(state, { visit: null, analysis: null });
    scrollTo(0, 0);
  }
  update(state, { copied: "", dialog: null, cursor: null, pointed: null, exercise: null });
  update(state, { screen, view: id && view === "review" ? view : name });
  if (screen) screen.open(query, stay.signal);
  else lookForUpgrade();
}

/**
 * Follows a plain click on one of the page's links without loading the page again.
 * @param {MouseEvent} event
 */
export function followLink(event) {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  navigate(link.href);
}
