// Loads the ladder, and what a player's page shows of their play.

import { client } from "../api.js";
import { settings } from "../device.js";
import { report } from "../failures.js";
import { state, update } from "../state.js";

const PUBLIC_GAMES_SHOWN = 6;

/** @type {(page: PlayerPage, profile: Profile, signal: AbortSignal) => Promise<void>} */
export async function loadRecord(page, { id: playerId, ratings }, signal) {
  for (const { variant } of ratings) {
    const { changes } = await client.getRatingHistory({ playerId, variant }, { signal });
    update(page.history.set(variant, changes));
  }
  if (!page.id) return;
  const { games } = await client.listGames({ playerId, pageSize: PUBLIC_GAMES_SHOWN }, { signal });
  update(page, { games });
}

/** @param {Ladder} ladder */
export async function loadMoreRungs(ladder) {
  const { variant, engines, nextPageToken: pageToken } = ladder;
  update(ladder, { nextPageToken: "" });
  try {
    const { profiles, nextPageToken } = await client.listPlayers({ variant, engines, pageToken });
    update(ladder, { profiles: [...(ladder.profiles ?? []), ...profiles], nextPageToken });
  } catch (error) {
    update(ladder, { nextPageToken: pageToken });
    report(error);
  }
}

/** @type {(variant?: Variant, engines?: boolean) => void} */
export function showLadder(variant = settings().variant, engines = false) {
  /** @type {Ladder} */
  const ladder = { variant, engines, profiles: null, nextPageToken: "" };
  update(state, { ladder });
  loadMoreRungs(ladder);
}
