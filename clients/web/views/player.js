// A player's page: what anyone may see of another, and all that a person can do about themselves.

import * as account from "../control/account.js";
import { askFirst } from "../control/dialogs.js";
import { CAN_PUSH } from "../control/push.js";
import { recall } from "../device.js";
import { h } from "../dom.js";
import { playerLink } from "../links.js";
import { update } from "../state.js";
import { button, form, linkButton, messageView, PRIMARY, problemView, withValue } from "./parts.js";

const DATES = new Intl.DateTimeFormat(undefined, { dateStyle: "long" });

/** @type {(title: string, text: string, ...children: Child[]) => View} */
const section = (title, text, ...children) =>
  h("section.card.stack", { key: title }, h("h2", {}, title), h("p.hint", {}, text), children);

/** @type {(label: string, text: string, yes: string, act: () => void) => View} */
const dangerButton = (label, text, yes, act) =>
  button(label, () => askFirst({ text, yes, no: "Cancel", danger: true, act }));

/** @type {(label: string, input: View, action: string, submit: () => void, problem: string) => Child} */
const fieldForm = (label, input, action, submit, problem) => [
  form("entry", submit, h("label.field", {}, label, input), h("button.button", {}, action)),
  problemView(problem),
];

/** @param {PlayerPage} page */
function codeView(page) {
  const input = h("input", {
    value: page.code,
    placeholder: "XXXX-XXXX-XXXX",
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
    oninput: withValue((code) => update(page, { code })),
  });
  return section(
    "Already play elsewhere?",
    "There, open My games, You, and Link another device. In a terminal, run “tictactoe link”.",
    fieldForm("Code", input, "Link", () => account.takeTypedCode(page), page.codeProblem),
  );
}

/** @type {(page: PlayerPage, me: Me) => View} */
function nameView(page, me) {
  const input = h("input", {
    value: page.name ?? me.name,
    placeholder: "Optional",
    maxlength: 64,
    autocomplete: "off",
    oninput: withValue((name) => update(page, { name })),
  });
  return section(
    "Name",
    "There is no password. Each of your devices holds a key of its own.",
    fieldForm("Your name", input, "Save", () => account.saveName(page), page.nameProblem),
    linkButton("What others see", playerLink(me.id), "search"),
  );
}

/** @param {PlayerPage} page */
function devicesView(page) {
  return section(
    "Devices",
    "A browser can lose what it stores. A second device, or a recovery link, keeps your games.",
    h(
      "div.actions",
      {},
      button("Link another device", () => account.showLinkCode(page), "phone", PRIMARY),
      button("Recovery link", () => account.showRecoveryLink(page), "star"),
    ),
    h(
      "div.actions",
      {},
      dangerButton(
        "Sign out",
        "Sign out here? Only another device, or a recovery link, can bring your games back.",
        "Yes, sign out",
        () => account.leave(page, "signOut", "Signed out."),
      ),
      dangerButton(
        "Sign out the others",
        "Sign out your other devices? Your recovery links stop working too.",
        "Yes, sign them out",
        () => account.signOutOthers(page),
      ),
    ),
  );
}

/** @type {(page: PlayerPage, me: Me) => Child} */
function pushView(page, me) {
  if (!page.pushKey) return null;
  if (!CAN_PUSH) {
    return section(
      "Notifications",
      "This browser has none. On an iPhone, add this page to the home screen.",
    );
  }
  return section(
    "Notifications",
    "While you are away: when a game begins, and when it is your turn in a slow one.",
    button(me.push ? "Stop telling me" : "Tell me on this device", () => account.togglePush(page)),
  );
}

/** @param {PlayerPage} page */
function dataView(page) {
  return section(
    "Your games",
    "Deleting yourself gives up your unfinished games. Opponents keep the moves, without your name. Games on one screen are no player's, and stay as they are.",
    h(
      "div.actions",
      {},
      button("Download all", () => account.downloadGames(page), "download"),
      dangerButton(
        "Delete me",
        "Delete yourself, on every device? It cannot be undone.",
        "Yes, delete me",
        () => account.leave(page, "deletePlayer", "You have been deleted."),
      ),
    ),
  );
}

/** @param {PlayerPage} page */
function publicView({ profile, problem }) {
  if (problem) return messageView("This player cannot be shown", problem);
  if (!profile) return h("h1.loading", {}, "Loading the player…");
  const since = DATES.format(Date.parse(profile.createTime));
  return messageView(
    profile.name || "A player with no name",
    `${profile.engine ? "An engine. " : ""}Playing since ${since}.`,
    h("p.hint", {}, "Their games are private."),
  );
}

/** @param {PlayerPage} page */
export function playerView(page) {
  if (page.id) return publicView(page);
  const me = recall("player");
  // Notifications come last, so that nothing moves when the server says that it has them.
  const sections = me?.id
    ? [nameView(page, me), devicesView(page), dataView(page), codeView(page), pushView(page, me)]
    : codeView(page);
  return h(
    "div.page",
    {},
    h("h1", {}, "You"),
    !me?.id && h("p", {}, "There is nothing to sign up for. Your first game makes you a player."),
    h("div.account", { "aria-busy": String(page.busy) }, sections),
  );
}
