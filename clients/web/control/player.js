// Who this browser is. It makes a player at the first game that needs one, and follows their games
// for as long as the page is open.

import { newSecret } from "../../js/index.js";
import { client, isSignedOut, refusedFor } from "../api.js";
import {
  changeSettings,
  holdsSeatToken,
  recall,
  remember,
  settings,
  storedIds,
} from "../device.js";
import { isFinished } from "../game.js";
import { state, update } from "../state.js";

const SIGNED_OUT = "This browser has been signed out.";
const REFUSAL_PAUSE_MS = 5000;

let followedToken = "";
let following = new AbortController();

/**
 * Leaves nothing of the player for whoever uses this browser next.
 * @type {(token: string, notice?: string) => void}
 */
export function forgetPlayer(token, notice = SIGNED_OUT) {
  if (recall("player")?.token !== token) return;
  remember("player", "", null);
  changeSettings({ name: "" });
  for (const id of [...storedIds("seats"), ...storedIds("move")]) {
    if (holdsSeatToken(id)) continue;
    remember("seats", id, null);
    remember("move", id, null);
  }
  update(state, { notice });
}

/** @type {(token: string, profile: Profile) => void} */
export function keepProfile(token, { id, name }) {
  const me = recall("player");
  if (me?.token !== token || (me.id === id && me.name === name)) return;
  remember("player", "", { ...me, id, name });
  changeSettings({ name });
}

/**
 * Gives the player's token, once they exist and have `name`. It is stored before it is sent.
 * @type {(name: string, inDoubt?: boolean) => Promise<string>}
 */
async function ensurePlayer(name, inDoubt = false) {
  const me = recall("player") ?? { token: newSecret(), id: "", name: "" };
  const request = { playerToken: me.token, name };
  remember("player", "", me);
  if (!me.id || inDoubt) keepProfile(me.token, (await client.createPlayer(request)).profile);
  if (recall("player")?.name !== name.trim()) {
    keepProfile(me.token, (await client.updatePlayer(request)).profile);
  }
  return me.token;
}

/**
 * Runs `work` with the player's token. If the server has no such player, it makes one.
 * @type {<T>(work: (playerToken: string) => Promise<T>) => Promise<T>}
 */
export async function asPlayer(work) {
  const { name } = settings();
  try {
    return await work(await ensurePlayer(name));
  } catch (error) {
    if (!refusedFor(error, "BAD_TOKEN")) throw error;
    if (isSignedOut(error)) forgetPlayer(recall("player")?.token ?? "");
    return work(await ensurePlayer(name, true));
  }
}

/** @type {(playerToken: string, signal: AbortSignal) => Promise<void>} */
async function follow(playerToken, signal) {
  while (!signal.aborted) {
    try {
      for await (const message of client.watchPlayer({ playerToken }, { signal })) {
        const { profile, games } = message;
        if (!profile) continue;
        keepProfile(playerToken, profile);
        for (const game of state.standing?.games ?? []) state.listedGames.delete(game.id);
        for (const game of games.filter(isFinished)) state.listedGames.set(game.id, game);
        update(state, {
          standing: {
            ...message,
            games: games.filter((game) => !isFinished(game)),
            ratings: profile.ratings,
          },
        });
      }
    } catch (error) {
      if (isSignedOut(error)) return forgetPlayer(playerToken);
      if (refusedFor(error, "BAD_TOKEN"))
        update(state, {
          standing: { games: [], awaiting: 0, seeks: [], tournaments: [], ratings: [] },
          listedGames: new Map(),
        });
      await new Promise((resolve) => setTimeout(resolve, REFUSAL_PAUSE_MS));
    }
  }
}

/** Follows whichever player is stored. Another tab can change that at any time. */
export function followPlayer() {
  const me = recall("player");
  const token = me?.id ? me.token : "";
  if (token === followedToken) return;
  followedToken = token;
  following.abort();
  following = new AbortController();
  update(state, { standing: null, listedGames: new Map(), nextFinished: "" });
  if (token) follow(token, following.signal);
}

/** How many games wait for the player, besides any that is on the screen. */
export function turnsElsewhere() {
  const { games = [], awaiting = 0 } = state.standing ?? {};
  return games.slice(0, awaiting).filter((game) => game.id !== state.visit?.id).length;
}
