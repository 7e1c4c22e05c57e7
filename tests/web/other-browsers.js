// The main jobs in Firefox and WebKit, through WebDriver. `.ci/run other_browsers` runs it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { it } from "node:test";
import { setTimeout } from "node:timers/promises";
import { annAndBob } from "./support/games.js";
import { PATIENCE_MS } from "./support/person.js";
import { ULTIMATE_WIN } from "./support/records.js";
import { freePort, withServer } from "./support/server.js";

const BROWSERS = {
  Firefox: {
    driver: (port) => ["geckodriver", `--port=${port}`, "--log=error"],
    capabilities: { "moz:firefoxOptions": { binary: "/usr/bin/firefox-esr", args: ["-headless"] } },
  },
  WebKit: { driver: (port) => ["WebKitWebDriver", `--port=${port}`], capabilities: {} },
};
const [LEFT, RIGHT] = ["\uE012", "\uE014"];

async function eventually(attempt) {
  for (const deadline = performance.now() + PATIENCE_MS; ; await setTimeout(50)) {
    try {
      return await attempt();
    } catch (error) {
      if (performance.now() > deadline) throw error;
    }
  }
}

class Session {
  constructor(port) {
    this.base = `http://127.0.0.1:${port}/session`;
  }

  async command(path, body, method = "POST") {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(this.base + path, { method, headers, body: JSON.stringify(body) });
    const { value } = await response.json();
    assert.ok(response.ok, `${path}: ${value?.message}`);
    return value;
  }

  run(script) {
    return this.command("/execute/sync", { script, args: [] });
  }

  async open(url) {
    await this.command("/url", { url });
    await this.run(`
      window.faults = [];
      addEventListener("error", (event) => faults.push(event.message));
      addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));`);
  }

  find(xpath) {
    return eventually(() => this.command("/element", { using: "xpath", value: xpath }));
  }

  sees(text) {
    return this.find(`//*[@id="app"][contains(., "${text}")]`);
  }

  /** A person looks before pressing, and the page takes no press sooner. */
  async click(xpath) {
    await this.find(xpath);
    await setTimeout(600);
    await this.command(`/element/${Object.values(await this.find(xpath))[0]}/click`, {});
  }

  press(label) {
    return this.click(`//*[self::a or self::button][normalize-space() = "${label}"]`);
  }

  play(name) {
    return this.click(`//button[starts-with(@aria-label, "${name}") and @aria-disabled = "false"]`);
  }

  act(type, actions) {
    return this.command("/actions", { actions: [{ type, id: type, actions }] });
  }
}

async function doMainJobs(browser, server) {
  await browser.open(server.url);
  await browser.press("Play");
  await browser.play("Centre board, centre cell");
  await browser.sees("2. 5");
  await browser.press("Resign");
  await browser.press("Yes, resign");
  await browser.press("Review");
  await browser.sees("Reviewed 2 of 2");
  await browser.press("My games");
  await browser.sees("Computer wins");

  const request = { x: { name: "Ann" }, o: { open: true }, allow: { draw: true, rematch: true } };
  const { game, xToken, oInvitation } = await server.call("v1/games", request);
  const asAnn = (route, fields) =>
    server.call(`v1/games/${game.id}/${route}`, { seatToken: xToken, ...fields });
  await browser.open(`${server.url}?game=${game.id}#invitation=${oInvitation}`);
  await browser.press("Join the game");
  await browser.sees("Ann to move");
  await server.kill();
  await browser.sees("Offline");
  await server.start();
  await asAnn("moves", { move: { cell: 5 } });
  await browser.play("Top left cell");
  await browser.sees("Ann to move");
  await asAnn("offers", { kind: "OFFER_KIND_DRAW" });
  await browser.press("Accept");
  await browser.press("Rematch");
  await asAnn("rematch");
  await browser.sees("Your turn");

  await browser.open(server.url + (await annAndBob(server, "5")).bob.link);
  await browser.press("Seat link");
  await browser.find('//*[@aria-label = "QR code of the link"]');

  await browser.open(`${server.url}?view=analysis&record=${encodeURIComponent(ULTIMATE_WIN)}`);
  await browser.sees("X wins");
  const keys = Array.from({ length: 121 }, (_, index) => (index % 2 === 0 ? LEFT : RIGHT));
  await browser.act(
    "key",
    keys.flatMap((value) => ["keyDown", "keyUp"].map((type) => ({ type, value }))),
  );
  await browser.sees("Best is");
  await eventually(async () => assert.match(await browser.run("return location.search"), /ply=44/));
  const origin = await browser.find('//div[contains(@class, "board")]');
  await browser.act("pointer", [
    { type: "pointerMove", origin, x: -150, y: -150 },
    { type: "pointerDown", button: 0 },
    { type: "pointerMove", origin, x: 150, y: 150, duration: 200 },
    { type: "pointerUp", button: 0 },
  ]);
  assert.equal(await browser.run("return String(getSelection())"), "");
  assert.deepEqual(await browser.run("return faults"), []);
}

for (const [name, { driver, capabilities }] of Object.entries(BROWSERS)) {
  it(`the main jobs work in ${name}`, () =>
    withServer(async (server) => {
      const port = await freePort();
      const [program, ...flags] = driver(port);
      const process = spawn(program, flags, { stdio: "ignore" });
      await once(process, "spawn");
      const browser = new Session(port);
      try {
        const request = { capabilities: { alwaysMatch: capabilities } };
        browser.base += `/${(await eventually(() => browser.command("", request))).sessionId}`;
        await browser.command("/window/rect", { width: 1280, height: 900 });
        await doMainJobs(browser, server);
      } finally {
        await browser.command("", undefined, "DELETE").catch(() => {});
        process.kill();
      }
    }));
}
