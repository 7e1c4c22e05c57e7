// What a person can do on their own page: name, devices, notifications, download and deletion.

import { newSecret } from "../../js/index.js";
import { client, isSignedOut, refusedFor } from "../api.js";
import { recall, remember } from "../device.js";
import { inWords, isAboutName, report } from "../failures.js";
import { dropSecrets, navigate, playerLink, secretInLink } from "../links.js";
import { state, update } from "../state.js";
import { askFirst, showLink } from "./dialogs.js";
import { downloadRecords } from "./download.js";
import { forgetPlayer, keepProfile } from "./player.js";
import { turnPushOff, turnPushOn, unsubscribe } from "./push.js";
import { loadRecord } from "./ratings.js";

const BAD_CODE =
  "That code is wrong, used or over ten minutes old. Get a new one from the other device.";
const BAD_RECOVERY = "That recovery link has been signed out, or was not copied whole.";
const UNKNOWN = "The server does not know you just now. A new game would make you a player again.";
const NO_PUSH =
  "This browser will not show notifications. Its settings for this site may block them.";

/** @type {PageScreen["open"]} */
export async function openPlayer(query, signal) {
  /** @type {PlayerPage} */
  const page = {
    id: query.get("player")?.trim() ?? "",
    profile: null,
    problem: "",
    pushKey: "",
    name: null,
    code: "",
    nameProblem: "",
    codeProblem: "",
    busy: false,
    history: new Map(),
    games: [],
  };
  update(state, { playerPage: page });
  offerLinkInAddress(page);
  const me = recall("player");
  if (!page.id && !me?.id) return;
  try {
    const request = page.id ? { playerId: page.id } : { playerToken: me?.token };
    update(page, await client.getPlayer(request, { signal }));
    if (page.profile) await loadRecord(page, page.profile, signal);
  } catch (error) {
    const missing = refusedFor(error, "PLAYER_NOT_FOUND", "INVALID_FIELD");
    update(page, {
      problem: missing ? "The link is wrong, or its player has been deleted." : inWords(error),
    });
  }
}

/**
 * Runs one request at a time, and explains its failure.
 * @type {(page: PlayerPage, work: (playerToken: string) => Promise<unknown>) => Promise<void>}
 */
async function attempt(page, work) {
  if (page.busy) return;
  update(page, { busy: true, nameProblem: "", codeProblem: "" });
  const playerToken = recall("player")?.token ?? "";
  try {
    await work(playerToken);
  } catch (error) {
    if (isAboutName(error)) page.nameProblem = inWords(error);
    else if (isSignedOut(error)) forgetPlayer(playerToken);
    else if (refusedFor(error, "BAD_TOKEN")) state.notice = UNKNOWN;
    else report(error);
  }
  update(page, { busy: false });
}

/** @param {PlayerPage} page */
export function saveName(page) {
  attempt(page, async (playerToken) => {
    if (page.name === null) return;
    keepProfile(playerToken, (await client.updatePlayer({ playerToken, name: page.name })).profile);
    update(page, { name: null });
    update(state, { notice: "Saved, for your games from now on." });
  });
}

/**
 * Gives a new token of the player who gave out `code`.
 * @param {string} code
 */
async function redeem(code) {
  const playerToken = newSecret();
  const { profile } = await client.redeemLinkCode({ code, playerToken });
  return { playerToken, profile };
}

/** @type {(page: PlayerPage, link: () => ReturnType<typeof redeem>, refusal: string) => void} */
function becomeAnother(page, link, refusal) {
  attempt(page, async (before) => {
    try {
      const { playerToken, profile } = await link();
      forgetPlayer(before, "");
      remember("player", "", { token: playerToken, id: "", name: "" });
      keepProfile(playerToken, profile);
      navigate("./?view=games");
    } catch (error) {
      if (!refusedFor(error, "BAD_TOKEN", "INVALID_FIELD")) throw error;
      return update(page, { codeProblem: refusal });
    }
    if (before) await client.signOut({ playerToken: before }).catch(() => {});
  });
}

