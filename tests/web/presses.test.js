// No press acts on what the person cannot yet have seen. The page's clock stands still here, and is
// moved by hand, so that a slow machine cannot stretch a double tap into two taps.

import assert from "node:assert/strict";
import { newTournament } from "./support/club.js";
import { ALLOW_ALL, annAndBob, linkFor, newPlayer } from "./support/games.js";
import { CLASSIC_WIN } from "./support/records.js";
import { scenario, suite } from "./support/scene.js";

const DEVICES = {
  phone: { viewport: { width: 320, height: 568 }, hasTouch: true, isMobile: true },
  desktop: { viewport: { width: 1280, height: 800 } },
};
const CONTROLS = "a, button, input, summary, textarea, [data-control]";
// Each press of these is meant to be one more step.
const STEPS = /^(Previous|Next) move$/;

/** Runs in the page before it does. */
function instrument() {
  let now = 1000;
  performance.now = () => now;
  Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });
  const acts = [];
  const unanswered = new Set();
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (text) {
    const { id, call = "" } = JSON.parse(text);
    if (call && !/^(Get|Watch|Describe|Analyze|Review)/.test(call)) acts.push(call);
    if (call && !/^(Watch|Analyze|Review)/.test(call)) unanswered.add(id);
    if (!call) unanswered.delete(id);
    this.counter ??= ({ data }) => unanswered.delete(JSON.parse(data).id);
    this.addEventListener("message", this.counter);
    send.call(this, text);
  };
  if (navigator.clipboard) navigator.clipboard.writeText = async () => acts.push("copy");
  const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);

  window.pass = (milliseconds) => (now += milliseconds);
  window.settle = async () => {
    // The computer's reply is part of the effect of a move.
    const thinking = () => document.title.startsWith("Computer to move");
    for (let quiet = 0; quiet < 3; quiet = unanswered.size > 0 || thinking() ? 0 : quiet + 1) {
      await new Promise((resolve) => setTimeout(resolve, 4));
    }
    while (document.querySelector(".loading")) await new Promise(requestAnimationFrame);
  };
  // All that a press can change, and nothing that changes by itself.
  window.effects = () => ({
    acts: [...acts],
    visits: history.length,
    dialog: all("dialog h2", (title) => title.textContent),
    stored: Object.keys(localStorage).sort(),
    settings: localStorage["tictactoe/settings:"],
    open: all("details", (details) => details.open),
    inputs: all("input", (input) => `${input.checked} ${input.value}`),
    moves: all(".moves button", (move) => `${move.firstChild.textContent} ${move.ariaCurrent}`),
    marks: all("button.cell:not(.ghost) .mark", (mark) => mark.parentNode.dataset.place),
    typing: document.activeElement.matches("textarea, input:not([type])"),
    buttons: all("main .button", (button) => button.textContent).filter(
      (text) => text !== "Next mistake",
    ),
  });
}

class Table {
  constructor(person, server, device) {
    Object.assign(this, { person, page: person.page, server, device });
  }

  /** Opens a link on a cleared device, and lets the person take a good look. */
  async open(link, seen) {
    await this.page.evaluate(() => localStorage.clear());
    // The same address would be a reload, which keeps the place.
    if (/analysis|player|tournament|room/.test(link)) await this.page.goto("about:blank");
    await this.page.goto(this.server.url + link);
    await this.waitFor(seen);
  }

  async waitFor(text) {
    await this.person.sees(text);
    await this.page.evaluate(() => settle().then(() => pass(1000)));
  }

  async press(label, seen) {
    await this.tap(await this.aimAt(this.page.getByText(label, { exact: true }).first()));
    await this.waitFor(seen);
  }

  aimAt(control) {
    return control.evaluate((element) => {
      element.scrollIntoView({ block: "nearest" });
      const { x, y, width, height } = element.getBoundingClientRect();
      return [x + width / 2, y + height / 2];
    });
  }

  /** Gives the page's state once the tap has had its effect. */
  async tap(point) {
    if (this.device.hasTouch) await this.page.touchscreen.tap(...point);
    else await this.page.mouse.click(...point);
    return this.page.evaluate(() => settle().then(effects));
  }

