import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { createConfig, lintFromString } from "@redocly/openapi-core";
import { withServer } from "./support/server.js";

const run = promisify(execFile);
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Generates a client with oazapfts, compiles it under --strict, and loads it. */
async function generateClient(document) {
  // Only under node_modules does the generated code find its runtime.
  const folder = mkdtempSync(here("node_modules/.client-"));
  const options = { cwd: folder };
  try {
    writeFileSync(join(folder, "openapi.json"), JSON.stringify(document));
    await run(
      here("node_modules/.bin/oazapfts"),
      ["--optimistic", "openapi.json", "api.mts"],
      options,
    );
    const flags = ["--strict", "--skipLibCheck", "--module", "preserve", "--target", "es2022"];
    await run(here("node_modules/.bin/tsc"), [...flags, "api.mts"], options);
    return await import(pathToFileURL(join(folder, "api.mjs")));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

// Redocly's library has the rules of its command line, without the telemetry and the update check.
it("Redocly's recommended rules find nothing in /openapi.json", () =>
  withServer(async (server) => {
    const source = JSON.stringify(await server.call("openapi.json"));
    const config = await createConfig({ extends: ["recommended"] });
    const problems = await lintFromString({ source, config });
    assert.deepEqual(
      problems.map(
        ({ ruleId, message, location }) => `${ruleId}: ${message} ${location[0].pointer}`,
      ),
      [],
    );
  }));

it("a client generated from /openapi.json plays a game", () =>
  withServer(async (server) => {
    const api = await generateClient(await server.call("openapi.json"));
    api.defaults.baseUrl = server.url;
    const created = await api.createGame({ variant: "VARIANT_CLASSIC", o: { open: true } });
    const { id } = created.game;
    let { game, seatToken } = await api.joinGame(id, { invitation: created.oInvitation });
    const tokens = { MARK_X: created.xToken, MARK_O: seatToken };
    while (game.state === "GAME_STATE_IN_PROGRESS") {
      const move = { move: game.legalMoves[0], moveNumber: game.nextMoveNumber };
      ({ game } = await api.makeMove(id, { seatToken: tokens[game.turn], ...move }));
    }
    assert.deepEqual([game.record, game.result], ["1 2 3 4 5 6 7", "GAME_RESULT_X_WINS"]);
    assert.equal((await api.getGame(id, { includeEvents: true })).events.length, game.version);
    await assert.rejects(
      api.resignGame(id, { seatToken }),
      (error) => error.data.details[0].reason === "GAME_OVER",
    );
  }));

it("check-replies passes real replies, and names each line that is wrong", () =>
  withServer(async (server) => {
    const file = join(server.folder, "replies.jsonl");
    const check = (...lines) => {
      writeFileSync(file, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
      return run(here("check-replies"), [file]);
    };
    const body = await server.call("v1/games", {});
    const refused = await fetch(`${server.url}v1/games/wrong`);
    const { game } = body;
    const good = [
      { rpc: "CreateGame", status: 200, body },
      { rpc: "WatchGame", status: 200, body: { game } },
      { rpc: "GetGame", status: refused.status, body: await refused.json() },
    ];
    const bad = [
      { rpc: "CreateGame", status: 200, body: { ...body, surplus: 1 } },
      { rpc: "WatchGame", status: 200, body: { game: { ...game, turn: "MARK_Z" } } },
      { rpc: "GetGame", status: 404, body: { game } },
      { rpc: "Teleport", status: 200, body },
    ];
    assert.match((await check(...good)).stdout, /^3 replies match/);
    await assert.rejects(check(...good, ...bad), {
      stderr: /:4: .*surplus.*\n.*:5: .*turn.*\n.*:6: .*code.*\n.*:7: .*Teleport.*\n4 of 7/,
    });
    await assert.rejects(check(), { stderr: /holds no replies/ });
  }));
