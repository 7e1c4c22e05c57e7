// A tournament's standings and rounds, with what its organiser can do to each row.

import { askFirst } from "../control/dialogs.js";
import { organise } from "../control/tournament.js";
import { recall } from "../device.js";
import { h } from "../dom.js";
import { gameLink } from "../links.js";
import { whoInWords } from "./club-words.js";
import { button, iconButton, QUIET, tableView } from "./parts.js";

const SCORES = {
  GAME_RESULT_UNSPECIFIED: "v",
  GAME_RESULT_X_WINS: "1–0",
  GAME_RESULT_O_WINS: "0–1",
  GAME_RESULT_DRAW: "½–½",
  GAME_RESULT_ABORTED: "0–0",
};

/** @type {(page: TournamentPage) => boolean} */
export const isOrganiser = (page) => !page.forProjector && !!recall("organiser", page.id);

/** @type {(page: TournamentPage, entrant: Entrant) => View} */
function entrantButton(page, entrant) {
  const name = whoInWords(entrant, 16);
  const whom = { playerId: entrant.playerId };
  if (entrant.withdrawn)
    return iconButton(`Bring back ${name}`, () => organise(page, "joinTournament", whom), "undo");
  const act = () => organise(page, "leaveTournament", whom);
  const ask = () =>
    askFirst({
      text: `Take ${name} out of the tournament?`,
      yes: "Yes, remove",
      no: "Cancel",
      danger: true,
      act,
    });
  return iconButton(`Remove ${name}`, ask, "X");
}

/** @type {(page: TournamentPage, tournament: Tournament) => Child} */
export function standingsView(page, { standings, round, system, state }) {
  if (standings.length === 0) return h("p.hint", {}, "Nobody has joined yet.");
  const editable = isOrganiser(page) && state !== "TOURNAMENT_STATE_FINISHED";
  const swiss = system === "TOURNAMENT_SYSTEM_SWISS";
  const rows = standings.map((entrant, index) => {
    const late = round > 0 && entrant.firstRound > 1 && `from round ${entrant.firstRound}`;
    const note = entrant.withdrawn ? "withdrawn" : late;
    const cells = [
      `${round > 0 ? entrant.rank : index + 1}`,
      [whoInWords(entrant), note && h("small", {}, ` ${note}`)],
      ...(round > 0
        ? [`${entrant.points}`, `${swiss ? entrant.buchholz : entrant.sonnebornBerger}`]
        : []),
      ...(editable ? [entrantButton(page, entrant)] : []),
    ];
    return { key: entrant.playerId, own: entrant.playerId === recall("player")?.id, cells };
  });
  const tiebreak = swiss ? "opponents' points" : "points of the opponents one has beaten";
  return [
    tableView(
      ["#", "Player", ...(round > 0 ? ["Points", "Tie"] : []), ...(editable ? ["Edit"] : [])],
      rows,
    ),
    round > 0 && h("p.hint", {}, `A tie is broken by the ${tiebreak}.`),
  ];
}

/** @type {(page: TournamentPage, gameId: string, x: string, o: string) => void} */
function askForResult(page, gameId, x, o) {
  const rule = (/** @type {GameResult} */ result) => () =>
    organise(page, "setResult", { gameId, result });
  askFirst({
    text: `What does ${x} v ${o} count as?`,
    yes: `${x} wins`,
    act: rule("GAME_RESULT_X_WINS"),
    others: [
      [`${o} wins`, rule("GAME_RESULT_O_WINS")],
      ["A draw", rule("GAME_RESULT_DRAW")],
      ["Nothing", rule("GAME_RESULT_ABORTED")],
    ],
    no: "Cancel",
    danger: false,
  });
}

/** @type {(page: TournamentPage, pairing: Pairing, names: Map<string, string>) => View} */
function pairingView(page, { xId, oId, gameId, result, forfeit, corrected }, names) {
  const [x = "", o = ""] = [names.get(xId), names.get(oId)];
  if (!oId)
    return h(
      "li",
      {},
      h(
        "p",
        {},
        `${x} sits out`,
        result === "GAME_RESULT_X_WINS" && h("small", {}, "It counts as a win"),
      ),
    );
  const unfinished = result === "GAME_RESULT_UNSPECIFIED" && (gameId ? "Playing" : "Next");
  const note = unfinished || (corrected ? "Set by the organiser" : forfeit && "Forfeit");
  const text = h(
    "p",
    {},
    `${x} `,
    h("b", {}, SCORES[result]),
    ` ${o}`,
    note && h("small", {}, note),
  );
  const correct = () => askForResult(page, gameId, x, o);
  return h(
    "li",
    {},
    gameId ? h("a", { href: gameLink(gameId) }, text) : text,
    gameId &&
      isOrganiser(page) &&
      button("Correct", correct, undefined, { ...QUIET, "aria-label": `Correct ${x} v ${o}` }),
  );
}

/**
 * The latest round is open, and the others are folded.
 * @type {(page: TournamentPage, tournament: Tournament) => View[]}
 */
export function roundViews(page, { standings, pairings, round: latest }) {
  const names = new Map(standings.map((entrant) => [entrant.playerId, whoInWords(entrant, 16)]));
  return Array.from({ length: latest }, (_, index) => {
    const round = latest - index;
    const rows = pairings
      .filter((each) => each.round === round)
      .map((each) => pairingView(page, each, names));
    return h(
      "details",
      { key: round, open: index === 0 },
      h("summary", {}, `Round ${round}`),
      h("ul.rows", {}, rows),
    );
  });
}
