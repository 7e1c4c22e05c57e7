// Waits that end early when they should.

/**
 * Waits for a time or, in a browser, until the network returns. Throws once `signal` aborts.
 * @type {(milliseconds: number, signal?: AbortSignal) => Promise<void>}
 */
export async function pause(milliseconds, signal) {
  signal?.throwIfAborted();
  const waiting = new AbortController();
  await new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds);
    waiting.signal.addEventListener("abort", () => clearTimeout(timer));
    globalThis.addEventListener?.("online", resolve, { signal: waiting.signal });
    signal?.addEventListener("abort", resolve, { signal: waiting.signal });
  });
  waiting.abort();
  signal?.throwIfAborted();
}

/** An attempt's signal. It aborts with `outer`, when the network goes, or after a long silence. */
export class Watchdog extends AbortController {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {AbortSignal} [outer] */
  constructor(outer) {
    super();
    const untilAborted = { signal: this.signal };
    outer?.addEventListener("abort", () => this.abort(outer.reason), untilAborted);
    globalThis.addEventListener?.("offline", () => this.#bark(), untilAborted);
    this.signal.addEventListener("abort", () => this.rest());
  }

  /** @param {number} milliseconds The silence to allow, from now. */
  allow(milliseconds) {
    this.#timer = setTimeout(() => this.#bark(), milliseconds);
  }

  rest() {
    clearTimeout(this.#timer);
  }

  #bark() {
    this.abort(new DOMException("The server did not answer.", "TimeoutError"));
  }
}