  /** The index and label of each control. Of cells and moves, there is one of each kind. */
  controls(within = "") {
    return this.page.locator(CONTROLS).evaluateAll((all, area) => {
      const kinds = new Set();
      return all.flatMap((control, index) => {
        const kind = control.matches(".cell, .moves button") ? control.className : index;
        const hidden =
          !control.checkVisibility() ||
          control.closest("[inert], details:not([open]) > div") ||
          (document.querySelector("dialog") && !control.closest("dialog"));
        if (hidden || kinds.has(kind) || (area && !control.closest(area))) return [];
        kinds.add(kind);
        return [
          { index, label: control.ariaLabel ?? (control.closest("label") ?? control).textContent },
        ];
      });
    }, within);
  }

  control({ index }) {
    return this.page.locator(CONTROLS).nth(index);
  }
}

const ULTIMATE = { variant: "VARIANT_ULTIMATE" };

let roomsMade = 0;

/** Each opens a screen, and gives its players if it has any. */
const SCREENS = {
  start: (table) => table.open("", "Nine boards."),
  async options(table) {
    await SCREENS.start(table);
    await table.tap(await table.aimAt(table.page.locator("summary")));
    await table.waitFor("Your side");
  },
  rules: (table) => table.open("?view=rules", "Reading the board"),
  async invite(table) {
    await SCREENS.start(table);
    await table.press("Friend by link", "Your name");
    await table.press("Play", "Invite a friend");
  },
  async join(table) {
    const request = { ...ULTIMATE, x: { open: true }, allow: ALLOW_ALL };
    const { game, xInvitation } = await table.server.call("v1/games", request);
    await table.open(`?game=${game.id}#invitation=${xInvitation}`, "You are invited");
  },
  async opening(table) {
    const players = await annAndBob(table.server, "", ULTIMATE);
    await table.open(players.ann.link, "Abort");
    return players;
  },
  async game(table) {
    const players = await annAndBob(table.server, "55 51", ULTIMATE);
    await table.open(players.ann.link, "Resign");
    return players;
  },
  async resigning(table) {
    const players = await SCREENS.game(table);
    await table.press("Resign", "Resign this game?");
    return players;
  },
  async seatLink(table) {
    await SCREENS.game(table);
    await table.press("Seat link", "on another device");
  },
  async offer(table) {
    const players = await annAndBob(table.server, "55 51 15", ULTIMATE);
    await players.bob.offer("TAKEBACK");
    await table.open(players.ann.link, "Accept");
    return players;
  },
  async finished(table) {
    const players = await annAndBob(table.server, CLASSIC_WIN);
    await table.open(players.ann.link, "Rematch");
    return players;
  },
  async againstTheComputer(table) {
    const { ann } = await annAndBob(table.server, "", { o: { botLevel: 1 } });
    await ann.call("moves", { move: { cell: 5 }, waitForBot: true });
    await table.open(ann.link, "Take back");
  },
  async asked(table) {
    const players = await SCREENS.finished(table);
    await players.bob.call("rematch");
    await table.waitFor("wants a rematch");
    return players;
  },
  async asking(table) {
    const players = await SCREENS.finished(table);
    await table.press("Rematch", "Withdraw");
    return players;
  },
  async review(table) {
    await SCREENS.finished(table);
    await table.press("Review", "Reviewed 5 of 5");
  },
  async games(table) {
    await SCREENS.finished(table);
    for (const record of [CLASSIC_WIN, "5"]) {
      await table.page.goto(table.server.url + (await annAndBob(table.server, record)).ann.link);
      await table.waitFor("You");
    }
    await table.press("My games", "Finished");
  },
  async linking(table) {
    await table.open(
      await linkFor(table.server, await newPlayer(table.server, "Ann")),
      "Link this browser?",
    );
  },
  async you(table) {
    await SCREENS.linking(table);
    await table.press("Yes, link it", "No games yet");
    await table.press("You", "Devices");
  },
  async seeking(table) {
    await table.open(`#room=${++roomsMade}`, "Nobody else is waiting");
    await table.press("Find an opponent", "Looking for an opponent…");
  },
  organise: (table) => table.open("?view=organise", "New tournament"),
  async tournament(table) {
    const { organisersLink } = await newTournament(table.server, ["Ann", "Bob"], { room: "apart" });
    await table.open(organisersLink, "You are the organiser");
  },
  async analysis(table) {
    await table.open("?view=analysis&variant=VARIANT_CLASSIC&record=5+1&ply=1", "Best is");
  },
  async setup(table) {
    await SCREENS.analysis(table);
    await table.press("Set up", "Set up a position");
  },
};

