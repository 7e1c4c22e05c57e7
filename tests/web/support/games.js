// Games in known states, made through the API, for a tab to open by a seat link.

export const ALLOW_ALL = { draw: true, takeback: true, rematch: true, abort: true };

/** Ann has X, and Bob O. Each can act through `call`. */
export async function annAndBob(server, record = "", request = {}) {
  const settings = { x: { name: "Ann" }, o: { name: "Bob" }, allow: ALLOW_ALL, ...request };
  const { game, xToken, oToken } = await server.call("v1/games", settings);
  await server.play(game.id, [xToken, oToken], record.split(" ").filter(Boolean));
  const seat = (seatToken) => ({
    link: `?game=${game.id}#seat=${seatToken}`,
    token: seatToken,
    call: (route, fields, id = game.id) =>
      server.call(`v1/games/${id}/${route}`, { seatToken, ...fields }),
    play: (move) => server.play(game.id, [seatToken], [move]),
    offer(kind) {
      return this.call("offers", { kind: `OFFER_KIND_${kind}` });
    },
  });
  return { game, ann: seat(xToken), bob: seat(oToken) };
}

let playersMade = 0;

export async function newPlayer(server, name) {
  const playerToken = `the-token-of-player-${++playersMade}`;
  const { profile } = await server.call("v1/players", { playerToken, name });
  return { playerToken, id: profile.id };
}

/** Gives the id of a game between two players. */
export async function gameBetween(server, x, o, request = {}) {
  const seats = { x: { playerToken: x.playerToken }, o: { playerToken: o.playerToken } };
  return (await server.call("v1/games", { ...seats, allow: ALLOW_ALL, ...request })).game.id;
}

/** The link that offers a browser to be one of the player's devices. */
export async function linkFor(server, { playerToken }) {
  const { code } = await server.call("v1/players:link", { playerToken });
  return `?view=player#link=${code}`;
}
