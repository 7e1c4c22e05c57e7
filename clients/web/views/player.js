// A player's page: what anyone may see of another, and all that a person can do about themselves.

import * as account from "../control/account.js";
import { askFirst } from "../control/dialogs.js";
import { openSeeks, seek, seekTerms } from "../control/lobby.js";
import { CAN_PUSH } from "../control/push.js";
import { changeSettings, recall, settings } from "../device.js";
import { h } from "../dom.js";
import { playerLink } from "../links.js";
import { update } from "../state.js";
import { gameCardsView } from "./game-card.js";
import {
  button,
  clockChoices,
  form,
  linkButton,
  messageView,
  PRIMARY,
  problemView,
  variantChoices,
  withValue,
} from "./parts.js";
import { ratingViews } from "./ratings.js";
import { settingsInWords } from "./words.js";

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
    "There, open My games, You, and Link another device. In a terminal, run “tictactoe player link”.",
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

/** @param {Profile} profile */
function challengeView({ id }) {
  const { variant, clock } = settings();
  const asked = openSeeks().some((each) => each.opponentId === id);
  return section(
    "Challenge",
    settingsInWords(seekTerms()),
    variantChoices(variant, (chosen) =>
      changeSettings({ variant: /** @type {Variant} */ (chosen) }),
    ),
    clockChoices(clock === "none" ? "blitz" : clock, (chosen) => changeSettings({ clock: chosen })),
    button("Challenge", () => asked || seek(id), "friend", {
      ...PRIMARY,
      "aria-disabled": String(asked),
    }),
  );
}

/** @param {PlayerPage} page */
function publicView(page) {
  const { profile, problem, games } = page;
  if (problem) return messageView("This player cannot be shown", problem);
  if (!profile) return h("h1.loading", {}, "Loading the player…");
  const since = DATES.format(Date.parse(profile.createTime));
  return h(
    "div.page",
    {},
    h("h1", {}, profile.name || "A player with no name"),
    h("p", {}, `${profile.engine ? "An engine. " : ""}Playing since ${since}.`),
    h(
      "div.account",
      {},
      profile.id !== recall("player")?.id && challengeView(profile),
      ratingViews(page),
    ),
    games.length > 0 && [h("h2", {}, "From the public lobby"), gameCardsView("ul.games", games)],
    h("p.hint", {}, "Only games from the public lobby are shown. Any others are private."),
  );
}

/** @param {PlayerPage} page */
export function playerView(page) {
  if (page.id) return publicView(page);
  const me = recall("player");
  // What has to be loaded comes last, so that nothing moves when it arrives.
  const sections = me?.id
    ? [
        nameView(page, me),
        devicesView(page),
        dataView(page),
        codeView(page),
        pushView(page, me),
        ratingViews(page),
      ]
    : codeView(page);
  return h(
    "div.page",
    {},
    h("h1", {}, "You"),
    !me?.id && h("p", {}, "There is nothing to sign up for. Your first game makes you a player."),
    h("div.account", { "aria-busy": String(page.busy) }, sections),
  );
}
