// What this device remembers. Each thing has an entry of its own, so tabs do not overwrite each other.

import { state, update } from "./state.js";

// Servers behind one proxy share an origin, and must not share keys or games.
export const PREFIX = `tictactoe${new URL(".", location.href).pathname}`;

/** Whether this is the bare board, for another site's frame. It neither reads nor writes storage. */
export const EMBEDDED = new URLSearchParams(location.search).has("embed");

/** @type {Settings} */
const DEFAULT_SETTINGS = {
  variant: "VARIANT_ULTIMATE",
  opponent: "computer",
  level: "3",
  side: "x",
  clock: "none",
  days: "1",
  tiebreak: "TIEBREAK_NONE",
  rated: false,
  ratedOnline: true,
  name: "",
  secondName: "",
  sound: true,
  tapTwice: false,
};

/** @type {<K extends keyof Stored>(kind: K, id?: string) => Stored[K] | undefined} */
export const recall = (kind, id = "") => /** @type {never} */ (state.stored.get(`${kind}:${id}`));

/**
 * Stores a value, or with null removes it. If the browser refuses, it lasts as long as the tab.
 * @type {<K extends keyof Stored>(kind: K, id: string, value: Stored[K] | null) => void}
 */
export function remember(kind, id, value) {
  const name = `${kind}:${id}`;
  if (value === null) state.stored.delete(name);
  else state.stored.set(name, value);
  update(state);
  if (EMBEDDED) return;
  try {
    if (value === null) localStorage.removeItem(PREFIX + name);
    else localStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    if (state.storageFails && kind !== "seats") return;
    state.storageFails = true;
    state.notice = "This browser will not store your games. Keep this tab open to keep your seat.";
  }
}

/** @type {() => Settings} */
export const settings = () => ({ ...DEFAULT_SETTINGS, ...recall("settings") });

/** @type {(fields: Partial<Settings>) => void} */
export function changeSettings(fields) {
  remember("settings", "", { ...recall("settings"), ...fields });
}

/** @type {(kind: keyof Stored) => string[]} */
export const storedIds = (kind) =>
  [...state.stored.keys()]
    .filter((name) => name.startsWith(`${kind}:`))
    .map((name) => name.slice(kind.length + 1));

/** @type {(id: string) => boolean} */
export const holdsSeatToken = (id) =>
  Object.values(recall("seats", id)?.tokens ?? {}).some(Boolean);

/** The games in which this device holds a seat's own token, the latest first. */
export function storedGames() {
  return storedIds("game")
    .map((id) => /** @type {Game} */ (recall("game", id)))
    .filter((game) => game?.rows)
    .sort((a, b) => Date.parse(b.updateTime) - Date.parse(a.updateTime));
}

/** @param {Game} game */
export function rememberGame(game) {
  if (holdsSeatToken(game.id)) remember("game", game.id, { ...game, legalMoves: [] });
}

/** @type {(key: string | null, text: string | null) => void} */
function readEntry(key, text) {
  if (!key?.startsWith(PREFIX)) return;
  try {
    state.stored.set(key.slice(PREFIX.length), JSON.parse(text ?? ""));
  } catch {
    // The entry was removed or is damaged, which must not cost the others.
    state.stored.delete(key.slice(PREFIX.length));
  }
}

/** Reads the storage, and follows what other tabs write to it. */
function loadDevice() {
  addEventListener("storage", (event) => {
    readEntry(event.key, event.newValue);
    update(state);
  });
  try {
    for (const [key, text] of Object.entries(localStorage)) readEntry(key, text);
  } catch {
    // Storage is blocked. The first write says so.
  }
}

if (!EMBEDDED) loadDevice();
