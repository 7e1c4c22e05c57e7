// The API key, for a server that needs one.

import { remember } from "../device.js";
import { state, update } from "../state.js";

/**
 * Stores a key, which lets the calls that wait for one go on.
 * @param {string} typed
 */
export function submitKey(typed) {
  const key = typed.trim();
  // Anything else cannot be sent in a header.
  if (/^[ -~]+$/.test(key)) {
    remember("key", "", key);
    update(state, { keyPrompt: null });
  } else {
    update(state, { keyPrompt: "malformed" });
  }
}
