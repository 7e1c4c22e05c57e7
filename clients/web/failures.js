// Refusals in a player's words. The server's own are for programmers.

import { Refusal } from "../js/index.js";
import { state, update } from "./state.js";

const TOO_LATE_TO_MOVE = "The game moved on before that arrived. This is how it stands now.";

/** @type {Record<string, string | undefined>} */
const BY_REASON = {
  ALREADY_PLAYING: "One of you is in another quick game. That has to end first.",
  BAD_HTTP_REQUEST: "That is too long to send.",
  BAD_ORIGIN: "This server does not take calls from this address. Tell whoever runs it.",
  BAD_TOKEN: "This device does not hold a seat in this game.",
  GAME_DAMAGED: "The server cannot read this game any more. Tell whoever runs it.",
  GAME_NOT_FOUND: "The link is wrong, or its game has expired or been deleted.",
  GAME_NOT_STARTED: "The game has not begun.",
  GAME_OVER: "The game had already ended.",
  LIMIT_REACHED: "The server is full just now.",
  NO_SUCH_OFFER: "That offer no longer stands.",
  NOT_ALLOWED: "This game does not allow that.",
  NOT_YOUR_TURN: TOO_LATE_TO_MOVE,
  NOTHING_TO_TAKE_BACK: "You have no move to take back.",
  OFFER_PENDING: "Another offer is waiting for its answer.",
  PLAYER_NOT_FOUND: "That player has been deleted, or never was.",
  PUZZLE_NOT_FOUND: "The link is wrong: there is no such puzzle.",
  SEEK_CLOSED: "Too late: that player is no longer waiting.",
  SEEK_NOT_FOUND: "That player is no longer waiting.",
  STALE_MOVE_NUMBER: TOO_LATE_TO_MOVE,
  TOO_EARLY: "Your opponent has not been away for long enough.",
  TOO_LATE: "It is too late for that.",
  TOO_MANY_SEEKS: "You are waiting for as many games as you may. Cancel one first.",
  TOURNAMENT_FULL: "This tournament is full.",
  TOURNAMENT_NOT_FOUND: "The link is wrong, or its tournament never began and has been removed.",
  TOURNAMENT_OVER: "This tournament is over.",
};

/** @type {Record<string, string | undefined>} */
const BY_LASTING_LIMIT = {
  devices: "You have as many devices as you may. Sign the others out first.",
  failed_offers: "Three of your offers came to nothing, so you can make no more.",
  events: "This game has gone on too long for any more offers.",
};

/**
 * Whether the cause is only that the person has left the screen.
 * @param {unknown} error
 */
export const isAbort = (error) => error instanceof Error && error.name === "AbortError";

/** @param {unknown} error */
export const isAboutName = (error) => error instanceof Refusal && /name$/.test(error.facts.field);

/** @param {unknown} error */
export function inWords(error) {
  if (!(error instanceof Refusal)) return "Something went wrong on this page.";
  const { field, limit_name: limit } = error.facts;
  if (isAboutName(error)) return "A name has up to 64 characters, with no tabs or line breaks.";
  if (field === "game_id") return "The link is wrong: what it holds is not a game's id.";
  if (field === "tournament_id")
    return "The link is wrong: what it holds is not a tournament's id.";
  if (field === "room") return "The link is wrong: what it holds is not a room's name.";
  if (field === "record" || field === "position") return error.message.slice(`${field}: `.length);
  return BY_LASTING_LIMIT[limit] ?? BY_REASON[error.reason] ?? "The server would not do that.";
}

/**
 * Whether the same request could work later.
 * @param {unknown} error
 */
export const mayPass = (error) =>
  !(error instanceof Refusal) ||
  (error.reason === "LIMIT_REACHED" && !BY_LASTING_LIMIT[error.facts.limit_name]);

/**
 * Tells the person of a failure that belongs to no one thing on the screen.
 * @param {unknown} error
 */
export function report(error) {
  if (!isAbort(error)) update(state, { notice: inWords(error) });
}

/**
 * Says why something failed: in passing, or with a way to try again if that could help.
 * @type {(visit: Visit, error: unknown, retry: () => void) => void}
 */
export function explain(visit, error, retry) {
  const text = inWords(error);
  update(visit, mayPass(error) ? { trouble: { text, retry } } : { nudge: text });
}
