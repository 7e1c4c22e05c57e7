// Creates a game from the start screen's settings.

import { newSecret } from "../../js/index.js";
import { client } from "../api.js";
import { PREFIX, remember, rememberGame, settings } from "../device.js";
import { inWords, isAboutName, report } from "../failures.js";
import { gameLink, navigate } from "../links.js";
import { state, update } from "../state.js";
import { asPlayer } from "./player.js";

/** @type {Record<string, Partial<TimeControl> | undefined>} */
const QUICK_CLOCKS = {
  bullet: { initial: "60s", increment: "1s" },
  blitz: { initial: "180s", increment: "2s" },
  rapid: { initial: "600s", increment: "5s" },
};

/** @type {(chosen: {clock: string, days: string}) => Partial<TimeControl> | undefined} */
export const clockOf = ({ clock, days }) =>
  clock === "daily" ? { perMove: `${Number(days) * 86400}s` } : QUICK_CLOCKS[clock];

/**
 * `own` names the seat that is to be the player's. Two people on one screen have none.
 * @typedef {CreateRequest & {own?: "x" | "o"}} NewGame
 */

const INVITATION_LIFE = "86400s";
// Long enough for a host to come back from the app in which they sent the link.
const FIRST_MOVE_LIMIT = "120s";
const UNANSWERED = `${PREFIX}create`;

/** @type {(chosen: Settings) => NewGame} */
function createRequest(chosen) {
  const { variant, opponent, level, side, tiebreak, name, secondName } = chosen;
  const rated = chosen.rated && opponent !== "local";
  const second = {
    computer: { name: "Computer", botLevel: Number(level) },
    friend: { open: true },
    local: { name: secondName },
  }[opponent];
  const takesO = side === "o" || (side === "random" && Math.random() < 0.5);
  const [x, o] = takesO && opponent !== "local" ? [second, { name }] : [{ name }, second];
  const byLink = opponent === "friend";
  const control = clockOf(chosen);
  const live = byLink && !!control?.initial;
  const firstMove = live ? FIRST_MOVE_LIMIT : undefined;
  const own = takesO ? "o" : "x";
  return {
    own: opponent === "local" ? undefined : own,
    variant,
    tiebreak: variant === "VARIANT_ULTIMATE" ? tiebreak : undefined,
    x,
    o,
    rated,
    timeControl: control && { ...control, firstMove },
    // The computer declines every draw, so none is offered to it.
    allow: {
      draw: opponent !== "computer",
      takeback: !rated,
      rematch: true,
      abort: true,
      claim: live,
    },
    joinTimeout: byLink ? INVITATION_LIFE : undefined,
    ownerToken: newSecret(),
    requestId: newSecret(),
  };
}

/**
 * Runs `use` on the tab's own storage, which keeps an unanswered request over a reload.
 * @type {<T>(use: (storage: Storage) => T) => T | undefined}
 */
function withTabStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

/** @param {NewGame} newGame */
function send({ own, ...request }) {
  if (!own) return client.createGame(request);
  return asPlayer((playerToken) =>
    client.createGame({ ...request, [own]: { ...request[own], playerToken } }),
  );
}

/** @type {(request: NewGame, resumed?: boolean) => Promise<void>} */
async function create(request, resumed = false) {
  const { view } = state;
  update(state, { creating: true, startProblem: null });
  withTabStorage((storage) => storage.setItem(UNANSWERED, JSON.stringify(request)));
  try {
    const reply = await send(request);
    if (state.view === view && (view === "start" || !resumed)) navigate(gameLink(reply.game.id));
    remember("seats", reply.game.id, {
      tokens: { MARK_X: reply.xToken, MARK_O: reply.oToken },
      invitation: reply.xInvitation || reply.oInvitation,
      webUrl: reply.webUrl,
    });
    rememberGame(reply.game);
  } catch (error) {
    state.startProblem = { text: inWords(error), aboutName: isAboutName(error) };
    if (state.view !== "start") report(error);
  }
  withTabStorage((storage) => storage.removeItem(UNANSWERED));
  update(state, { creating: false });
}

/**
 * @param {Partial<Settings>} [instead] Settings for this game alone.
 * @param {string} [opening] The moves to start after.
 */
export function startGame(instead, opening) {
  if (!state.creating) create({ ...createRequest({ ...settings(), ...instead }), opening });
}

/** Repeats a request that a reload cut short, which finds the same game if it was made. */
export function resumeCreating() {
  const request = withTabStorage((storage) => JSON.parse(storage.getItem(UNANSWERED) ?? "null"));
  if (request) create(request, true);
}
