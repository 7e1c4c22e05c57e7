// Chooses the way to the server for each attempt: the socket if it can be had, and otherwise HTTP.

import { Http } from "./http.js";
import { Refusal } from "./refusal.js";
import { Socket } from "./socket.js";

const SOCKET_RETRY_MS = 60_000;

export class Link {
  #base;
  #http;
  #Kind;
  #onSocket;
  /** @type {Socket | undefined} */
  #socket;
  #socketRetryAt = 0;

  /**
   * @param {URL} base
   * @param {typeof WebSocket | null} Kind
   * @param {() => void} onSocket Hears of each socket that opens.
   */
  constructor(base, Kind, onSocket) {
    this.#base = base;
    this.#http = new Http(base);
    this.#Kind = Kind;
    this.#onSocket = onSocket;
  }

  close() {
    this.#socket?.close();
  }

  /** @type {(key: string, ...call: Parameters<import("./client.js").Attempt>) => AsyncGenerator<unknown, boolean>} */
  async *call(key, rpc, request, signal) {
    const socket = this.#socketFor(key);
    if (socket && (await socket.opened)) return yield* socket.call(rpc, request, signal);
    if (socket) this.#socketRetryAt = performance.now() + SOCKET_RETRY_MS;
    try {
      return yield* this.#http.call(key, rpc, request, signal);
    } catch (error) {
      // If HTTP fails too, it is the server that is away, and the socket may be back with it.
      if (!(error instanceof Refusal) && !signal.aborted) this.#socketRetryAt = 0;
      throw error;
    }
  }

  /** @param {string} key */
  #socketFor(key) {
    if (this.#socket?.unreadable) {
      this.#socket = undefined;
      this.#socketRetryAt = performance.now() + SOCKET_RETRY_MS;
    }
    if (!this.#Kind || performance.now() < this.#socketRetryAt) return undefined;
    if (this.#socket?.key !== key) this.close();
    if (!this.#socket || this.#socket.closed) {
      this.#socket = new Socket(this.#Kind, this.#base, key);
      this.#socket.opened.then((opened) => opened && this.#onSocket());
    }
    return this.#socket;
  }
}
