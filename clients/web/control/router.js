// Makes the screen match the address. The address is all that a reload or the back button keeps.

import { navigate } from "../links.js";
import { state, update } from "../state.js";
import { openAnalysis } from "./analysis.js";
import { openGames } from "./games.js";
import { readInvitation } from "./invitation.js";
import { openPictures } from "./positions.js";
import { reviewIfWanted } from "./review.js";
import { openGame } from "./visit.js";

/** Aborted to stop all that the screen is loading. */
let screen = new AbortController();

export function openAddress() {
  const query = new URLSearchParams(location.search);
  const id = query.get("game")?.trim().toLowerCase();
  const view = query.get("view");
  const sameGame = id && id === state.visit?.id;
  update(state, { notice: "", copied: "", cursor: null, pointed: null });
  if (!sameGame) {
    screen.abort();
    screen = new AbortController();
    update(state, { visit: null, analysis: null });
    scrollTo(0, 0);
  }
  if (id) {
    state.view = view === "review" ? view : "game";
    const visit = state.visit ?? openGame(id, screen.signal);
    readInvitation(visit);
    reviewIfWanted(visit);
  } else if (view === "analysis") {
    state.view = view;
    openAnalysis(query, screen.signal);
  } else if (view === "games") {
    state.view = view;
    openGames(screen.signal);
  } else {
    state.view = view === "rules" ? view : "start";
    openPictures();
  }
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
