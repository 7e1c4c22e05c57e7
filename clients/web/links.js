// The page's addresses, and the browser's history. All are relative, so that a proxy may put the
// page under any path.

import { EMBEDDED, recall } from "./device.js";

// Safari throws at the hundredth change to its history in ten seconds.
const HISTORY_PAUSE_MS = 150;

/** @type {{place: unknown, link: string} | null} */
let unsaved = null;
let saveTimer = 0;

/** @param {object} fields */
function pageLink(fields) {
  const given = Object.entries(fields).filter(([, value]) => value);
  return `./?${new URLSearchParams(given)}`;
}

/**
 * In a frame, the address is all that holds the seat.
 * @param {string} id
 */
export const gameLink = (id) => pageLink({ game: id }) + (EMBEDDED ? `&embed${location.hash}` : "");

/** @type {(id: string) => string} */
export const reviewLink = (id) => pageLink({ game: id, view: "review" });

/** @type {(id: string, moveNumber: number) => string} */
export const retryLink = (id, moveNumber) =>
  pageLink({ game: id, view: "review", try: moveNumber });

/** @type {(number?: number) => string} */
export const lessonLink = (number) => pageLink({ view: "learn", lesson: number });

/** @type {(id?: string) => string} */
export const puzzleLink = (id) => pageLink({ view: "puzzle", puzzle: id });

/** @type {(id?: string) => string} */
export const playerLink = (id) => pageLink({ view: "player", player: id });

/** @type {(id: string, view?: string) => string} */
export const tournamentLink = (id, view) => pageLink({ tournament: id, view });

/**
 * A room's name is its key, and so stays out of the query.
 * @type {(room: string, view?: string) => string}
 */
export const roomLink = (room, view) =>
  (view ? pageLink({ view }) : "./") + (room ? `#${new URLSearchParams({ room })}` : "");

/** @type {(link: string) => boolean} */
export const isLoopback = (link) => /^https?:\/\/(localhost|127\.[\d.]+|\[::1\])[:/]/.test(link);

/** @type {(query: Partial<PositionQuery>, ply?: number) => string} */
export const analysisLink = (query, ply) =>
  pageLink({ view: "analysis", ...query, ply: ply?.toString() });

/**
 * A game's link for other people, on the server's public address if it has one.
 * @type {(id: string, secret?: Record<string, string>) => string}
 */
export function publicLink(id, secret) {
  const link = new URL(pageLink({ game: id }), recall("seats", id)?.webUrl || location.href);
  link.hash = new URLSearchParams(secret).toString();
  return link.href;
}

/** @type {(name: string) => string} */
export const secretInLink = (name) => new URLSearchParams(location.hash.slice(1)).get(name) ?? "";

/** Takes the secrets out of the address bar, so that a copy of that gives nothing away. */
export function dropSecrets() {
  history.replaceState(history.state, "", location.pathname + location.search);
}

/**
 * Has this entry of the history remember `place`, as `history.state`, for a reload or a return.
 * @type {(place: unknown, link?: string) => void}
 */
export function keepPlace(place, link = location.href) {
  unsaved = { place, link };
  if (!saveTimer) savePlace();
}

export function savePlace() {
  const saving = unsaved;
  dropUnsavedPlace();
  if (!saving) return;
  history.replaceState(saving.place, "", saving.link);
  saveTimer = window.setTimeout(savePlace, HISTORY_PAUSE_MS);
}

/** For when the browser has already gone to another entry. */
export function dropUnsavedPlace() {
  clearTimeout(saveTimer);
  saveTimer = 0;
  unsaved = null;
}

/**
 * Goes to one of the page's screens, as the back button would.
 * @param {string} link
 */
export function navigate(link) {
  savePlace();
  // A frame's history is that of the page around it.
  if (EMBEDDED) history.replaceState(null, "", link);
  else if (new URL(link, location.href).href !== location.href) history.pushState(null, "", link);
  dispatchEvent(new PopStateEvent("popstate"));
}
