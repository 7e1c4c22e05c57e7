// Ratings, players and tournaments in words.

import { fitName } from "./words.js";

const SURE_DEVIATION = 110;
const TIMES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @type {(count: number, one: string) => string} */
export const counted = (count, one) => `${count} ${one}${count === 1 ? "" : "s"}`;

/**
 * It has a "?" while it is unsure.
 * @param {Rating} rating
 */
export const ratingInWords = ({ value, deviation }) =>
  `${Math.round(value)}${deviation > SURE_DEVIATION ? "?" : ""}`;

/** @param {RatingChange} change */
export const changeInWords = ({ value, change }) =>
  `${Math.round(value)} (${change < 0 ? "−" : "+"}${Math.abs(Math.round(change))})`;

/** @type {(who: {name: string, engine: boolean, botLevel?: number}, longest?: number) => string} */
export function whoInWords({ name, engine, botLevel }, longest) {
  if (botLevel) return `Computer ${botLevel}`;
  return fitName(name || "Anonymous", longest) + (engine ? " (engine)" : "");
}

/** @type {(profile: Profile, variant: Variant, longest?: number) => string} */
export function nameAndRating(profile, variant, longest) {
  const rating = profile.ratings.find((each) => each.variant === variant);
  return whoInWords(profile, longest) + (rating ? ` ${ratingInWords(rating)}` : "");
}

/** @param {{name: string}} tournament */
export const tournamentName = ({ name }) => fitName(name || "Tournament");

/** @param {Tournament} tournament */
export function stageInWords({ state, round, rounds, startTime, playerCount }) {
  const start = startTime ? `Starts ${TIMES.format(Date.parse(startTime))}` : "Not started";
  const stages = { TOURNAMENT_STATE_OPEN: start, TOURNAMENT_STATE_FINISHED: "Finished" };
  return `${Reflect.get(stages, state) ?? `Round ${round} of ${rounds}`} · ${counted(playerCount, "player")}`;
}
