// The terminal client, in a tmux that belongs to one test.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { PATIENCE_MS } from "./person.js";
import { PROGRAM } from "./server.js";

// The client takes no key for what has only just appeared.
const READING_MS = 550;

export class Terminal {
  constructor(server) {
    this.server = server;
  }

  #tmux(...words) {
    const socket = join(this.server.folder, "tmux");
    return execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", socket, ...words]).toString();
  }

  /** In `script`, "$0" is the client. */
  open(script) {
    const { folder, grpcAddress } = this.server;
    const settings = [
      `XDG_STATE_HOME=${folder}`,
      `TICTACTOE_SERVER=${grpcAddress}`,
      "LANG=C.UTF-8",
    ];
    const command = ["sh", "-c", script, join(dirname(PROGRAM), "tictactoe")];
    this.#tmux(
      "new-session",
      "-d",
      "-x80",
      "-y24",
      ...settings.flatMap((each) => ["-e", each]),
      ...command,
    );
  }

  async sees(text) {
    const screen = () => this.#tmux("capture-pane", "-pJ");
    for (const deadline = performance.now() + PATIENCE_MS; !screen().includes(text); ) {
      assert.ok(performance.now() < deadline, `No "${text}" in:\n${screen()}`);
      await pause(20);
    }
  }

  async press(...keys) {
    await pause(READING_MS);
    this.#tmux("send-keys", ...keys);
  }

  close() {
    this.#tmux("kill-server");
  }
}
