// All that the first screen needs. Each later screen imports this, so that the bundler keeps it in one
// file, and does not cut it up by which screens use which parts.

import "../control/keyboard.js";
import "../control/player.js";
import "../control/summons.js";
import "../control/upgrade.js";
import "../sound.js";
import "../views/app.js";
import "./start.js";
