// The pauses between one call's attempts.

import { Refusal } from "./refusal.js";
import { pause } from "./waiting.js";

const RESOURCE_EXHAUSTED = 8;
const FIRST_DELAY_MS = 50;
const LONGEST_DELAY_MS = 1000;

export class Backoff {
  #delay = FIRST_DELAY_MS;
  #failingSince = Infinity;
  #begun = false;

  constructor(patienceMs = 60_000) {
    this.patienceMs = patienceMs;
  }

  get failing() {
    return this.#failingSince < Infinity;
  }

  noteAnswer() {
    this.#delay = FIRST_DELAY_MS;
    this.#failingSince = Infinity;
    this.#begun = true;
  }

  /** @type {(error: unknown, refusal: Refusal | undefined, signal?: AbortSignal) => Promise<void>} */
  async pauseOrThrow(error, refusal, signal) {
    // Watchers crowd onto the other replicas when one stops, and may have to wait for room.
    const awaitsRoom = this.#begun && refusal?.code === RESOURCE_EXHAUSTED;
    if (refusal && refusal.retryMs === undefined && !awaitsRoom) throw refusal;
    this.#failingSince = Math.min(this.#failingSince, performance.now());
    if (performance.now() - this.#failingSince >= this.patienceMs) throw error;
    // Jitter keeps a crowd of clients from returning all at once.
    const jittered = this.#delay * (0.5 + Math.random() / 2);
    this.#delay = Math.min(2 * this.#delay, LONGEST_DELAY_MS);
    const asked = error instanceof Refusal ? (error.retryMs ?? 0) : 0;
    await pause(asked + jittered, signal);
  }
}
