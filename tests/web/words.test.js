// What the page says when something does not happen, or happens out of sight.

import assert from "node:assert/strict";
import { ALLOW_ALL, annAndBob } from "./support/games.js";
import { CLASSIC_WIN } from "./support/records.js";
import { NETWORK_ERROR, scenario, suite } from "./support/scene.js";
import { statusOf } from "./support/wire.js";

const ULTIMATE = { variant: "VARIANT_ULTIMATE" };

/** Whether all of an element is in the window, with nothing over its middle. */
function isInView(element) {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const inside = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
  return (
    inside && element.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2))
  );
}

suite("words", () => {
  scenario("an offer that lapses or runs out, and a takeback of two", async (scene, server) => {
    const { ann, bob } = await annAndBob(server, "55 51", ULTIMATE);
    const tab = await scene.open(ann.link);
    await bob.offer("DRAW");
    await tab.sees("Bob offers a draw.");
    await tab.play("15");
    await tab.sees("You moved, so the draw offer has lapsed.");
    await bob.offer("TAKEBACK");
    await tab.sees("Bob asks to take back a move, and your reply.");
    await tab.page.waitForTimeout(550);
    await tab.page.keyboard.press("Escape");
    await tab.sees("You declined the takeback.");
    const beDeclined = async (kind) => {
      const { game } = await ann.offer(kind);
      await bob.call("answer", { offerVersion: game.offer.version });
      await tab.sees(`Bob declined the ${kind.toLowerCase()}.`);
    };
    await beDeclined("DRAW");
    await beDeclined("TAKEBACK");
    await tab.press("Offer draw");
    await tab.sees("You can ask again after the next move.");
    await bob.play("59");
    await beDeclined("DRAW");
    await tab.press("Take back");
    await tab.sees("Three of your offers came to nothing");
  });

  scenario("who called a game off or did not come, and who a bot is", async (scene, server) => {
    const { ann, bob } = await annAndBob(server);
    const tab = await scene.open(ann.link);
    await bob.call("abort");
    await tab.sees("Bob called it off.");
    const late = await annAndBob(server, "", { timeControl: { firstMove: "0.1s" } });
    await tab.page.goto(server.url + late.bob.link);
    await tab.sees("Ann made no first move in time.");
    const { game } = await server.call("v1/games", { o: { botLevel: 1 } });
    await tab.page.goto(`${server.url}?game=${game.id}`);
    await tab.page.locator(".far", { hasText: "Computer" }).waitFor();
  });

  scenario(
    "a link with no invitation, a tap in the wrong place, and Rules",
    async (scene, server) => {
      const { game } = await server.call("v1/games", { o: { open: true } });
      const tab = await scene.open(`?game=${game.id}`);
      await tab.sees("This link is only for watching.");
      await tab.page.goto(server.url + (await annAndBob(server, "55 51", ULTIMATE)).ann.link);
      await tab.seesHeading("Your turn");
      await tab.click(tab.cell("99"));
      await tab.sees("The last move sent you to the top left board.");
      await tab.play("15");
      await tab.click(tab.cell("59"));
      await tab.sees("It is Bob's turn.");
      await tab.follow("Rules");
      await tab.follow("Back to your game");
      await tab.seesCell("15", "X, last move");
    },
  );

  scenario("a refusal is in a player's words, and a refused mark goes", async (scene, server) => {
    const ann = await scene.open("", { wired: true });
    await ann.choose("Friend by link");
    await ann.type("Your name", "A\tnn");
    await ann.press("Play");
    await ann.sees("A name has up to 64 characters, with no tabs");

    await ann.page.goto(server.url + (await annAndBob(server)).ann.link);
    await ann.seesHeading("Your turn");
    const held = ann.wire.hold("MakeMove");
    await ann.click(ann.cell("5"));
    await ann.seesCell("5", "X, being sent");
    (await held).refuse(statusOf(8, "LIMIT_REACHED"));
    await ann.seesCell("5", "empty");
    await ann.sees("The server is full just now.");
    await ann.press("Try again");
    await ann.seesCell("5", "X, last move");
    await ann.seesNo("The server is full just now.");
  });

  scenario(
    "the game says which clock runs, and its labels are only text",
    async (scene, server) => {
      const { ann, bob } = await annAndBob(server, "", {
        ...ULTIMATE,
        opening: "55 53",
        timeControl: { initial: "600s", firstMove: "300s" },
        labels: { note: "\u2028event: end" },
      });
      const tab = await scene.open(ann.link, { prepare: () => delete window.WebSocket });
      await tab.sees(/First move within [45]:/);
      assert.equal(await tab.clockSeconds("X"), 600);
      await tab.play("35");
      await bob.play("51");
      await tab.seesCell("15", "sends to");
    },
  );

  scenario(
    "my games stays current, and a rematch can be asked for again",
    async (scene, server) => {
      const { game, ann, bob } = await annAndBob(server, CLASSIC_WIN.slice(0, 5));
      const tab = await scene.open(ann.link);
      await tab.seesHeading("Bob to move");
      await tab.follow("My games");
      await bob.play("5");
      await tab.sees("Your turn");
      await ann.play("3");
      await bob.call("rematch");
      await tab.follow(/Bob wants a rematch/);
      await tab.press("Decline");
      await tab.sees("You called it off.");
      await tab.press("Rematch");
      await tab.sees("You asked for a rematch.");
      await tab.follow("My games");
      await tab.sees("You asked for a rematch");
      await bob.call("rematch", {}, game.rematchId);
      await tab.follow(/Bob to move/);
      await tab.page.locator(".near.O", { hasText: "You" }).waitFor();
    },
  );

  scenario("the start screen sees the server return", async (scene, server) => {
    scene.expectFailedRequests(NETWORK_ERROR);
    const tab = await scene.open((await annAndBob(server)).ann.link);
    await tab.seesHeading("Your turn");
    await server.kill();
    await tab.sees("Offline");
    await tab.follow(/new game/);
    await server.start();
    await tab.seesNo("Offline");
  });

  scenario("what needs an answer is in view on any screen", async (scene, server) => {
    const name = "Wolfeschlegelsteinhausenbergerdorff the Elder";
    const { ann, bob } = await annAndBob(server, "55 51 15", {
      ...ULTIMATE,
      o: { name },
      allow: ALLOW_ALL,
    });
    const tab = await scene.open(`?game=${(await bob.offer("TAKEBACK")).game.id}#seat=wrong`);
    await tab.sees("This link's seat is not in this game.");
    await tab.page.goto(server.url + ann.link);
    const expectInView = async (...locators) => {
      for (const [width, height, text] of [
        [320, 568, 100],
        [320, 568, 150],
        [375, 553, 100],
        [568, 320, 100],
        [568, 320, 150],
        [1280, 600, 150],
      ]) {
        await tab.page.setViewportSize({ width, height });
        await tab.page.evaluate(
          (size) => (document.documentElement.style.fontSize = `${size}%`),
          text,
        );
        for (const locator of locators) {
          assert.ok(await locator.evaluate(isInView), `${locator} at ${width}x${height}, ${text}%`);
        }
      }
    };
    await expectInView(tab.button("Accept"), tab.button("Decline"));
    await tab.press("Resign");
    await expectInView(tab.button("Yes, resign"), tab.button("Keep playing"));
    await tab.press("Yes, resign");
    await tab.sees("You resigned.");
    await tab.page.evaluate(() => scrollTo(0, 0));
    await expectInView(tab.page.getByText("wins", { exact: true }));
    await tab.follow("Review");
    await tab.sees("Reviewed 3 of 3");
    await expectInView(tab.button("Previous move"));
  });
});
