// Calls over plain HTTP, for when there is no socket. A watch is polled, and not streamed, since a
// proxy that passes no upgrade may hold streams back too.

import { errorOf, Refusal } from "./refusal.js";
import { pause } from "./waiting.js";

const INVALID_ARGUMENT = 3;
const TOO_LARGE = [413, 414, 431];
// A browser has six connections to a server for all its tabs, so none is held for long.
const POLL_SECONDS = "document" in globalThis ? 2 : 25;
// A poll that comes back this late has queued for a connection. For a while, polls then hold none.
const LATE_MS = 700;
const CROWDED_MS = 60_000;
const CROWDED_PAUSE_MS = 1000;

/** @typedef {import("./client.js").Rpc} Rpc */

export class Http {
  #base;
  #crowdedUntil = 0;

  /** @param {URL} base */
  constructor(base) {
    this.#base = base;
  }

  /** @type {(key: string, ...call: Parameters<import("./client.js").Attempt>) => AsyncGenerator<unknown, boolean>} */
  async *call(key, rpc, request, signal) {
    const began = performance.now();
    const wait = began < this.#crowdedUntil ? 0 : POLL_SECONDS;
    const headers = new Headers();
    if (key) headers.set("Authorization", `Bearer ${key}`);
    if (rpc.watches) headers.set("Prefer", `wait=${wait}`);
    const response = await this.#fetch(rpc, request, headers, signal);
    if (!response.ok) throw await failureIn(response);
    if (rpc.givesFile) yield await fileIn(response);
    else if (!rpc.streams) yield await response.json();
    else if (response.status === 204) return true;

    const late = performance.now() - began > wait * 1000 + LATE_MS;
    if (rpc.watches && late) this.#crowdedUntil = began + CROWDED_MS;
    if (yield* eventsIn(response)) return true;
    if (!rpc.watches) throw new Error("The stream broke.");
    if (wait === 0) await pause(CROWDED_PAUSE_MS, signal);
    return false;
  }

  /** @type {(rpc: Rpc, request: Record<string, unknown>, headers: Headers, signal: AbortSignal) => Promise<Response>} */
  #fetch({ method, path }, request, headers, signal) {
    const fields = { ...request };
    // An empty id, or one of dots, would make this another path.
    const id = encodeURIComponent(String(fields.gameId ?? "")).replace(/^\.*$/, "-");
    if (path.includes("{id}")) delete fields.gameId;
    const url = new URL(path.replace("{id}", id).slice(1), this.#base);
    // Shows that a page is the server's own, also behind a proxy that rewrites Host.
    if (globalThis.location?.origin === url.origin) headers.set("Tictactoe-Origin", url.origin);
    if (method === "POST") {
      headers.set("Content-Type", "application/json");
      return fetch(url, { method, headers, signal, body: JSON.stringify(fields) });
    }
    const { seatToken, ...query } = fields;
    if (seatToken) headers.set("Tictactoe-Seat-Token", encodeURIComponent(String(seatToken)));
    for (const [name, value] of Object.entries(query)) {
      if (value) url.searchParams.set(name, String(value));
    }
    return fetch(url, { headers, signal, cache: "no-store" });
  }
}

/** @param {Response} response */
async function failureIn(response) {
  const status = await response.json().catch(() => null);
  const error = errorOf(status, `The answer was HTTP's ${response.status}.`);
  // Of all that a proxy may say, only this cannot change on another try.
  if (error instanceof Refusal || !TOO_LARGE.includes(response.status)) return error;
  return new Refusal(INVALID_ARGUMENT, "BAD_HTTP_REQUEST", "The request is too large.");
}

/** @param {Response} response */
async function fileIn(response) {
  const bytes = new Uint8Array(await response.arrayBuffer());
  const data = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return { contentType: response.headers.get("Content-Type"), data };
}

/**
 * Gives the data of each server-sent event, and then whether the last one was the stream's end.
 * @type {(response: Response) => AsyncGenerator<unknown, boolean>}
 */
async function* eventsIn({ body, headers }) {
  if (!body || !headers.get("Content-Type")?.startsWith("text/event-stream")) {
    throw new Error("The answer was no stream of events.");
  }
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const events = (unread + chunk.value).split("\n\n");
    unread = events.pop() ?? "";
    for (const lines of events.map((event) => event.split("\n"))) {
      const data = lines.find((line) => line.startsWith("data: "))?.slice("data: ".length);
      if (lines.includes("event: end")) return true;
      if (!data) continue;
      if (lines.includes("event: error")) throw errorOf(JSON.parse(data), "The stream failed.");
      yield JSON.parse(data);
    }
  }
  return false;
}
