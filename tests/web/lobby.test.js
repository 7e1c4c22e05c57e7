// Finding an opponent, challenges, rooms and ratings, in the page.

import assert from "node:assert/strict";
import { gameBetween, newPlayer } from "./support/games.js";
import { PHONE, scenario, suite } from "./support/scene.js";

suite("lobby", () => {
  scenario(
    "one tap pairs two people, though one is playing the computer meanwhile",
    async (scene) => {
      const ann = await scene.open("", PHONE);
      await ann.sees("Nobody else is waiting");
      await ann.type("Name in the lobby", "Ann");
      await ann.press("Find an opponent");
      await ann.press("Play the computer meanwhile");
      await ann.sees("Level 3");
      await ann.play("55");
      await ann.sees("Looking for an opponent…");

      const bob = await scene.open();
      await bob.sees("1 waiting for a game");
      await bob.press("Find an opponent");
      await ann.sees("1500?");
      await bob.sees("First move within");
      assert.equal(ann.gameId, bob.gameId);
      assert.equal(await ann.link("Analysis").count(), 0);

      const cat = await scene.open();
      await cat.sees("1 game on");
      await bob.press("Resign");
      await bob.press("Yes, resign");
      await ann.sees("1662 (+162)");
      await bob.sees("1338 (−162)");
      await cat.follow("Ladder");
      await cat.follow("Ann");
      await cat.seesHeading("Ultimate: 1662?");
      await cat.page.getByRole("img", { name: "Graph of the rating" }).waitFor();
      await cat.seesHeading("From the public lobby");

      // The computer that is offered is now the one nearest her rating.
      await ann.follow("New game");
      await ann.press("Find an opponent");
      await ann.press("Play the computer meanwhile");
      await ann.sees("Level 5");
      await ann.press("Cancel");
      await ann.seesNo("Looking for an opponent…");
    },
  );

  scenario(
    "a challenge from a player's page is declined, and another accepted",
    async (scene, server) => {
      const [annsPlayer, bobsPlayer] = [
        await newPlayer(server, "<b>Ann"),
        await newPlayer(server, "Bob"),
      ];
      await gameBetween(server, annsPlayer, bobsPlayer);
      const [ann, bob] = [await scene.openAs(annsPlayer), await scene.openAs(bobsPlayer, PHONE)];
      await ann.page.goto(`${server.url}?view=player&player=${bobsPlayer.id}`);
      await ann.press("Challenge");
      await bob.sees("<b>Ann challenges you");
      await bob.press("Decline");
      await ann.sees("Your challenge was declined.");
      await ann.choose("Classic", "10+5");
      await ann.press("Challenge");
      await bob.sees("Classic · 10 min + 5 s · Rated");
      await bob.press("Accept");
      await ann.sees("First move within");
      await bob.sees("First move within");
      assert.equal(ann.gameId, bob.gameId);
      assert.equal(
        await ann.page.getByRole("heading", { name: "From the public lobby" }).count(),
        0,
      );
    },
  );

  scenario("a room is found only by its link", async (scene) => {
    const ann = await scene.open();
    await ann.press("Private room");
    await ann.seesHeading("A private room");
    await ann.press("Find an opponent");
    await ann.sees("Looking for an opponent…");
    await ann.press("Invite");
    const link = await ann.page.getByLabel("Link", { exact: true }).inputValue();
    assert.equal(new URL(link).search, "");

    const stranger = await scene.open();
    await stranger.sees("Nobody else is waiting");
    const bob = await scene.open(link, PHONE);
    await bob.press("Accept a game with Anonymous");
    await ann.sees("First move within");
  });

  scenario("a rated game against the computer has no takeback or analysis", async (scene) => {
    const ann = await scene.open();
    await ann.openOptions();
    await ann.click(ann.page.getByLabel("Rate this game"));
    await ann.press("Play");
    await ann.play("55");
    await ann.seesHeading("Your turn");
    assert.deepEqual(await ann.actions(), ["Resign"]);
    assert.equal(await ann.page.getByRole("link", { name: /Analys/ }).count(), 0);
  });
});
