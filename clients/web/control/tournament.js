// A tournament's page: following it, joining it, and all that its organiser can do.

import { client, refusedFor } from "../api.js";
import { recall, remember, settings } from "../device.js";
import { inWords, isAboutName, report } from "../failures.js";
import { dropSecrets, secretInLink, tournamentLink } from "../links.js";
import { state, update } from "../state.js";
import { loadCode } from "./dialogs.js";
import { download, downloadRecords } from "./download.js";
import { asPlayer } from "./player.js";
import { followState } from "./streams.js";

/** @type {Record<string, string | undefined>} */
const REFUSALS = {
  BAD_TOKEN: "This device's organiser's link is not this tournament's.",
  NOT_ALLOWED: "The organiser has removed you. Ask them to bring you back.",
  TOO_EARLY: "A tournament needs two players. Wait for them, or add the computer.",
};

/** @type {PageScreen["open"]} */
export function openTournament(query, signal) {
  const id = query.get("tournament")?.trim().toLowerCase() ?? "";
  const link = recall("organiser", id)?.webUrl || new URL(tournamentLink(id), location.href).href;
  /** @type {TournamentPage} */
  const page = {
    id,
    forProjector: query.get("view") === "projector",
    tournament: null,
    boards: [],
    problem: "",
    nameProblem: "",
    invitation: { link },
    busy: false,
  };
  update(state, { tournamentPage: page });
  loadCode(page.invitation);
  const token = secretInLink("organiser");
  const open = () =>
    client.watchTournament({ tournamentId: id, boards: page.forProjector }, { signal });
  followState(page, open, ({ tournament, games }) => {
    if (token && tournament && !page.tournament) {
      // A wrong link must not take the place of a token that works.
      const { name, createTime } = tournament;
      if (!recall("organiser", id)) remember("organiser", id, { token, name, createTime });
      dropSecrets();
    }
    update(page, { tournament, boards: games });
  });
}

/**
 * Runs one request at a time, and explains its failure.
 * @type {(page: TournamentPage, work: () => Promise<unknown>) => Promise<void>}
 */
async function attempt(page, work) {
  if (page.busy) return;
  update(page, { busy: true, nameProblem: "" });
  try {
    await work();
  } catch (error) {
    const reason = Object.keys(REFUSALS).find((each) => refusedFor(error, each));
    if (reason === "BAD_TOKEN") remember("organiser", page.id, null);
    if (isAboutName(error)) page.nameProblem = inWords(error);
    else if (reason) state.notice = REFUSALS[reason] ?? "";
    else report(error);
  }
  update(page, { busy: false });
}

/** @type {(page: TournamentPage, call: "joinTournament" | "leaveTournament") => void} */
export function enterOrLeave(page, call) {
  if (call === "joinTournament" && !settings().name.trim()) {
    update(page, { nameProblem: "Give a name, so that the others know who you are." });
    return;
  }
  attempt(page, () =>
    asPlayer((playerToken) => client[call]({ tournamentId: page.id, playerToken })),
  );
}

/**
 * Makes one of the organiser's calls. The stream shows what comes of it.
 * @param {TournamentPage} page
 * @param {"startTournament" | "endTournament" | "joinTournament" | "leaveTournament" | "setResult"} call
 * @param {object} [fields]
 */
export function organise(page, call, fields) {
  const ownerToken = recall("organiser", page.id)?.token;
  attempt(page, () => client[call]({ tournamentId: page.id, ownerToken, ...fields }));
}

/** @param {TournamentPage} page */
export function downloadStandings(page) {
  attempt(page, async () => {
    const { contentType, data } = await client.exportStandings({ tournamentId: page.id });
    download(
      "standings.csv",
      contentType,
      Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0)),
    );
  });
}

/** @param {TournamentPage} page */
export function downloadTournamentGames(page) {
  attempt(page, () => downloadRecords({ tournamentId: page.id }));
}
