// The form that makes a tournament.

import { newSecret } from "../../js/index.js";
import { client } from "../api.js";
import { remember, settings } from "../device.js";
import { inWords } from "../failures.js";
import { navigate, secretInLink, tournamentLink } from "../links.js";
import { state, update } from "../state.js";
import { clockOf } from "./start.js";

export function openTournamentForm() {
  const room = secretInLink("room");
  /** @type {TournamentForm} */
  const form = {
    name: "",
    variant: settings().variant,
    system: "TOURNAMENT_SYSTEM_SWISS",
    rounds: "0",
    games: "2",
    clock: "blitz",
    startTime: "",
    rated: false,
    // A class's names are not put before the whole server unless the organiser asks for that.
    listed: room !== "",
    room,
    secretRoom: newSecret(),
    ownerToken: newSecret(),
    requestId: newSecret(),
    problem: "",
    busy: false,
  };
  update(state, { tournamentForm: form });
}

/** @param {TournamentForm} form */
export async function createTournament(form) {
  if (form.busy) return;
  update(form, { busy: true, problem: "" });
  const { name, rated, ownerToken, requestId } = form;
  try {
    const { tournament, webUrl } = await client.createTournament({
      name,
      rated,
      ownerToken,
      requestId,
      variant: /** @type {Variant} */ (form.variant),
      system: /** @type {Tournament["system"]} */ (form.system),
      rounds: Number(form.rounds),
      gamesPerPairing: Number(form.games),
      timeControl: clockOf({ clock: form.clock, days: "1" }),
      room: form.listed ? form.room : form.secretRoom,
      startTime: form.startTime ? new Date(form.startTime).toISOString() : undefined,
    });
    const { id, createTime } = tournament;
    remember("organiser", id, { token: ownerToken, webUrl, name: tournament.name, createTime });
    if (state.view === "organise") navigate(tournamentLink(id));
  } catch (error) {
    form.problem = inWords(error);
  }
  update(form, { busy: false });
}