/** What the opponent does, by the screen on which the person is about to press something. */
const CHANGES = [
  [
    "offer",
    "Bob offers a draw.",
    async ({ bob }) => {
      await bob.play("59");
      await bob.offer("DRAW");
    },
  ],
  ["offer", "has lapsed", ({ bob }) => bob.play("59")],
  ["game", "Bob offers a draw.", ({ bob }) => bob.offer("DRAW")],
  ["game", "Bob resigned.", ({ bob }) => bob.call("resign")],
  ["opening", "called it off", ({ bob }) => bob.call("abort")],
  ["resigning", "Bob resigned.", ({ bob }) => bob.call("resign")],
  ["finished", "wants a rematch", ({ bob }) => bob.call("rematch")],
  ["asked", "withdrew", ({ bob, game }) => bob.call("abort", {}, game.rematchId)],
  ["asking", "Bob to move", ({ bob }) => bob.call("rematch")],
];

/** What a control at that point would mean, or null if there is none. */
function meaningAt([x, y]) {
  const control = document.elementFromPoint(x, y)?.closest("a, button, input");
  const question = control?.closest(".question, dialog")?.textContent ?? "";
  return control ? `${question} ${control.ariaLabel ?? control.textContent}` : null;
}

suite("presses", () => {
  for (const [name, device] of Object.entries(DEVICES)) {
    const sit = async (scene, server) =>
      new Table(await scene.open("", { ...device, prepare: instrument }), server, device);

    scenario(
      `on a ${name}, a double tap does no more than one tap`,
      async (scene, server, test) => {
        const table = await sit(scene, server);
        let count = 0;
        for (const [screen, open] of Object.entries(SCREENS)) {
          await open(table);
          for (const control of await table.controls()) {
            if (STEPS.test(control.label)) continue;
            await open(table);
            const point = await table.aimAt(table.control(control));
            const afterOne = await table.tap(point);
            for (const gap of [100, 150, 150]) {
              await table.page.evaluate((milliseconds) => pass(milliseconds), gap);
              assert.deepEqual(await table.tap(point), afterOne, `${screen}: ${control.label}`);
            }
            count++;
          }
        }
        test.diagnostic(`${count} controls`);
      },
    );

    scenario(
      `on a ${name}, a press does not land on what has just appeared`,
      async (scene, server) => {
        const table = await sit(scene, server);
        const near = ".controls, dialog, nav";
        let nearMisses = 0;
        for (const [screen, seen, change] of CHANGES) {
          await SCREENS[screen](table);
          for (const control of await table.controls(near)) {
            const players = await SCREENS[screen](table);
            const point = await table.aimAt(table.control(control));
            const meant = await table.page.evaluate(meaningAt, point);
            await change(players);
            await table.person.sees(seen);
            const before = await table.page.evaluate(() => settle().then(effects));
            const found = await table.page.evaluate(meaningAt, point);
            if (!found || found === meant) continue;
            nearMisses++;
            await table.page.evaluate(() => pass(100));
            assert.deepEqual(await table.tap(point), before, `${screen}: ${meant} became ${found}`);
          }
        }
        assert.ok(nearMisses >= 10, `Only ${nearMisses} presses met another control.`);
      },
    );

    scenario(`on a ${name}, quick play stays quick`, async (scene, server) => {
      const table = await sit(scene, server);
      const { game, bob } = await SCREENS.opening(table);
      for (const [mine, reply] of [
        ["55", "51"],
        ["15", "52"],
        ["25", "53"],
      ]) {
        await table.tap(await table.aimAt(table.person.cell(mine)));
        await bob.play(reply);
        await table.person.seesCell(reply, "O");
        await table.page.evaluate(() => pass(200));
      }
      assert.equal((await server.game(game.id)).record, "55 51 15 52 25 53");
    });
  }
});
