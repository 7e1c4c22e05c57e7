// Makes the document show the state, and keeps the focus where a keyboard needs it.

import { patchChildren } from "./dom.js";
import { watchControls } from "./presses.js";
import { appView, tabTitle } from "./views/app.js";

const CURRENT_MOVE = ".moves [aria-current]";
const CURRENT_CELL = ".cell[tabindex='0']";
const root = /** @type {HTMLElement} */ (document.getElementById("app"));

/** @type {(selector: string) => HTMLElement | null} */
const find = (selector) => root.querySelector(selector);

export function draw() {
  const focused = document.activeElement;
  const byKeyboard = !!focused?.matches(":focus-visible");
  const screen = find("main");
  const currentMove = find(CURRENT_MOVE);
  watchControls(() => {
    patchChildren(root, appView().children);
    const dialog = root.querySelector("dialog");
    if (dialog && !dialog.open) dialog.showModal();
  });
  document.title = tabTitle();

  // The focus goes to a new screen, and is never dropped with a button that has done its job.
  if ((screen && !screen.isConnected) || !focused?.isConnected) focusScreen(byKeyboard);
  else if (focused.matches(".cell[tabindex='-1']:focus")) find(CURRENT_CELL)?.focus();
  if (find(CURRENT_MOVE) !== currentMove) scrollToCurrentMove();
}

/** @param {boolean} byKeyboard */
function focusScreen(byKeyboard) {
  if (find("dialog")) return;
  const cell = byKeyboard ? find(`.stage > :not([inert]) ${CURRENT_CELL}`) : null;
  const next = find("main [data-focus]") ?? cell ?? find("main h1");
  if (next?.matches("h1")) next.tabIndex = -1;
  next?.focus({ preventScroll: true });
}

export function scrollToCurrentMove() {
  const move = find(CURRENT_MOVE);
  const list = move?.closest(".moves");
  if (move && list) list.scrollTo(0, move.offsetTop - (list.clientHeight - move.offsetHeight) / 2);
}
