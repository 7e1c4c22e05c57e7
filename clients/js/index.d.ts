import type { Calls } from "./messages.js";

export type * from "./calls.js";
export type * from "./messages.js";

export interface ClientOptions {
  /** The API key, for a server that has keys. */
  key?: string;
  /** Gives another key after one is refused, and the call is then repeated with that. */
  askForKey?: (refused: string) => Promise<string>;
  /** The limit on one attempt. The default is 10,000. */
  attemptMs?: number;
  /** How long to go on retrying. The default is 60,000, and Infinity never gives up. */
  patienceMs?: number;
  /** Hears false when the server is lost, and true when it is back or a new socket has opened. */
  onConnection?: (connected: boolean) => void;
  /** In place of the global one, which Node has from version 22. With null, only HTTP is used. */
  WebSocket?: (new (url: string) => unknown) | null;
}

/**
 * Has a method for each RPC. It repeats a call after any failure that is not the server's own
 * refusal, and after a refusal that says how long to wait. Where a request lacks the field that
 * makes it safe to repeat, the client fills it in; to survive a crash of your own as well, choose
 * it and save it before the call.
 *
 * A stream gives each message once and in order, across breaks, and with its heartbeats. If the
 * server's store is restored to before a version that `watchGame` gave, it is refused with
 * VERSION_AHEAD: watch again from 0.
 */
export interface Client extends Calls {
  /** Closes the socket, which lets Node exit. A later call opens another. */
  close(): void;
}

export const Client: {
  /** `url` is where the server's board is, such as "http://127.0.0.1:8080". */
  new (url: string | URL, options?: ClientOptions): Client;
};

/** The server's own answer that a call will not be carried out. */
export class Refusal extends Error {
  /** gRPC's code. */
  readonly code: number;
  /** Such as "CELL_TAKEN". */
  readonly reason: string;
  /** What a program can act on, such as `required_board`. */
  readonly facts: Record<string, string>;
  /** How soon the same call may be admitted, if the server has said. */
  readonly retryMs: number | undefined;
}

/** A random string fit for an owner token, a seat token or a request id. */
export function newSecret(): string;
