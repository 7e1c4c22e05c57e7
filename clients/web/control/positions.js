// Asks the server what a position looks like, so that the page needs no rules.

import { get, withQuery } from "../api.js";
import { report, state, update } from "../state.js";

const MOST_KEPT = 500;
const MIDDLE_GAME =
  "59 97 75 52 24 42 26 61 15 53 34 43 37 71 19 99 94 41 12 21 11 92 23 39 98 81 68 88 85 54 31 95";

/** @type {(record: string, variant?: Variant) => PositionQuery} */
const example = (record, variant = "VARIANT_ULTIMATE") => ({
  variant,
  tiebreak: "TIEBREAK_NONE",
  record,
});

/** The positions that illustrate the start screen and the rules. */
export const PICTURES = {
  classic: example("5 2 1 9 7 4 3", "VARIANT_CLASSIC"),
  ultimate: example(MIDDLE_GAME),
  sent: example("53"),
  boardWon: example("51 15 52 25 53"),
  freeMove: example("51 15 52 25 53 35"),
  gameWon: example(`${MIDDLE_GAME} 51 27 72 25 56 67 73 65 55 96 69 93 78`),
};

/** @type {(query: PositionQuery) => string} */
export const positionPath = (query) => withQuery("v1/position", query);

/** @type {(query: PositionQuery) => Description | undefined} */
export const described = (query) => state.descriptions.get(positionPath(query)) ?? undefined;

/**
 * Makes `described` know a position, in time.
 * @param {PositionQuery} query
 */
export async function describe(query) {
  const path = positionPath(query);
  if (state.descriptions.has(path)) return;
  if (state.descriptions.size >= MOST_KEPT) state.descriptions.clear();
  state.descriptions.set(path, null);
  try {
    state.descriptions.set(path, await get(path));
    update(state);
  } catch (error) {
    state.descriptions.delete(path);
    report(error);
  }
}

export function openPictures() {
  const { classic, ultimate, ...rules } = PICTURES;
  const wanted = state.view === "rules" ? Object.values(rules) : [classic, ultimate];
  for (const query of wanted) describe(query);
}
