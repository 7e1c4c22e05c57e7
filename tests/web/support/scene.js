// Browser tests: one Chromium for a suite, a server for each test, and a context for each person.
// Every test fails on a console error that it did not expect, such as a breach of the page's policy.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { after, before, describe, it } from "node:test";
import { chromium } from "playwright-core";
import { linkFor } from "./games.js";
import { countClicks, PATIENCE_MS, Person } from "./person.js";
import { withServer } from "./server.js";
import { Wire } from "./wire.js";

/** A name for loopback that the browser does not trust as it does 127.0.0.1. */
export const PLAIN_HOST = "board.test";
/** What Chromium logs when a request gets no answer. */
export const NETWORK_ERROR = /net::ERR_|^WebSocket connection/;
export const PHONE = { viewport: { width: 390, height: 750 }, hasTouch: true, isMobile: true };

// The shell is the same engine without a window's toolbars, which cost more than the page does.
const CHROMIUMS = ["/usr/bin/chromium-headless-shell", "/usr/bin/chromium"];
let browser;

function findChromium(programs) {
  const program = process.env.TICTACTOE_CHROMIUM || programs.find(existsSync);
  assert.ok(program, "Run deploy/install-packages browser, or set TICTACTOE_CHROMIUM.");
  return program;
}

class Scene {
  contexts = [];
  errors = [];
  expected = [];

  constructor(server) {
    this.server = server;
  }

  /** Chromium itself logs each request that is refused or fails. This allows those that match. */
  expectFailedRequests(pattern) {
    this.expected.push(pattern);
  }

  /**
   * Opens a link on a new device. `prepare` runs in each of its tabs before the page does. With
   * `wired`, its calls pass through the person's `wire`.
   */
  async open(link = "", { prepare, wired, ...options } = {}) {
    const url = new URL(link, this.server.url);
    const context = await browser.newContext({
      reducedMotion: "reduce",
      permissions: ["clipboard-read", "clipboard-write"],
      ...options,
    });
    this.contexts.push(context);
    context.setDefaultTimeout(PATIENCE_MS);
    context.on("weberror", (error) => this.errors.push(error.error().stack));
    context.on("console", (message) => {
      const text = message.text();
      const expected =
        /^(Failed to load resource|WebSocket connection)/.test(text) &&
        this.expected.some((each) => each.test(text));
      if (message.type() === "error" && !expected) {
        this.errors.push(`${text} at ${message.location().url}`);
      }
    });
    await context.addInitScript(countClicks);
    if (prepare) await context.addInitScript(prepare);
    const wire = wired && (await Wire.tap(context));
    const person = Object.assign(new Person(await context.newPage()), { wire });
    await person.page.goto(url.href);
    return person;
  }

  /** Opens My games on a new device of a player's. */
  async openAs(player, options) {
    const person = await this.open(await linkFor(this.server, player), options);
    await person.press("Yes, link it");
    await person.link("You").waitFor();
    return person;
  }

  /** Ann invites Bob from the start screen, and he joins from his own device. */
  async friends(choices = [], bobsDevice = {}) {
    const ann = await this.open();
    await ann.choose("Friend by link");
    await ann.type("Your name", "Ann");
    await ann.start(...choices);
    const bob = await this.open(await ann.invitationLink(), bobsDevice);
    await bob.join("Bob");
    await ann.sees("Bob");
    return [ann, bob];
  }

  /** Stops the server, lets `change` set its flags, and starts it again. */
  async restartServer(change) {
    await this.server.kill();
    change(this.server);
    await this.server.start();
  }
}

export const launchChromium = ({ whole = false } = {}) =>
  chromium.launch({
    executablePath: findChromium(whole ? CHROMIUMS.slice(1) : CHROMIUMS),
    chromiumSandbox: process.getuid() !== 0,
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-gpu",
      "--no-proxy-server",
      `--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
    ],
  });

/** Only the `whole` browser, and not its shell, shows notifications. */
export function suite(name, define, options) {
  describe(name, () => {
    before(async () => {
      browser = await launchChromium(options);
    });
    after(() => browser?.close());
    define();
  });
}

export function scenario(name, run) {
  it(name, (test) =>
    withServer(async (server) => {
      const scene = new Scene(server);
      try {
        await run(scene, server, test);
        assert.deepEqual(scene.errors, []);
      } catch (error) {
        const pages = scene.contexts.flatMap((context) => context.pages());
        for (const page of pages) console.log(page.url(), await page.innerText("body"));
        console.log("Console errors:", scene.errors);
        throw error;
      } finally {
        await Promise.all(scene.contexts.map((context) => context.close()));
      }
    }),
  );
}
