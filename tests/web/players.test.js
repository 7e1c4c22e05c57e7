// One person on several devices, what they are told, and what they can do about themselves.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { annAndBob, gameBetween, linkFor, newPlayer } from "./support/games.js";
import { withProxy } from "./support/proxy.js";
import { NETWORK_ERROR, PHONE, scenario, suite } from "./support/scene.js";
import { PROGRAM } from "./support/server.js";
import { Terminal } from "./support/terminal.js";

async function openOwnPage(person) {
  await person.follow("My games");
  await person.follow("You");
  await person.seesHeading("Devices");
}

async function takeCode(person) {
  await person.press("Link another device");
  await person.page.getByRole("img", { name: "QR code" }).waitFor();
  const code = await person.page.locator(".typed").textContent();
  await person.press("Close");
  return code;
}

const openFirstGame = (person) => person.click(person.page.locator(".games a").first());
const sections = (person) => person.page.locator("main h2").allTextContents();

suite("players", () => {
  scenario(
    "one game is played from two browsers and a terminal, as one person",
    async (scene, server) => {
      const [laptop, bob] = await scene.friends(["Classic", "Daily", "3 days"]);
      const id = laptop.gameId;
      await laptop.sees("3 days a move");
      await laptop.play("1");
      await openOwnPage(laptop);

      const phone = await scene.open("?view=games", PHONE);
      await phone.follow("I play on another device");
      await phone.type("Code", "0000-0000-0000");
      await phone.press("Link");
      await phone.sees("That code is wrong");
      await phone.type("Code", (await takeCode(laptop)).toLowerCase());
      await phone.press("Link");
      await phone.sees("Bob to move");
      await bob.play("4");
      await laptop.seesTitle("(1) You");
      await phone.seesHeading("Your turn");
      await openFirstGame(phone);
      await phone.play("2");
      await bob.play("5");

      const terminal = new Terminal(server);
      terminal.open(`"$0" player login ${await takeCode(laptop)} && "$0"`);
      try {
        await terminal.sees("My games (1)");
        await terminal.press("m");
        await terminal.sees("YOUR TURN  Ann vs Bob");
        await terminal.press("Enter");
        await terminal.sees("Bob (here)");
        await terminal.press("3", "Enter");
        await terminal.sees("Ann wins");
      } finally {
        terminal.close();
      }
      await phone.seesHeading("You win");
      await laptop.seesTitle("You");
      const game = await server.game(id);
      assert.equal(game.record, "1 4 2 5 3");
      assert.equal(game.timeControl.perMove, "259200s");
      assert.equal(game.x.playerId, (await phone.player()).id);

      await bob.press("Rematch");
      await laptop.follow("My games");
      await laptop.sees("wants a rematch");
      await openFirstGame(laptop);
      await laptop.press("Accept");
      await bob.seesHeading("Your turn");
    },
  );

  scenario("every screen counts your turns, and the list has them first", async (scene, server) => {
    const [ann, bob] = [await newPlayer(server, "Ann"), await newPlayer(server, "Bob")];
    const first = await gameBetween(server, bob, ann);
    await gameBetween(server, bob, ann);
    for (let count = 0; count < 25; count++) {
      const id = await gameBetween(server, ann, bob);
      await server.call(`v1/games/${id}/resign`, { seatToken: bob.playerToken });
    }
    const person = await scene.openAs(ann);
    await person.press("Show more");
    await person.page.locator(".games li").nth(26).waitFor();
    assert.deepEqual(await sections(person), ["Waiting", "Finished"]);

    await server.play(first, [bob.playerToken], ["5"]);
    await person.seesTitle("(1) My games");
    assert.deepEqual(await sections(person), ["Your turn", "Waiting", "Finished"]);
    await gameBetween(server, ann, bob);
    for (const screen of ["Rules", "Analysis"]) {
      await person.follow(screen);
      await person.seesTitle(`(2) ${screen}`);
      await person.page.getByRole("img", { name: "Your turn in 2 games" }).waitFor();
    }
    await person.page.goto(`${server.url}?game=${first}`);
    await person.seesTitle("(1) Your turn");
  });

  scenario(
    "a recovery link outlasts a cleared browser, and signing out leaves nothing",
    async (scene, server) => {
      const [ann] = await scene.friends(["Classic"]);
      const { playerToken, id } = await ann.player();
      const game = ann.page.url();
      await openOwnPage(ann);
      await ann.press("Recovery link");
      const link = await ann.page.getByLabel("Link", { exact: true }).inputValue();

      const school = await scene.open(link);
      await school.press("Not now");
      assert.equal(new URL(school.page.url()).hash, "");
      await school.page.goto("about:blank");
      await school.page.goto(link);
      await school.press("Yes, link it");
      await school.sees("Ann v Bob");
      assert.equal((await school.player()).id, id);
      const otherTab = await school.newTab(game);
      await otherTab.seesHeading("Your turn");
      await school.follow("You");
      await school.press("Sign out");
      await school.press("Yes, sign out");
      await school.sees("Your first game makes you a player");
      await otherTab.seesHeading("Ann to move");
      assert.doesNotMatch(
        await school.page.evaluate(() => JSON.stringify(localStorage)),
        /Ann|player/,
      );

      const phone = await scene.open(link);
      await phone.press("Yes, link it");
      await phone.sees("Ann v Bob");
      await server.call("v1/players:signOut", { playerToken, otherDevices: true });
      await phone.sees("This browser has been signed out.");
      await phone.page.goto(link);
      await phone.press("Yes, link it");
      await phone.sees("That recovery link has been signed out");
      await phone.click(phone.page.getByRole("link", { name: "new game" }));
      await phone.start();
      assert.notEqual((await phone.player()).id, id);
    },
  );

  scenario(
    "a browser that is somebody is warned before it becomes another",
    async (scene, server) => {
      const [ann, bob] = [await newPlayer(server, "Ann"), await newPlayer(server, "Bob")];
      const { game, ann: seat } = await annAndBob(server);
      const person = await scene.openAs(ann);
      await person.page.goto(server.url + seat.link);
      await person.seesHeading("Your turn");
      await person.page.goto(server.url + (await linkFor(server, bob)));
      await person.sees("It stops being Ann");
      await person.press("Yes, link it");
      await person.sees("only in this browser");
      assert.equal((await person.player()).id, bob.id);
      await openFirstGame(person);
      await person.play("5");
      assert.equal((await server.game(game.id)).record, "5");
    },
  );

  scenario(
    "a server that starts on the wrong store costs nobody their player",
    async (scene, server) => {
      const [ann] = await scene.friends(["Classic"]);
      const before = await ann.player();
      await ann.follow("My games");
      await ann.sees("Ann v Bob");
      scene.expectFailedRequests(NETWORK_ERROR);
      scene.expectFailedRequests(/status of 40[34]/);
      await scene.restartServer(() => server.flags.push("--store=memory"));
      await ann.seesHeading("No games yet");
      await ann.follow("Start a game");
      await ann.start("Computer");
      await ann.play("5");
      await ann.follow("My games");
      await scene.restartServer(() => server.flags.pop());
      await ann.sees("Ann v Bob");
      assert.deepEqual(await ann.player(), before);
    },
  );

  scenario(
    "a recovery link makes room at the limit of devices, and the list has every game",
    async (scene, server) => {
      const [ann, bob] = [await newPlayer(server, "Ann"), await newPlayer(server, "Bob")];
      await gameBetween(server, ann, bob);
      for (let count = 0; count < 100; count++) await gameBetween(server, bob, ann);
      for (let devices = 1; devices < 64; devices++) {
        const { code } = await server.call("v1/players:link", { playerToken: ann.playerToken });
        await server.call("v1/players:redeem", {
          code,
          playerToken: `the-token-of-device-${devices}`,
        });
      }
      const person = await scene.open(`?view=player#recover=${ann.playerToken}`);
      await person.press("Yes, link it");
      await person.press("Yes, sign them out");
      await person.page.locator(".games a", { hasText: "Ann v BobYour turn" }).waitFor();
    },
  );

  for (const passesUpgrades of [true, false]) {
    scenario(
      `an opponent who leaves is shown, and can be claimed against, ${passesUpgrades ? "with" : "without"} a socket`,
      async (scene, server) => {
        scene.expectFailedRequests(NETWORK_ERROR);
        await scene.restartServer(() => server.flags.push("--claim_after=5s"));
        await withProxy(server, { passesUpgrades }, async (proxy) => {
          const ann = await scene.open(proxy.url);
          await ann.start("Friend by link", "Classic", "10+5");
          const bob = await scene.open(await ann.invitationLink());
          await bob.join("Bob");
          await ann.play("1");
          await bob.play("5");
          await ann.play("2");
          await ann.page.locator(".far", { hasText: "Here" }).waitFor();
          await bob.page.close();
          await ann.page.locator(".far", { hasText: "Away" }).waitFor();
          await ann.press("Claim the win");
          await ann.sees("Bob left the game.");
          assert.equal((await server.game(ann.gameId)).endReason, "END_REASON_ABANDONED");
        });
      },
    );
  }

  scenario("a person renames themselves, downloads their games, and is deleted", async (scene) => {
    const [ann, bob] = await scene.friends(["Classic"]);
    await ann.play("1");
    await bob.play("5");
    const page = `?view=player&player=${(await ann.player()).id}`;
    await openOwnPage(ann);
    await ann.type("Your name", "<b>Nika</b>");
    await ann.press("Save");
    await ann.sees("Saved");
    const stranger = await scene.open(page);
    await stranger.seesHeading("<b>Nika</b>");
    await stranger.sees("Any others are private.");

    const [download] = await Promise.all([
      ann.page.waitForEvent("download"),
      ann.press("Download all"),
    ]);
    const file = await download.path();
    assert.match(readFileSync(file, "utf8"), /\[X "Ann"\]\n\[O "Bob"\].*1\. 1 2\. 5 \*/s);
    execFileSync(join(dirname(PROGRAM), "tictactoe-engine"), ["replay", file]);

    await ann.press("Delete me");
    await ann.press("Yes, delete me");
    await ann.sees("You have been deleted.");
    await bob.seesHeading("You win");
    await bob.follow("My games");
    await bob.sees("Player X v Bob");
    await stranger.page.reload();
    await stranger.sees("its player has been deleted");
  });
});
