// Follows a stream of state for as long as a screen is open.

import { inWords, isAbort, mayPass } from "../failures.js";
import { update } from "../state.js";

const FULL_SERVER_PAUSE_MS = 5000;

/**
 * Passes on each state, and puts any lasting failure in `page.problem`.
 * @template {{heartbeat?: unknown}} Message
 * @param {{problem: string}} page
 * @param {() => AsyncIterable<Message>} open
 * @param {(message: Message) => void} receive
 */
export async function followState(page, open, receive) {
  for (;;) {
    try {
      for await (const message of open()) if (!message.heartbeat) receive(message);
    } catch (error) {
      if (isAbort(error)) return;
      if (!mayPass(error)) return update(page, { problem: inWords(error) });
    }
    await new Promise((resolve) => setTimeout(resolve, FULL_SERVER_PAUSE_MS));
  }
}
