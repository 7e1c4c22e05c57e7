// The server's ratings beside those of the glicko2 package, over a population of known strengths.

import assert from "node:assert/strict";
import { it } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import glicko2 from "glicko2";
import { WebSocket } from "ws";
import { Client, newSecret } from "../../clients/js/index.js";
import { withServer } from "./support/server.js";

const PLAYERS = 50;
const ROUNDS = 400;

function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

async function play(client, x, o, score) {
  const seats = { x: { playerToken: x.playerToken }, o: { playerToken: o.playerToken } };
  const { game } = await client.createGame({ ...seats, rated: true, allow: { draw: true } });
  if (score !== 0.5)
    return client.resignGame({ gameId: game.id, seatToken: (score ? o : x).playerToken });
  for (const { playerToken: seatToken } of [x, o]) {
    await client.makeOffer({ gameId: game.id, seatToken, kind: "OFFER_KIND_DRAW", moveNumber: 1 });
  }
}

/** The ladder, once each player's rating comes from that many games. */
async function ladderAfter(client, games) {
  for (const deadline = performance.now() + 60_000; performance.now() < deadline; await pause(2)) {
    const { profiles } = await client.listPlayers({ variant: "VARIANT_CLASSIC" });
    if (profiles.length === PLAYERS && profiles.every((each) => each.ratings[0].games === games))
      return profiles;
  }
  assert.fail(`Round ${games} was not counted.`);
}

it("agrees with another implementation on 10,000 games, and the ladder finds the order", (test) =>
  withServer(async (server) => {
    const client = new Client(server.url, { WebSocket });
    const random = seededRandom(1);
    const theirs = new glicko2.Glicko2({ tau: 0.5, rating: 1500, rd: 350, vol: 0.06 });
    const players = [];
    for (let place = 0; place < PLAYERS; place++) {
      const playerToken = newSecret();
      const { profile } = await client.createPlayer({ playerToken });
      players.push({
        playerToken,
        id: profile.id,
        place,
        strength: 2100 - 25 * place,
        twin: theirs.makePlayer(),
      });
    }

    let ladder;
    let worst = 0;
    for (let round = 1; round <= ROUNDS; round++) {
      const order = players
        .map((player) => [random(), player])
        .sort((a, b) => a[0] - b[0])
        .map(([, player]) => player);
      const games = order.slice(0, PLAYERS / 2).map((x, index) => {
        const o = order[PLAYERS / 2 + index];
        const expected = 1 / (1 + 10 ** ((o.strength - x.strength) / 400));
        // Each half of the point is drawn by itself, which gives draws too.
        return [x, o, (Number(random() < expected) + Number(random() < expected)) / 2];
      });
      await Promise.all(games.map((game) => play(client, ...game)));
      theirs.updateRatings(games.map(([x, o, score]) => [x.twin, o.twin, score]));
      ladder = await ladderAfter(client, round);
      for (const { id, twin } of players) {
        const [{ value, deviation }] = ladder.find((each) => each.id === id).ratings;
        worst = Math.max(
          worst,
          Math.abs(value - twin.getRating()),
          Math.abs(deviation - twin.getRd()),
        );
      }
    }
    client.close();

    const slips = players.map(
      ({ id, place }) => ladder.findIndex((each) => each.id === id) - place,
    );
    const correlation =
      1 - (6 * slips.reduce((sum, slip) => sum + slip ** 2, 0)) / (PLAYERS ** 3 - PLAYERS);
    test.diagnostic(
      `greatest difference ${worst.toFixed(4)} points; rank correlation ${correlation.toFixed(3)}`,
    );
    assert.ok(worst < 0.01, `${worst}`);
    assert.ok(correlation > 0.97, `${correlation}`);
  }));
