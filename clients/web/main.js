// Starts the page, and draws it whenever the state changes.

import { pressPageKey } from "./control/keyboard.js";
import { followPlayer } from "./control/player.js";
import { followLink, loadScreens, openAddress } from "./control/router.js";
import { resumeCreating } from "./control/start.js";
import { answerSummons } from "./control/summons.js";
import { followUpgrades } from "./control/upgrade.js";
import { EMBEDDED, recall } from "./device.js";
import { draw, scrollToCurrentMove } from "./draw.js";
import { savePlace } from "./links.js";
import { guardPresses } from "./presses.js";
import { unlockSound } from "./sound.js";
import { changes } from "./state.js";

changes.addEventListener("change", draw);
changes.addEventListener("change", followPlayer);
changes.addEventListener("change", answerSummons);
followPlayer();
guardPresses();
addEventListener("popstate", openAddress);
addEventListener("click", unlockSound);
addEventListener("click", followLink);
addEventListener("keydown", pressPageKey);
addEventListener("resize", scrollToCurrentMove);
addEventListener("beforeunload", savePlace);
document.addEventListener("visibilitychange", savePlace);
followUpgrades();
await openAddress();
if (!EMBEDDED) {
  resumeCreating();
  loadScreens();
  if (recall("player")?.push)
    import("./control/push.js").then((push) => push.renewPush()).catch(() => {});
}
