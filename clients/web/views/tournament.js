// A tournament's page, for its players and its organiser, and the same for a projector.

import { askFirst, showLink } from "../control/dialogs.js";
import * as control from "../control/tournament.js";
import { recall } from "../device.js";
import { h } from "../dom.js";
import { isFinished, NINE } from "../game.js";
import { gameLink, playerLink, tournamentLink } from "../links.js";
import { state } from "../state.js";
import { stageInWords, tournamentName, whoInWords } from "./club-words.js";
import { codeView } from "./dialogs.js";
import { gameCardsView } from "./game-card.js";
import * as parts from "./parts.js";
import { isOrganiser, roundViews, standingsView } from "./standings.js";
import { settingsInWords } from "./words.js";

const { button, linkButton, PRIMARY } = parts;

/** @type {(title: string, ...children: Child[]) => View} */
const section = (title, ...children) =>
  h("section.card.stack", { key: title }, h("h2", {}, title), children);

/** @type {(tournament: Tournament) => boolean} */
const isOver = (tournament) => tournament.state === "TOURNAMENT_STATE_FINISHED";

/** @type {(page: TournamentPage, tournament: Tournament, own?: Entrant) => View} */
function joinView(page, tournament, own) {
  const join = () => control.enterOrLeave(page, "joinTournament");
  const text = own
    ? "You are not being paired just now."
    : tournament.round > 0 && "It has begun. You can play from the next round.";
  return section(
    isOrganiser(page) ? "Play in it yourself" : "Join",
    text && h("p", {}, text),
    parts.form(
      "stack",
      join,
      parts.nameField("Your name", "name", "First name is enough"),
      parts.problemView(page.nameProblem),
      h(
        "button.button",
        { class: [!isOrganiser(page) && "primary"] },
        own ? "Join again" : "Join the tournament",
      ),
    ),
    !own &&
      !isOrganiser(page) &&
      h(
        "p.hint",
        {},
        "Joined on another device? ",
        h("a", { href: playerLink() }, "Link this one"),
      ),
  );
}

/** @type {(page: TournamentPage, tournament: Tournament) => Child} */
function ownView(page, tournament) {
  if (isOver(tournament)) {
    const winners = tournament.standings.filter((each) => each.rank === 1 && tournament.round > 0);
    return (
      winners.length > 0 &&
      section(
        winners.length > 1 ? "Winners" : "Winner",
        h("p.winner", {}, winners.map((each) => whoInWords(each)).join(", ")),
      )
    );
  }
  const own = tournament.standings.find((each) => each.playerId === recall("player")?.id);
  if (!own || own.withdrawn) return joinView(page, tournament, own);
  const game = state.standing?.games.find((each) => each.tournamentId === page.id);
  const act = () => control.enterOrLeave(page, "leaveTournament");
  const withdraw = () =>
    askFirst({
      text: "Leave the tournament? You can join again.",
      yes: "Yes, leave",
      no: "Stay",
      danger: true,
      act,
    });
  return section(
    "You are in",
    h(
      "p",
      {},
      `Keep this page open. Your ${tournament.round > 0 ? "next" : "first"} game will open by itself.`,
    ),
    h(
      "div.actions",
      {},
      game && linkButton("Go to your game", gameLink(game.id), "forward", PRIMARY),
      linkButton("Another device", playerLink(), "phone"),
      button("Leave", withdraw),
    ),
  );
}

/** @param {TournamentPage} page */
function askForLevel(page) {
  const add = (/** @type {number} */ botLevel) => () =>
    control.organise(page, "joinTournament", { botLevel });
  /** @type {Question["others"]} */
  const others = NINE.map((below) => [`Level ${below + 1}`, add(below + 1)]);
  askFirst({
    text: "How strong is the computer to be?",
    yes: "Level 1",
    act: add(1),
    others,
    no: "Cancel",
    danger: false,
  });
}

