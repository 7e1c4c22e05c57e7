// Takes a new release of the page, at a moment when that costs the person nothing. A move that is on
// its way is stored, and is sent again after the reload.

import { connection } from "../api.js";
import { savePlace } from "../links.js";
import { state } from "../state.js";

const RETRY_MS = 1000;
// The page's script and styles, which are named after their content.
const RELEASE = /assets\/main-\w+\.\w+/g;

/** @param {string} html */
const releaseIn = (html) => html.match(RELEASE)?.join();

const running = releaseIn(document.head.innerHTML);
let waiting = false;

function reloadWhenIdle() {
  const typing = document.activeElement?.matches("textarea, input:not([type], [readonly])");
  const busy = typing || state.dialog || state.offline || state.screen?.isBusy?.();
  // Without storage, a reload would lose the seats.
  if (busy || state.storageFails) {
    setTimeout(reloadWhenIdle, RETRY_MS);
    return;
  }
  savePlace();
  location.reload();
}

export async function lookForUpgrade() {
  const served = await fetch("./", { cache: "no-cache" })
    .then(async (response) => releaseIn(await response.text()))
    .catch(() => undefined);
  if (waiting || !served || served === running) return;
  waiting = true;
  reloadWhenIdle();
}

/** An upgrade restarts the server, so the page looks whenever it has had to connect. */
export function followUpgrades() {
  connection.addEventListener("connected", lookForUpgrade);
}
