// Asks the server what a position looks like, so that the page needs no rules.

import { client } from "../api.js";
import { state, update } from "../state.js";

const MOST_KEPT = 500;
const RETRY_MS = 3000;

/**
 * What the server says of a position. Until that is known it asks, and gives nothing.
 * @param {PositionQuery} query
 */
export function described(query) {
  const key = JSON.stringify(query);
  if (!state.descriptions.has(key)) describe(key, query);
  return state.descriptions.get(key) ?? undefined;
}

/** @type {(key: string, query: PositionQuery) => Promise<void>} */
async function describe(key, query) {
  if (state.descriptions.size >= MOST_KEPT) state.descriptions.clear();
  state.descriptions.set(key, null);
  try {
    update(state.descriptions.set(key, await client.describePosition(query)));
  } catch {
    setTimeout(() => state.descriptions.delete(key), RETRY_MS);
  }
}