/** @type {(page: TournamentPage, tournament: Tournament) => View} */
function organiserView(page, tournament) {
  const open = tournament.state === "TOURNAMENT_STATE_OPEN";
  const start = () => control.organise(page, "startTournament");
  const act = () => control.organise(page, "endTournament");
  const end = () =>
    askFirst({
      text: "End the tournament? Games that are on will still count.",
      yes: "Yes, end it",
      no: "Go on",
      danger: true,
      act,
    });
  const secret = new URLSearchParams({ organiser: recall("organiser", page.id)?.token ?? "" });
  const handover = {
    title: "Run it from another device",
    text: "Whoever has this link can start the tournament and change its results.",
    link: `${page.invitation.link}#${secret}`,
  };
  return section(
    "You are the organiser",
    h(
      "p",
      {},
      open
        ? "When everyone has joined, start it. Latecomers can still join."
        : "Rounds follow by themselves.",
    ),
    open && button("Start the tournament", start, undefined, { class: "primary large" }),
    h(
      "div.actions",
      {},
      linkButton("Projector", tournamentLink(page.id, "projector"), "ultimate"),
      button("Add the computer", () => askForLevel(page), "computer"),
      button("Organiser's link", () => showLink(handover), "phone"),
      button("End", end, "flag"),
    ),
  );
}

/** @param {TournamentPage} page */
function inviteView({ invitation: { link, code }, forProjector }) {
  return section(
    "Scan to join",
    codeView(code),
    !forProjector && [parts.linkField("Link to join", link), parts.copyButton("Copy link", link)],
    parts.loopbackHint(link),
  );
}

/** @type {(page: TournamentPage, tournament: Tournament) => View} */
function projectorView(page, tournament) {
  const boards = [...page.boards].sort((a, b) => Number(isFinished(a)) - Number(isFinished(b)));
  const side = [
    isOver(tournament) && ownView(page, tournament),
    section(tournament.round > 0 ? "Standings" : "Players", standingsView(page, tournament)),
    !isOver(tournament) && tournament.round > 0 && inviteView(page),
  ];
  const crowd = boards.length > 6 ? ".many" : "";
  const main =
    tournament.round > 0 ? gameCardsView(`ul.games.boards${crowd}`, boards) : inviteView(page);
  return h("div.projector", {}, h("div.stack", {}, side), main);
}

/** @type {(page: TournamentPage, tournament: Tournament) => View} */
function detailsView(page, tournament) {
  const organises = isOrganiser(page) && !isOver(tournament);
  const begun = tournament.round > 0;
  const downloads = h(
    "div.actions",
    {},
    button("Standings as CSV", () => control.downloadStandings(page), "download"),
    button("Games", () => control.downloadTournamentGames(page), "download"),
    !organises && linkButton("All the boards", tournamentLink(page.id, "projector"), "ultimate"),
  );
  return h(
    "div.account",
    { "aria-busy": String(page.busy) },
    organises ? organiserView(page, tournament) : ownView(page, tournament),
    organises && !begun && inviteView(page),
    section(begun ? "Standings" : "Players", standingsView(page, tournament), begun && downloads),
    begun && section("Games", roundViews(page, tournament)),
    organises && begun && inviteView(page),
    organises && ownView(page, tournament),
  );
}

/** @param {TournamentPage} page */
export function tournamentView(page) {
  const { tournament, problem, forProjector } = page;
  if (problem)
    return parts.messageView(
      "This tournament cannot be shown",
      problem,
      linkButton("Start screen", "./"),
    );
  if (!tournament) return h("h1.loading", {}, "Loading the tournament…");
  const back = forProjector && linkButton("Back", tournamentLink(page.id), "back", parts.QUIET);
  return h(
    "div.page",
    { class: [forProjector && "wide"] },
    h("div.titled", {}, h("h1", {}, tournamentName(tournament)), back),
    h("p", { role: "status" }, `${stageInWords(tournament)} · ${settingsInWords(tournament)}`),
    (forProjector ? projectorView : detailsView)(page, tournament),
  );
}
