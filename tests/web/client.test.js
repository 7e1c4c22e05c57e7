// clients/js in Node, over the socket and without one.

import assert from "node:assert/strict";
import { copyFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { WebSocket } from "ws";
import { generate } from "../../clients/js/generator/generate.js";
import { Client, Refusal } from "../../clients/js/index.js";
import { withProxy } from "./support/proxy.js";
import { withServer } from "./support/server.js";

const OWNER = "the-owner-of-these-games";
const source = (name) => readFileSync(new URL(`../../${name}`, import.meta.url), "utf8");
const next = async (stream) => (await stream.next()).value;

it("the client's types and routes are those of the protos, and its version the server's", () =>
  withServer(async (server) => {
    for (const [name, text] of Object.entries(generate(await server.call("openapi.json")))) {
      assert.equal(source(`clients/js/${name}`), text, "Run clients/js/generator/generate.js.");
    }
    const { version } = JSON.parse(source("clients/js/package.json"));
    assert.ok(source("engine/cmake/version.cmake").includes(version));
  }));

for (const [way, Kind] of Object.entries({ "the socket": WebSocket, HTTP: null })) {
  const test = (name, run) =>
    it(name, () =>
      withServer(async (server) => {
        const clients = [];
        const connect = (options, url = server.url) =>
          clients[clients.push(new Client(url, { WebSocket: Kind, ...options })) - 1];
        await run(connect, server).finally(() => clients.map((client) => client.close()));
      }),
    );

  describe(`the client over ${way}`, () => {
    test("fills in what makes a call safe to repeat, and gives refusals", async (connect) => {
      const client = connect();
      const { game, xToken, ownerToken } = await client.createGame();
      const move = { gameId: game.id, seatToken: xToken, move: { cell: 5 } };
      assert.equal((await client.makeMove(move)).game.record, "5");
      assert.equal((await client.listGames({ ownerToken })).games.length, 1);
      await assert.rejects(client.makeMove({ ...move, moveNumber: 9 }), (error) => {
        assert.ok(error instanceof Refusal);
        assert.deepEqual(
          [error.reason, error.facts],
          ["STALE_MOVE_NUMBER", { next_move_number: "2" }],
        );
        return true;
      });
      const picture = await client.drawBoard({ gameId: game.id });
      assert.equal(Buffer.from(picture.data, "base64").toString("latin1", 1, 4), "PNG");
    });

    test("is refused, and does not retry, what the server cannot read", async (connect) => {
      for (const name of ["\ud83d", "n".repeat(70_000)]) {
        await assert.rejects(connect().createGame({ x: { name } }), Refusal);
      }
      await assert.rejects(connect().getGame({ gameId: ".." }), { reason: "INVALID_FIELD" });
    });

    test("resumes a watch and a feed across a crash, missing nothing", async (connect, server) => {
      const connections = [];
      const client = connect({ onConnection: (connected) => connections.push(connected) });
      const { game, xToken, oToken } = await client.createGame({ ownerToken: OWNER, feed: true });
      const streams = [
        client.watchGame({ gameId: game.id }),
        client.watchFeed({ ownerToken: OWNER }),
      ];
      const versions = () =>
        Promise.all(streams.map(async (each) => (await next(each)).game.version));
      assert.deepEqual(await versions(), [1, 1]);
      await server.kill();
      const second = versions();
      const moved = client.makeMove({ gameId: game.id, seatToken: xToken, move: { cell: 5 } });
      while (!connections.includes(false)) await new Promise(setImmediate);
      await server.start();
      await moved;
      await client.resignGame({ gameId: game.id, seatToken: oToken });
      assert.deepEqual(
        [await second, await versions()],
        [
          [2, 2],
          [3, 3],
        ],
      );
      assert.equal((await streams[0].next()).done, true);
      await streams[1].return();
      assert.equal(connections.at(-1), true);
    });

    test("says so when a restored store has another history", async (connect, server) => {
      const client = connect();
      const { game, xToken } = await client.createGame();
      const file = join(server.folder, "games.db");
      await server.kill("SIGTERM");
      copyFileSync(file, `${file}.saved`);
      await server.start();
      await server.play(game.id, [xToken], ["5"]);
      const watch = client.watchGame({ gameId: game.id });
      assert.equal((await next(watch)).game.record, "5");
      await server.kill("SIGTERM");
      rmSync(`${file}-wal`, { force: true });
      copyFileSync(`${file}.saved`, file);
      await server.start();
      await server.play(game.id, [xToken], ["1"]);
      await assert.rejects(watch.next(), { reason: "VERSION_AHEAD" });
    });

    test("waits as a rate limit asks, and sends its key", async (connect, server) => {
      await server.kill();
      const callers = { callers: [{ name: "a", keys: ["right"], callsPerSecond: 5 }] };
      server.addFileFlag("callers_file", JSON.stringify(callers));
      await server.start();
      await assert.rejects(connect().createGame(), { reason: "BAD_API_KEY" });
      const client = connect({ key: "wrong", askForKey: async () => "right" });
      const made = await Promise.all(Array.from({ length: 8 }, () => client.createGame()));
      assert.equal(new Set(made.map(({ game }) => game.id)).size, 8);
    });

    test("gives up after its patience, or when it is told to", (connect, server) =>
      withProxy(server, { status: 404 }, async (proxy) => {
        await assert.rejects(connect({ patienceMs: 200 }, proxy.url).createGame(), /404/);
        const signal = AbortSignal.timeout(200);
        await assert.rejects(connect({}, proxy.url).createGame({}, { signal }), {
          name: "TimeoutError",
        });
      }));
  });
}
