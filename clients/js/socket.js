// One WebSocket, and the calls in flight on it.

import { errorOf } from "./refusal.js";

const LONGEST_OPENING_MS = 4000;
// The server closes with these when it cannot read a frame.
const UNREADABLE = [1007, 1008, 1009];

/** @typedef {{id?: number, response?: unknown, end?: true, error?: object}} Frame */

export class Socket {
  closed = false;
  /** Whether the server could not read one of its frames. Only HTTP can say which call that was. */
  unreadable = false;
  #webSocket;
  #nextId = 1;
  /** @type {Map<number, (frame: Frame) => void>} */
  #calls = new Map();

  /**
   * @param {typeof WebSocket} Kind
   * @param {URL} base
   * @param {string} key
   */
  constructor(Kind, base, key) {
    this.key = key;
    this.#webSocket = new Kind(new URL("v1/socket", base).href.replace(/^http/, "ws"));
    /** @type {Promise<boolean>} */
    this.opened = new Promise((resolve) => {
      const timer = setTimeout(() => fail(), LONGEST_OPENING_MS);
      const fail = () => {
        clearTimeout(timer);
        this.close();
        resolve(false);
      };
      this.#webSocket.onopen = () => {
        clearTimeout(timer);
        if (key) this.#send({ key });
        resolve(true);
      };
      this.#webSocket.onerror = fail;
      this.#webSocket.onclose = ({ code }) => {
        this.unreadable ||= UNREADABLE.includes(code);
        fail();
      };
    });
    this.#webSocket.onmessage = ({ data }) => {
      /** @type {Frame} */
      const frame = JSON.parse(data);
      if (frame.id === undefined) this.unreadable = true;
      else this.#calls.get(frame.id)?.(frame);
    };
  }

  /** Fails the calls in flight. It does not wait for the server, which may be gone. */
  close() {
    if (this.closed) return;
    this.closed = true;
    this.#webSocket.close();
    for (const receive of this.#calls.values()) receive({ error: {} });
  }

  /** @type {import("./client.js").Attempt} */
  async *call(rpc, request, signal) {
    signal.throwIfAborted();
    const id = this.#nextId++;
    /** @type {Frame[]} */
    const frames = this.closed ? [{ error: {} }] : [];
    let wake = () => {};
    this.#calls.set(id, (frame) => {
      frames.push(frame);
      if (!frame.response || !rpc.streams) this.#calls.delete(id);
      wake();
    });
    signal.addEventListener("abort", () => {
      if (this.#calls.delete(id)) this.#send({ id, cancel: true });
      if (signal.reason?.name === "TimeoutError") this.close();
      wake();
    });
    this.#send({ id, call: rpc.name, request });
    for (;;) {
      signal.throwIfAborted();
      const frame = frames.shift();
      if (!frame) await new Promise((resolve) => (wake = () => resolve(null)));
      else if (frame.error) throw errorOf(frame.error, "The socket has closed.");
      else if (frame.end) return true;
      else yield frame.response;
    }
  }

  /** @param {object} frame */
  #send(frame) {
    if (!this.closed) this.#webSocket.send(JSON.stringify(frame));
  }
}
