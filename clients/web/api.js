// The page's one client. It repeats each call until it is answered: through an outage, a server's
// rate limit, or the wait for a key.

import { Client, Refusal } from "../js/index.js";
import { recall } from "./device.js";
import { changes, state, update } from "./state.js";

/** Fires "connected" when the server is back, or a new socket has opened. */
export const connection = new EventTarget();

export const client = new Client(new URL(".", location.href), {
  key: recall("key"),
  patienceMs: Infinity,
  askForKey,
  onConnection(connected) {
    update(state, { offline: !connected });
    // The call that found the server gone may be dropped with its screen. This one sees it return.
    if (!connected) client.describePosition().catch(() => {});
    else connection.dispatchEvent(new Event("connected"));
  },
});

/** @param {string} refused The key that the server did not take. */
async function askForKey(refused) {
  const stored = () => recall("key") ?? "";
  if (stored() === refused) update(state, { keyPrompt: refused ? "wrong" : "missing" });
  while (state.keyPrompt && stored() === refused) {
    await new Promise((resolve) => changes.addEventListener("change", resolve, { once: true }));
  }
  update(state, { keyPrompt: null });
  return stored();
}

/**
 * Whether a player's token will never work again. One that a server merely does not know may work
 * once the right store is back, and so must be kept.
 * @type {(error: unknown) => boolean}
 */
export const isSignedOut = (error) => error instanceof Refusal && !!error.facts.retired;

/** @type {(error: unknown, ...reasons: string[]) => boolean} */
export const refusedFor = (error, ...reasons) =>
  error instanceof Refusal && reasons.includes(error.reason);
