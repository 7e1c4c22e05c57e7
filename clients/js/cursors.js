// Where each kind of stream has got to, so that it can go on after a break.

import { Refusal } from "./refusal.js";

const OUT_OF_RANGE = 11;
const SLOW_READER_MS = 20;

/** @typedef {import("./repeatable.js").Request} Request */

/** For a stream of state, which starts again from how things then stand. */
class Cursor {
  #state = "";

  /** @param {Request} request What to open the stream with. It is kept up to date. */
  constructor(request) {
    this.request = { ...request };
  }

  /**
   * Takes in a message, and says whether it is new.
   * @type {(message: any) => boolean}
   */
  advance(message) {
    if (message.heartbeat) return true;
    const before = this.#state;
    this.#state = JSON.stringify(message);
    return this.#state !== before;
  }

  /** Hears that a poll has ended, with more to come. */
  endPoll() {}

  /**
   * Hears of a failure, and says whether to open the stream again whatever that was.
   * @type {(error: unknown) => boolean}
   */
  recover() {
    return false;
  }
}

class OpaqueCursor extends Cursor {
  /** @param {{cursor: string}} message */
  advance(message) {
    this.request.cursor = message.cursor;
    return true;
  }
}

class ReviewCursor extends Cursor {
  /** @param {import("./messages.js").ReviewGameResponse} message */
  advance(message) {
    this.request.fromMoveNumber = message.moveNumber + 1;
    return true;
  }
}

class GameCursor extends Cursor {
  #version = 0;
  /** That version's event, which a restore of the store could change. */
  #event = "";
  /** When that version was passed on, if that was during this poll. */
  #givenAt = Infinity;

  /** @param {import("./messages.js").WatchGameResponse} message */
  advance({ game, event, heartbeat, presence }) {
    if (presence) return super.advance(presence);
    const version = game?.version ?? heartbeat?.version ?? 0;
    const seen = version === this.#version;
    if (version < this.#version || (game && seen && JSON.stringify(event) !== this.#event)) {
      const message =
        "The store has gone back to before the last version seen. Watch again from 0.";
      throw new Refusal(OUT_OF_RANGE, "VERSION_AHEAD", message);
    }
    this.request.fromVersion = version + 1;
    if (!game || seen) return !game;
    this.#version = version;
    this.#givenAt = performance.now();
    this.#event = JSON.stringify(event);
    return true;
  }

  endPoll() {
    // If the first poll brought nothing, the game has yet to be made.
    this.request.fromVersion ||= 1;
    // While a slow reader kept us from asking, the server may have come and gone unnoticed.
    if (performance.now() - this.#givenAt > SLOW_READER_MS)
      this.request.fromVersion = this.#version;
    this.#givenAt = Infinity;
  }

  /** @param {unknown} error */
  recover(error) {
    const removed = error instanceof Refusal && error.reason === "GAME_NOT_FOUND";
    // Only a watch from past version 1 is sent the last of a game that has been removed.
    if (removed && this.#version === 1 && this.request.fromVersion === 1) {
      this.request.fromVersion = 2;
      return true;
    }
    // A new stream starts with the version already seen, which shows whether that still stands.
    if (this.#version > 0) this.request.fromVersion = this.#version;
    return false;
  }
}

/** @type {Record<string, typeof Cursor | undefined>} */
const CURSORS = {
  WatchGame: GameCursor,
  WatchFeed: OpaqueCursor,
  ExportGames: OpaqueCursor,
  ReviewGame: ReviewCursor,
};

/** @type {(rpc: string, request: Request) => Cursor} */
export const cursorFor = (rpc, request) => new (CURSORS[rpc] ?? Cursor)(request);
