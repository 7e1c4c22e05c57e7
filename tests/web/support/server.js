// A real server on loopback, with a store of its own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const PROGRAM =
  process.env.TICTACTOE_SERVER_PROGRAM ||
  fileURLToPath(new URL("../../../build/bin/tictactoe-server", import.meta.url));

export async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

export class Server {
  folder = mkdtempSync(join(tmpdir(), "tictactoe-web-"));
  port = 0;
  flags = [];

  /** Adds a flag that names a file with this text, for the next start. */
  addFileFlag(flag, text) {
    const file = join(this.folder, flag);
    writeFileSync(file, text);
    this.flags.push(`--${flag}=${file}`);
  }

  /** Starts the server. A second start has the first one's port and store. */
  async start() {
    const flags = [
      "--listen=127.0.0.1:0",
      `--http_listen=127.0.0.1:${this.port}`,
      `--store=sqlite:${join(this.folder, "games.db")}`,
      ...this.flags,
    ];
    this.process = spawn(PROGRAM, flags, { stdio: ["ignore", "ignore", "pipe"] });
    this.port = await new Promise((resolve, reject) => {
      let log = "";
      this.process.on("error", (error) => reject(new Error(`Build the server first: ${error}`)));
      this.process.on("close", () => reject(new Error(`The server stopped:\n${log}`)));
      this.process.stderr.on("data", (chunk) => {
        log += chunk;
        const port = /http on 127\.0\.0\.1:(\d+)\D/.exec(log)?.[1];
        this.grpcAddress = /listening on (\S+)\n/.exec(log)?.[1];
        this.log = log;
        if (port && this.grpcAddress) resolve(Number(port));
      });
    });
    this.url = `http://127.0.0.1:${this.port}/`;
  }

  /** Kills the server, by default with no warning, as a crash would. */
  async kill(signal = "SIGKILL") {
    if (this.process?.pid && this.process.kill(signal)) await once(this.process, "close");
  }

  async remove() {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }

  /** Calls the API, and requires success. A body makes it a POST. */
  async call(path, body) {
    const response = await fetch(this.url + path, {
      method: body ? "POST" : "GET",
      // A kept connection would be dead after a restart.
      headers: { "Content-Type": "application/json", Connection: "close" },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    assert.equal(response.status, 200, text);
    return JSON.parse(text);
  }

  async game(id) {
    return (await this.call(`v1/games/${id}`)).game;
  }

  /** Plays moves such as "53", with each of two seat tokens in turn. */
  async play(id, tokens, moves) {
    for (const [index, text] of moves.entries()) {
      await this.call(`v1/games/${id}/moves`, {
        seatToken: tokens[index % 2],
        move: { board: Math.floor(text / 10), cell: text % 10 },
      });
    }
  }

  /** Creates a game and plays a record in it. */
  async playedGame(request, record) {
    const created = await this.call("v1/games", request);
    await this.play(created.game.id, [created.xToken, created.oToken], record.split(" "));
    return created;
  }
}

/** Runs `use` with a started server, and then removes it. */
export async function withServer(use) {
  const server = new Server();
  try {
    await server.start();
    return await use(server);
  } finally {
    await server.remove();
  }
}
