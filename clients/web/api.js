// The HTTP API. Every call that the page makes is safe to repeat, so each is repeated until it is
// answered: through an outage, a server's rate limit, or the wait for a key.

import { recall } from "./device.js";
import { changes, state, update } from "./state.js";

const CALL_PATIENCE_MS = 15_000;
// A quiet stream has a heartbeat every 15 seconds.
const STREAM_PATIENCE_MS = 40_000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;
const OUTAGE_STATUSES = [408, 499, 502, 503, 504];

/** The server's answer that a request will not be carried out. */
export class Refusal extends Error {
  /** @param {{message?: string, details?: {reason?: string}[]}} status */
  constructor(status) {
    super(status.message);
    this.reason = status.details?.[0]?.reason ?? "";
  }
}

/** @type {(error: unknown, ...reasons: string[]) => boolean} */
export const refusedFor = (error, ...reasons) =>
  error instanceof Refusal && reasons.includes(error.reason);

/** @type {(path: string, fields: object) => string} */
export function withQuery(path, fields) {
  const given = Object.entries(fields).filter(([, value]) => value);
  return `${path}?${new URLSearchParams(given)}`;
}

/**
 * Waits for a time, or until the network returns, the tab is shown or hidden, or `signal` aborts.
 * @type {(duration: number, signal?: AbortSignal) => Promise<void>}
 */
export function pause(duration, signal) {
  return new Promise((resolve) => {
    const waiting = new AbortController();
    const finish = () => {
      clearTimeout(timer);
      waiting.abort();
      resolve();
    };
    const timer = setTimeout(finish, duration);
    addEventListener("online", finish, waiting);
    document.addEventListener("visibilitychange", finish, waiting);
    signal?.addEventListener("abort", finish, waiting);
  });
}

/** @param {string | undefined} refused The key that the server did not take. */
async function askForKey(refused) {
  if (recall("key") !== refused) return;
  update(state, { keyPrompt: refused ? "wrong" : "missing" });
  while (state.keyPrompt && recall("key") === refused) {
    await new Promise((resolve) => changes.addEventListener("change", resolve, { once: true }));
  }
  update(state, { keyPrompt: null });
}

/** A fetch's signal, which aborts with `outer`, when the network goes, or after a long silence. */
class Watchdog extends AbortController {
  timer = 0;

  /** @param {AbortSignal} [outer] */
  constructor(outer) {
    super();
    const untilAborted = { signal: this.signal };
    outer?.addEventListener("abort", () => this.abort(), untilAborted);
    addEventListener("offline", () => this.abort(), untilAborted);
    this.signal.addEventListener("abort", () => clearTimeout(this.timer));
    this.allow(CALL_PATIENCE_MS);
  }

  /** @param {number} silence In milliseconds from now. */
  allow(silence) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.abort(), silence);
  }
}

/**
 * Sends a request until it is answered, and gives the answer to `read`. Throws a Refusal, or an
 * AbortError once `signal` aborts.
 * @template T
 * @param {string} path
 * @param {{body?: object, signal?: AbortSignal}} options A body makes it a POST.
 * @param {(response: Response, watchdog: Watchdog) => Promise<T>} read
 * @returns {Promise<T>}
 */
async function send(path, { body, signal }, read) {
  for (let delay = FIRST_RETRY_MS; ; delay = Math.min(delay * 2, LONGEST_RETRY_MS)) {
    signal?.throwIfAborted();
    const key = recall("key");
    const headers = new Headers(body && { "Content-Type": "application/json" });
    // Shows that this page is the server's own, also behind a proxy that rewrites Host.
    headers.set("Tictactoe-Origin", location.origin);
    if (key) headers.set("Authorization", `Bearer ${key}`);
    const watchdog = new Watchdog(signal);
    try {
      const response = await fetch(path, {
        method: body ? "POST" : "GET",
        body: JSON.stringify(body),
        headers,
        cache: "no-store",
        signal: watchdog.signal,
      });
      if (OUTAGE_STATUSES.includes(response.status)) throw new Error("The server is away.");
      if (state.offline) update(state, { offline: false });
      if (response.ok) return await read(response, watchdog);
      const status = await response.json().catch(() => null);
      const refusal = new Refusal({
        message: `The server answered ${response.status}.`,
        ...status,
      });
      // A limit that names no time to wait, such as the one on offers, may never lift.
      const retryAfter = Number(response.headers.get("Retry-After"));
      if (response.status === 401) await askForKey(key);
      else if (retryAfter > 0 && delay < LONGEST_RETRY_MS) await pause(retryAfter * 1000, signal);
      else throw refusal;
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof Refusal) throw error;
      update(state, { offline: true });
      await pause(delay, signal);
    } finally {
      watchdog.abort();
    }
  }
}

/** @type {<T>(path: string, signal?: AbortSignal) => Promise<T>} */
export const get = (path, signal) => send(path, { signal }, (response) => response.json());

/** @type {<T = {game: Game}>(path: string, body: object) => Promise<T>} */
export const post = (path, body) => send(path, { body }, (response) => response.json());

/**
 * Reads server-sent events, with fetch because EventSource cannot send a key. Resolves to true at
 * the stream's end, and to false if it broke, since only the caller knows where to resume.
 * @type {<T>(path: string, signal: AbortSignal, onMessage: (message: T) => void) => Promise<boolean>}
 */
export function stream(path, signal, onMessage) {
  return send(path, { signal }, async ({ status, body }, watchdog) => {
    if (status === 204 || !body) return true;
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    let unread = "";
    for (;;) {
      watchdog.allow(STREAM_PATIENCE_MS);
      const chunk = await reader.read().catch(() => null);
      if (!chunk || chunk.done) return false;
      const events = (unread + chunk.value).split("\n\n");
      unread = events.pop() ?? "";
      for (const event of events) {
        const type = /^event: ?(.*)/m.exec(event)?.[1];
        const data = /^data: ?([^\n]*)/m.exec(event)?.[1];
        if (type === "end") return true;
        if (!data) continue;
        if (type === "error") throw new Refusal(JSON.parse(data));
        onMessage(JSON.parse(data));
      }
    }
  });
}

/** @type {(id: string) => string} */
export const gamePath = (id) => `v1/games/${encodeURIComponent(id)}`;
