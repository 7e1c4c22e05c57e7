// What the last release left in a browser, against this build.

import assert from "node:assert/strict";
import { copyFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { alternate } from "./support/person.js";
import { scenario, suite } from "./support/scene.js";

const GAME = "c4174429-d239-4b6d-bc88-04861c1a4a35";

function fixture(name) {
  return new URL(`../fixtures/${name}`, import.meta.url);
}

suite("released", () => {
  scenario("seats that the last release saved still play", async (scene, server) => {
    await scene.restartServer(() => {
      for (const suffix of ["-wal", "-shm"]) rmSync(join(server.folder, `games.db${suffix}`));
      copyFileSync(fixture("format-2-more.db"), join(server.folder, "games.db"));
    });
    const saved = JSON.parse(readFileSync(fixture("format-2-browser.json"), "utf8"));
    const open = (entries) => {
      const localStorage = Object.entries(entries).map(([name, value]) => ({ name, value }));
      const origins = [{ origin: new URL(server.url).origin, localStorage }];
      return scene.open(`?game=${GAME}`, { storageState: { cookies: [], origins } });
    };
    await alternate(await open(saved.host), await open(saved.guest), "31 19");
    assert.equal((await server.game(GAME)).record, "55 53 31 19");
  });
});
