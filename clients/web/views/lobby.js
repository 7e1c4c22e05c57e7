// The start screen's lobby: who is waiting, tournaments, and games that are being played.

import { showLink } from "../control/dialogs.js";
import { acceptSeek, isOwn, makeRoom } from "../control/lobby.js";
import { recall, storedIds } from "../device.js";
import { h } from "../dom.js";
import { lessonLink, puzzleLink, roomLink, tournamentLink } from "../links.js";
import { state } from "../state.js";
import { counted, nameAndRating, stageInWords, tournamentName } from "./club-words.js";
import { gameCardsView } from "./game-card.js";
import { button, linkButton, nameField, problemView } from "./parts.js";
import { settingsInWords } from "./words.js";

const ORGANISED_SHOWN = 5;

/** @param {Home} home */
export function crowdInWords({ lobby, problem }) {
  if (!lobby) return problem ? "" : "Looking who is here…";
  const others = lobby.seekCount - lobby.seeks.filter(isOwn).length;
  const waiting = others > 0 ? `${others} waiting for a game` : "Nobody else is waiting";
  return lobby.gameCount > 0 ? `${waiting} · ${counted(lobby.gameCount, "game")} on` : waiting;
}

/** @type {(title: string, detail: string) => View} */
const lines = (title, detail) => h("p", {}, h("b", {}, title), h("small", {}, detail));

/** @param {Seek} seek */
function seekView(seek) {
  const who = nameAndRating(seek.player, seek.variant);
  const play = button("Accept", () => acceptSeek(seek), undefined, {
    "aria-label": `Accept a game with ${who}`,
  });
  return h("li", { key: seek.id }, lines(who, settingsInWords(seek)), play);
}

/** The player's own and this device's come first, whichever room they are in. */
function tournamentViews(/** @type {Tournament[]} */ listed) {
  const rows = new Map();
  const organised = storedIds("organiser")
    .map((id) => ({ id, name: "", createTime: "", ...recall("organiser", id) }))
    .sort((a, b) => Date.parse(b.createTime) - Date.parse(a.createTime));
  for (const own of organised.slice(0, ORGANISED_SHOWN))
    rows.set(own.id, lines(tournamentName(own), "You organise it"));
  for (const each of [...(state.standing?.tournaments ?? []), ...listed]) {
    rows.set(
      each.id,
      lines(tournamentName(each), `${stageInWords(each)} · ${settingsInWords(each)}`),
    );
  }
  return [...rows].map(([id, text]) =>
    h("li", { key: id }, h("a", { href: tournamentLink(id) }, text)),
  );
}

/** @param {Home} home */
function waitingView(home) {
  const seeks = home.lobby?.seeks.filter((seek) => !isOwn(seek)) ?? [];
  const link = new URL(roomLink(home.room), location.href).href;
  const handover = {
    title: "Invite people to this room",
    text: "Only those who have this link can find it.",
    link,
  };
  return h(
    "section.card.stack",
    {},
    h("h2", {}, home.room ? "Waiting in this room" : "Waiting for a game"),
    problemView(home.problem),
    home.asksName && nameField("Name in the lobby", "name"),
    h(
      "div.actions",
      {},
      home.room
        ? button("Invite", () => showLink(handover), "code")
        : button("Private room", makeRoom, "local"),
      home.room && linkButton("Public lobby", "./"),
      linkButton("Ladder", "./?view=ladder", "graph"),
    ),
    seeks.length > 0
      ? h("ul.rows", {}, seeks.map(seekView))
      : h(
          "p.hint",
          {},
          "Nobody just now. Find an opponent, and you will be paired when one comes.",
        ),
  );
}

const practiceView = () =>
  h(
    "section.card.stack",
    {},
    h("h2", {}, "Practice"),
    h(
      "div.actions",
      {},
      linkButton("Lessons", lessonLink(), "forward"),
      linkButton("Today's puzzle", `${puzzleLink()}&daily`, "star"),
      linkButton("Puzzles", puzzleLink(), "search"),
    ),
  );

/** @param {Home} home */
export function lobbyView(home) {
  const tournaments = tournamentViews(home.lobby?.tournaments ?? []);
  const games = home.lobby?.games ?? [];
  return h(
    "div.page",
    {},
    h(
      "div.account.lobby",
      {},
      waitingView(home),
      h(
        "section.card.stack",
        {},
        h("h2", {}, "Tournaments"),
        linkButton("Run a tournament", roomLink(home.room, "organise"), "cup"),
        tournaments.length > 0
          ? h("ul.rows", {}, tournaments)
          : h("p.hint", {}, "None is on here."),
      ),
      !home.room && practiceView(),
    ),
    games.length > 0 && [h("h2", {}, "Being played"), gameCardsView("ul.games", games)],
  );
}
