// The recipes of clients/js/README.md, as they are written there, on the package that `npm pack` makes.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { it } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Person } from "./support/person.js";
import { scenario, suite } from "./support/scene.js";
import { freePort, withServer } from "./support/server.js";

const run = promisify(execFile);
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Installs the package in `folder`, and compiles the recipe whose first line names `file`. */
async function build(folder, file) {
  const manual = readFileSync(here("../../clients/js/README.md"), "utf8");
  const recipe = manual
    .split("```")
    .find((part) => part.startsWith(`ts\n// ${file}`))
    .slice(3);
  assert.ok(recipe.split("\n").length < 40);
  writeFileSync(join(folder, file), recipe);
  const options = { cwd: folder };
  const { stdout } = await run("npm", ["pack", "--silent", here("../../clients/js")], options);
  await run("npm", ["install", "--offline", "--prefix", ".", stdout.trim()], options);
  const types = ["--typeRoots", here("node_modules/@types"), "--types", "node"];
  const flags = ["--strict", "--module", "nodenext", "--target", "es2022", ...types];
  await run(here("node_modules/.bin/tsc"), [...flags, file], options).catch((error) =>
    assert.fail(error.stdout),
  );
  return join(folder, file.replace(".mts", ".mjs"));
}

function start(...words) {
  const program = spawn(process.execPath, words, { stdio: ["ignore", "pipe", "inherit"] });
  const lines = createInterface(program.stdout)[Symbol.asyncIterator]();
  return { program, lines, exited: once(program, "close") };
}

it("a strict TypeScript program plays through a SIGKILL of the server", () =>
  withServer(async (server) => {
    const file = await build(server.folder, "play.mts");
    // The flag gives Node 20 the WebSocket that later versions have.
    for (const flags of [[], ["--experimental-websocket"]]) {
      const { program, lines, exited } = start(...flags, file, server.url);
      let last = (await lines.next()).value;
      program.kill("SIGSTOP");
      await server.kill();
      program.kill("SIGCONT");
      await server.start();
      for await (last of lines);
      assert.deepEqual(await exited, [0, null]);
      assert.match(last, /^GAME_RESULT_(X_WINS|O_WINS|DRAW)$/);
    }
  }));

suite("recipes", () => {
  scenario("a page on another origin frames the board for its user", async (scene, server) => {
    const port = await freePort();
    await scene.restartServer(() => server.flags.push(`--http_origins=http://127.0.0.1:${port}`));
    const site = start(await build(server.folder, "site.mts"), server.url, String(port));
    try {
      await site.lines.next();
      const ann = await scene.open();
      await ann.press("Sound");
      const stored = () => ann.page.context().storageState();
      const before = await stored();
      const frameOfSite = async () => {
        await ann.page.goto(`http://127.0.0.1:${port}/`);
        return new Person(ann.page.frames()[1]);
      };
      const board = await frameOfSite();
      await board.play("55");
      await board.sees("2. 5");
      assert.equal(await board.page.getByRole("link").count(), 0);
      await (await frameOfSite()).seesCell("55", "X");
      assert.deepEqual(await stored(), before);
    } finally {
      site.program.kill();
    }
  });
});
