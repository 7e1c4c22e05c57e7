// Tournaments in known states, made through the API.

import { newPlayer } from "./games.js";

const OWNER = { ownerToken: "the-token-of-the-organiser" };

/** Gives its players, a link for one of them, and a link for its organiser. */
export async function newTournament(server, names, { start = false, ...settings } = {}) {
  const timeControl = { initial: "1800s", firstMove: "1800s" };
  const made = await server.call("v1/tournaments", {
    ...OWNER,
    name: "Spring Cup",
    timeControl,
    ...settings,
  });
  const tournamentId = made.tournament.id;
  const players = [];
  for (const name of names) {
    players.push(await newPlayer(server, name));
    await server.call("v1/tournaments:join", {
      tournamentId,
      playerToken: players.at(-1).playerToken,
    });
  }
  const { tournament } = start
    ? await server.call("v1/tournaments:start", { tournamentId, ...OWNER })
    : made;
  const link = `?tournament=${tournamentId}`;
  return { tournament, players, link, organisersLink: `${link}#organiser=${OWNER.ownerToken}` };
}
