// Makes the document show the state, and keeps the focus where a keyboard needs it.

import { patchChildren } from "./dom.js";
import { lastInput, watchControls } from "./presses.js";
import { appView, tabTitle } from "./views/app.js";

const CURRENT_MOVE = ".moves [aria-current]";
const CURRENT_CELL = ".cell[tabindex='0']";
const root = /** @type {HTMLElement} */ (document.getElementById("app"));

/** @type {(selector: string) => HTMLElement | null} */
const find = (selector) => root.querySelector(selector);

export function draw() {
  const focused = document.activeElement;
  const screen = find("main");
  const currentMove = find(CURRENT_MOVE);
  watchControls(() => {
    patchChildren(root, appView().children);
    const dialog = root.querySelector("dialog");
    if (dialog && !dialog.open) dialog.showModal();
  });
  document.title = tabTitle();

  // The focus goes to a new screen, and is never dropped with a button that has done its job.
  if ((screen && !screen.isConnected) || !focused?.isConnected) focusScreen();
  else if (focused.matches(".cell[tabindex='-1']:focus")) find(CURRENT_CELL)?.focus();
  if (find(CURRENT_MOVE) !== currentMove) scrollToCurrentMove();
}

function focusScreen() {
  if (find("dialog")) return;
  const cell = lastInput === "key" ? find(`.stage > :not([inert]) ${CURRENT_CELL}`) : null;
  // A page that has only just opened shows no ring, and a frame does not take its host's focus.
  const heading = lastInput ? find("main h1") : null;
  const next = find("main [data-focus]") ?? cell ?? heading;
  if (next?.matches("h1")) next.tabIndex = -1;
  next?.focus({ preventScroll: true });
}

export function scrollToCurrentMove() {
  const move = find(CURRENT_MOVE);
  const list = move?.closest(".moves");
  if (move && list) list.scrollTo(0, move.offsetTop - (list.clientHeight - move.offsetHeight) / 2);
}
