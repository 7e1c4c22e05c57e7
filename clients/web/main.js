// Starts the page, and draws it whenever the state changes.

import { stepByKey } from "./control/keyboard.js";
import { followLink, openAddress } from "./control/router.js";
import { resumeCreating } from "./control/start.js";
import { loadDevice } from "./device.js";
import { patchChildren } from "./dom.js";
import { unlockSound } from "./sound.js";
import { changes, state, update } from "./state.js";
import { formatClock, serverNow } from "./time.js";
import { appView, tabTitle } from "./views/app.js";

const TICK_MS = 50;
const CURRENT_MOVE = ".moves [aria-current]";
const root = /** @type {HTMLElement} */ (document.getElementById("app"));
let clockText = "";

/** @type {(selector: string) => HTMLElement | null} */
const find = (selector) => root.querySelector(selector);

function draw() {
  const focused = document.activeElement;
  const byKeyboard = focused?.matches(":focus-visible");
  const screen = find("main");
  const currentMove = find(CURRENT_MOVE);
  patchChildren(root, appView());
  document.title = tabTitle();

  // The focus goes to a new screen, and is never dropped with a button that has done its job.
  if ((screen && !screen.isConnected) || !focused?.isConnected) {
    const cell = byKeyboard ? find(".cell[tabindex='0']") : null;
    const next = find("[data-focus]") ?? cell ?? find("main");
    next?.focus({ preventScroll: true });
  }
  if (find(CURRENT_MOVE) !== currentMove) scrollToCurrentMove();
}

function scrollToCurrentMove() {
  const move = find(CURRENT_MOVE);
  const list = move?.closest(".moves");
  if (move && list) list.scrollTo(0, move.offsetTop - (list.clientHeight - move.offsetHeight) / 2);
}

/** Draws again only when the running clock would read differently. */
function tick() {
  const game = state.visit?.game;
  if (!game?.turnDeadline || document.hidden) return;
  const text = formatClock(Date.parse(game.turnDeadline) - serverNow());
  if (text !== clockText) update(state);
  clockText = text;
}

changes.addEventListener("change", draw);
addEventListener("popstate", openAddress);
addEventListener("click", unlockSound);
addEventListener("click", followLink);
addEventListener("keydown", stepByKey);
addEventListener("resize", scrollToCurrentMove);
setInterval(tick, TICK_MS);
loadDevice();
openAddress();
resumeCreating();