/**
 * Whoever has only a recovery link has no other way to make room for one more device.
 * @type {(page: PlayerPage, playerToken: string, alone?: boolean) => void}
 */
function recover(page, playerToken, alone = false) {
  const link = async () => {
    if (alone) await client.signOut({ playerToken, otherDevices: true });
    const { code } = await client.createLinkCode({ playerToken });
    return redeem(code).catch((error) => {
      if (error.facts?.limit_name !== "devices") throw error;
      const text = "You have as many devices as you may. Sign them all out, and go on here?";
      const act = () => recover(page, playerToken, true);
      askFirst({ text, yes: "Yes, sign them out", no: "Cancel", danger: true, act });
      throw new DOMException("The person has been asked.", "AbortError");
    });
  };
  becomeAnother(page, link, BAD_RECOVERY);
}

/** @param {() => void} act */
function askToLink(act) {
  const me = recall("player");
  const text = me?.id
    ? `Link this browser? It stops being ${me.name || "the player that it is"}, whose games then need another device or a recovery link.`
    : "Link this browser? Do so only with a code or link of your own.";
  askFirst({ text, yes: "Yes, link it", no: "Not now", danger: !!me?.id, act });
}

/**
 * A link could come from anyone, so the person is asked first.
 * @param {PlayerPage} page
 */
function offerLinkInAddress(page) {
  const code = secretInLink("link");
  const playerToken = secretInLink("recover");
  if (!code && !playerToken) return;
  dropSecrets();
  askToLink(() =>
    code ? becomeAnother(page, () => redeem(code), BAD_CODE) : recover(page, playerToken),
  );
}

/** @param {PlayerPage} page */
export function takeTypedCode(page) {
  const act = () => becomeAnother(page, () => redeem(page.code), BAD_CODE);
  if (recall("player")?.id) askToLink(act);
  else act();
}

/** @type {(webUrl: string, secret: Record<string, string>) => string} */
function linkWith(webUrl, secret) {
  const link = new URL(webUrl || playerLink(), location.href);
  link.hash = new URLSearchParams(secret).toString();
  return link.href;
}

/** @param {PlayerPage} page */
export function showLinkCode(page) {
  attempt(page, async (playerToken) => {
    const { code, webUrl } = await client.createLinkCode({ playerToken });
    showLink({
      title: "Link another device",
      text: "Scan this, or type the code there. It works once, for ten minutes.",
      typed: code.replace(/(.{4})\B/g, "$1-"),
      link: linkWith(webUrl, { link: code }),
    });
  });
}

/** @param {PlayerPage} page */
export function showRecoveryLink(page) {
  attempt(page, async (playerToken) => {
    const { code, webUrl } = await client.createLinkCode({ playerToken });
    showLink({
      title: "Your recovery link",
      text: "Save it where only you can find it. Whoever opens it can play as you.",
      link: linkWith(webUrl, { recover: (await redeem(code)).playerToken }),
    });
  });
}

/** @param {PlayerPage} page */
export function togglePush(page) {
  attempt(page, async (playerToken) => {
    if (recall("player")?.push) return turnPushOff(playerToken);
    const on = await turnPushOn(playerToken, page.pushKey).catch(() => false);
    if (!on) update(state, { notice: NO_PUSH });
  });
}

/** @param {PlayerPage} page */
export function downloadGames(page) {
  attempt(page, (playerToken) => downloadRecords({ playerToken }));
}

/** @param {PlayerPage} page */
export function signOutOthers(page) {
  attempt(page, async (playerToken) => {
    await client.signOut({ playerToken, otherDevices: true });
    update(state, { notice: "Your other devices and recovery links are signed out." });
  });
}

/** @type {(page: PlayerPage, call: "signOut" | "deletePlayer", notice: string) => void} */
export function leave(page, call, notice) {
  attempt(page, async (playerToken) => {
    await client[call]({ playerToken }).catch((error) => {
      if (call !== "signOut" || !refusedFor(error, "BAD_TOKEN")) throw error;
    });
    forgetPlayer(playerToken);
    update(state, { notice });
    await unsubscribe();
  });
}
