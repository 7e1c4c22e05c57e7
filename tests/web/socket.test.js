// The socket itself, through a stock WebSocket client. The contract's tests cover the calls behind it.

import assert from "node:assert/strict";
import { on, once } from "node:events";
import { it } from "node:test";
import { WebSocket } from "ws";
import { withServer } from "./support/server.js";

async function open(server, options) {
  const socket = new WebSocket(`${server.url.replace("http", "ws")}v1/socket`, options);
  const frames = on(socket, "message");
  const closed = new Promise((resolve) => socket.on("close", resolve));
  await once(socket, "open");
  const send = (frame) => socket.send(typeof frame === "string" ? frame : JSON.stringify(frame));
  const read = async () => JSON.parse((await frames.next()).value[0]);
  const ask = (frame) => {
    send(frame);
    return read();
  };
  return { socket, closed, send, read, ask };
}

const test = (name, run) => it(name, () => withServer(run));
const reasonIn = (frame) => frame.error.details[0].reason;

async function restart(server, ...flags) {
  await server.kill();
  server.flags.push(...flags);
  await server.start();
}

test("a stock client plays a game, and watches it on the same socket", async (server) => {
  const { send, read, ask } = await open(server);
  const { game, xToken, oToken } = (await ask({ id: 1, call: "CreateGame" })).response;
  const gameId = game.id;
  const frames = [await ask({ id: 2, call: "WatchGame", request: { gameId } })];
  for (const [index, cell] of [1, 4, 2, 5, 3].entries()) {
    const seatToken = index % 2 === 0 ? xToken : oToken;
    send({ id: 1, call: "MakeMove", request: { gameId, seatToken, move: { cell } } });
    do frames.push(await read());
    while (frames.at(-1).id !== 1);
  }
  while (!frames.some((frame) => frame.end)) frames.push(await read());
  const watched = frames
    .filter(({ id, end }) => id === 2 && !end)
    .map(({ response }) => response.game);
  assert.deepEqual(
    watched.map(({ version }) => version),
    [1, 2, 3, 4, 5, 6],
  );
  assert.equal(watched.at(-1).result, "GAME_RESULT_X_WINS");
});

test("a bad call is refused alone, and a bad frame closes the socket", async (server) => {
  const { ask } = await open(server);
  assert.equal(reasonIn(await ask({ id: 1, call: "Teleport" })), "NO_SUCH_ROUTE");
  assert.equal(reasonIn(await ask({ id: 1, call: "GetGame", request: [] })), "INVALID_FIELD");
  for (const bad of ["{", "[]", { id: -1, call: "GetGame" }, { id: 1, call: "GetGame", more: 1 }]) {
    const { ask, closed } = await open(server);
    assert.deepEqual(Object.keys(await ask(bad)), ["error"]);
    assert.equal(await closed, 1008);
  }
  const { send, closed } = await open(server);
  send(" ".repeat(65_537));
  assert.equal(await closed, 1009);
});

test("it carries 256 calls at once, and a cancelled one makes room", async (server) => {
  const { game } = await server.call("v1/games", {});
  const { send, ask, closed } = await open(server);
  const watch = (id) => ({ id, call: "WatchGame", request: { gameId: game.id, fromVersion: 2 } });
  for (let id = 1; id <= 256; id++) send(watch(id));
  assert.equal(reasonIn(await ask(watch(257))), "LIMIT_REACHED");
  assert.equal((await ask({ id: 7, cancel: true })).error.code, 1);
  assert.ok((await ask({ id: 7, call: "DescribePosition" })).response);
  assert.match((await ask(watch(8))).error.message, /Use a new id/);
  assert.equal(await closed, 1008);
});

test("it has HTTP's keys and origins", async (server) => {
  server.addFileFlag("api_key_file", "a-key-for-this-test-only");
  await restart(server, "--http_origins=https://club.example");
  const create = { id: 1, call: "CreateGame" };
  assert.equal(reasonIn(await (await open(server)).ask(create)), "BAD_API_KEY");
  const headers = { Authorization: "Bearer a-key-for-this-test-only" };
  assert.ok((await (await open(server, { headers })).ask(create)).response);
  const page = await open(server, { origin: "https://club.example" });
  page.send({ key: "a-key-for-this-test-only" });
  assert.ok((await page.ask(create)).response);
  await assert.rejects(open(server, { origin: "https://other.example" }), /403/);
  assert.equal((await fetch(`${server.url}v1/socket`)).status, 426);
});

test("one with no call is closed when idle, and one with a watch at the drain", async (server) => {
  await restart(server, "--max_connection_idle=1s");
  const { game } = await server.call("v1/games", {});
  const watcher = await open(server);
  await watcher.ask({ id: 1, call: "WatchGame", request: { gameId: game.id } });
  assert.equal(await (await open(server)).closed, 1001);
  const stopped = server.kill("SIGTERM");
  assert.equal(reasonIn(await watcher.read()), "SHUTTING_DOWN");
  assert.equal(await watcher.closed, 1001);
  await stopped;
  assert.equal(server.process.exitCode, 0);
});

test("a peer that answers no ping is dropped, and one that does is kept", async (server) => {
  const [alive, dead] = [await open(server), await open(server, { autoPong: false })];
  await Promise.all([once(alive.socket, "ping"), dead.closed]);
  assert.ok((await alive.ask({ id: 1, call: "DescribePosition" })).response);
});
