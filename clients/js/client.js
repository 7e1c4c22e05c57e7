// Repeats each call until it is settled, and each stream until it has ended.

import { Backoff } from "./backoff.js";
import { cursorFor } from "./cursors.js";
import { Link } from "./link.js";
import { Refusal } from "./refusal.js";
import { makeRepeatable } from "./repeatable.js";
import { RPCS } from "./rpcs.js";
import { Watchdog } from "./waiting.js";

const NOT_FOUND = 5;
const UNAVAILABLE = 14;
// A quiet watch has a heartbeat every 15 seconds. A review has none, and may wait for its turn.
const WATCH_SILENCE_MS = 40_000;
const REVIEW_SILENCE_MS = 120_000;

/** @typedef {import("./repeatable.js").Request} Request */
/** @typedef {{name: string, method: string, path: string, streams?: boolean, watches?: boolean, givesFile?: boolean}} Rpc */
/**
 * One try at a call. It gives the responses, and then false if it was a poll with more to come.
 * @typedef {(rpc: Rpc, request: Request, signal: AbortSignal) => AsyncGenerator<unknown, boolean>} Attempt
 */

export class Client {
  #options;
  #link;
  #key;
  #lost = false;

  /**
   * @param {string | URL} url
   * @param {import("./index.js").ClientOptions} [options]
   */
  constructor(url, options = {}) {
    this.#options = options;
    this.#key = options.key ?? "";
    const { WebSocket: Kind = globalThis.WebSocket ?? null } = options;
    const base = new URL(url);
    if (!base.pathname.endsWith("/")) base.pathname += "/";
    this.#link = new Link(base, /** @type {never} */ (Kind), () => this.#noteConnection(true));

    for (const rpc of RPCS) {
      /** @type {(request?: Request, options?: {signal?: AbortSignal}) => unknown} */
      const method = (request = {}, { signal } = {}) =>
        rpc.streams ? this.#follow(rpc, request, signal) : this.#call(rpc, request, signal);
      Reflect.set(this, rpc.name[0].toLowerCase() + rpc.name.slice(1), method);
    }
  }

  close() {
    this.#link.close();
  }

  /** @type {(rpc: Rpc, request: Request, signal?: AbortSignal) => Promise<unknown>} */
  async #call(rpc, request, signal) {
    const repeatable = await makeRepeatable(rpc.name, request, async (gameId) => {
      const { getGame } = /** @type {import("./messages.js").Calls} */ (
        /** @type {unknown} */ (this)
      );
      const { game } = await getGame({ gameId: String(gameId ?? "") }, { signal });
      return game.nextMoveNumber;
    });
    for await (const response of this.#follow(rpc, repeatable, signal)) return response;
  }

  /** @type {(rpc: Rpc, request: Request, signal?: AbortSignal) => AsyncGenerator<unknown, void>} */
  async *#follow(rpc, request, signal) {
    const cursor = cursorFor(rpc.name, request);
    const backoff = new Backoff(this.#options.patienceMs);
    for (let mayHaveActed = false; ; ) {
      signal?.throwIfAborted();
      const key = this.#key;
      const watchdog = new Watchdog(signal);
      try {
        const responses = this.#link.call(key, rpc, cursor.request, watchdog.signal);
        for (;;) {
          watchdog.allow(this.#longestSilence(rpc));
          const { done, value } = await responses.next();
          watchdog.rest();
          backoff.noteAnswer();
          if (this.#lost) this.#noteConnection(true);
          if (done && value) return;
          if (done) break;
          if (cursor.advance(value)) yield value;
        }
        cursor.endPoll();
      } catch (error) {
        signal?.throwIfAborted();
        const refusal = error instanceof Refusal && error.code !== UNAVAILABLE ? error : undefined;
        if (refusal && this.#lost) this.#noteConnection(true);
        // One failure alone is as likely to be an old socket as a lost server.
        if (!refusal && backoff.failing && !this.#lost) this.#noteConnection(false);
        mayHaveActed ||= !refusal;
        if (rpc.name.startsWith("Delete") && mayHaveActed && refusal?.code === NOT_FOUND) {
          return yield {};
        }
        if (refusal?.reason === "BAD_API_KEY" && this.#options.askForKey) {
          if (key === this.#key) this.#key = await this.#options.askForKey(key);
        } else if (!cursor.recover(error)) {
          await backoff.pauseOrThrow(error, refusal, signal);
        }
      } finally {
        watchdog.abort();
      }
    }
  }

  /** @param {Rpc} rpc */
  #longestSilence(rpc) {
    if (!rpc.streams) return this.#options.attemptMs ?? 10_000;
    return rpc.watches ? WATCH_SILENCE_MS : REVIEW_SILENCE_MS;
  }

  /** @param {boolean} connected */
  #noteConnection(connected) {
    this.#lost = !connected;
    this.#options.onConnection?.(connected);
  }
}
