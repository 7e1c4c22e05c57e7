// Every screen, checked by axe and for overflow. With TICTACTOE_SCREENSHOTS=FOLDER, also pictured.

import assert from "node:assert/strict";
import { join } from "node:path";
import axe from "axe-core";
import { newTournament } from "./support/club.js";
import { annAndBob, gameBetween, newPlayer } from "./support/games.js";
import { PATIENCE_MS } from "./support/person.js";
import { ULTIMATE_WIN } from "./support/records.js";
import { NETWORK_ERROR, scenario, suite } from "./support/scene.js";

const MOST_BYTES = 150_000;
const FOLDER = process.env.TICTACTOE_SCREENSHOTS;

// Colours do not depend on the size, so two of these cover both layouts and both themes.
const CHECKED = [
  { width: 320, height: 568, colorScheme: "light" },
  { width: 1280, height: 800, colorScheme: "dark" },
];
const PICTURED = [
  { width: 320, height: 568, colorScheme: "dark" },
  { width: 568, height: 320, colorScheme: "light" },
  { width: 568, height: 320, colorScheme: "dark" },
  { width: 1280, height: 800, colorScheme: "light" },
];

async function findFaults() {
  const { violations } = await window.axe.run({ resultTypes: ["violations"] });
  const faults = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`),
  );
  const { scrollWidth, clientWidth } = document.documentElement;
  if (scrollWidth > clientWidth) faults.push(`The page is ${scrollWidth} px wide.`);
  return faults;
}

async function inspect({ page }, name) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  for (const { colorScheme, ...size } of FOLDER ? [...PICTURED, ...CHECKED] : CHECKED) {
    const label = `${name}-${size.width}-${colorScheme}`;
    await page.setViewportSize(size);
    await page.emulateMedia({ colorScheme });
    await page.evaluate(() => scrollTo(0, 0));
    if (FOLDER) await page.screenshot({ path: join(FOLDER, `${label}.png`), fullPage: true });
    assert.deepEqual(await page.evaluate(findFaults), [], label);
  }
}

suite("screens", () => {
  scenario("the first screen takes few requests, and every screen under 150 KB", async (scene) => {
    const { page } = await scene.open();
    await page.waitForLoadState("networkidle");
    const [first, bytes] = await page.evaluate(() => [
      document.querySelectorAll("script, link[href^=assets]").length,
      performance.getEntriesByType("resource").reduce((sum, file) => sum + file.decodedBodySize, 0),
    ]);
    assert.ok(first <= 6, `${first} requests do not fit in a browser's six connections`);
    assert.ok(bytes > 50_000 && bytes < MOST_BYTES, `${bytes} bytes`);
  });

  scenario("the screens around a game", async (scene, server) => {
    const ann = await scene.open();
    await ann.page.getByRole("img", { name: "An example" }).waitFor();
    await inspect(ann, "start");
    await ann.choose("Classic");
    await ann.openOptions();
    await inspect(ann, "options");
    await ann.follow("Learn the rules");
    await ann.page.locator(".rules [role=img]").nth(3).waitFor();
    await inspect(ann, "rules");
    await ann.follow("Learn by playing");
    await ann.play("53");
    await inspect(ann, "lesson");
    await ann.page.goto(new URL("?view=puzzle&daily", ann.page.url()).href);
    await ann.cell("55").waitFor();
    await inspect(ann, "puzzle");
    await ann.follow("Analysis");
    await ann.play("55 53 35");
    await ann.sees("Best is");
    await ann.press("Previous move");
    await ann.play("31");
    await ann.sees("Best is");
    await inspect(ann, "analysis");
    await ann.press("Set up");
    await inspect(ann, "setup");

    scene.expectFailedRequests(NETWORK_ERROR);
    await ann.page.goto(`${server.url}?game=wrong`);
    await ann.sees("The link is wrong");
    await inspect(ann, "wrong-link");
    await scene.restartServer(() => server.addFileFlag("api_key_file", "a-key-for-this-test-only"));
    await ann.page.reload();
    await ann.sees("needs a key");
    await inspect(ann, "key");
  });

  scenario("the screens of a player", async (scene, server) => {
    await scene.restartServer(() =>
      server.flags.push("--public_url=https://games.example", "--claim_after=1s"),
    );
    const [ann, bob] = [await newPlayer(server, "Ann"), await newPlayer(server, "W".repeat(64))];
    const stranger = await scene.open("?view=player");
    await stranger.sees("Already play elsewhere?");
    await inspect(stranger, "nobody");
    await stranger.page.goto(`${server.url}?view=player&player=${bob.id}`);
    await stranger.sees("Playing since");
    await inspect(stranger, "player");
    await stranger.page.goto(server.url + (await annAndBob(server)).ann.link);
    await stranger.press("Seat link");
    await stranger.page.getByRole("img", { name: "QR code" }).waitFor();
    await inspect(stranger, "seat-link");

    await gameBetween(server, ann, bob, { timeControl: { perMove: "604800s" } });
    const left = await gameBetween(server, bob, ann, {
      timeControl: { initial: "600s" },
      allow: { claim: true },
    });
    const person = await scene.openAs(ann);
    await person.seesHeading("Waiting");
    await inspect(person, "turns");
    await person.follow("You");
    await person.seesHeading("Notifications");
    await inspect(person, "you");
    await person.press("Link another device");
    await person.page.getByRole("img", { name: "QR code" }).waitFor();
    await inspect(person, "link-code");
    await person.page.goto(`${server.url}?game=${left}`);
    await person.button("Claim the win").waitFor();
    await inspect(person, "claim");
  });

  scenario("the screens of the lobby and of ratings", async (scene, server) => {
    const [ann, bob] = [await newPlayer(server, "Ann"), await newPlayer(server, "W".repeat(64))];
    const terms = { variant: "VARIANT_ULTIMATE", rated: true };
    for (const loser of [bob, bob, ann, bob, null]) {
      const { seek } = await server.call("v1/seeks", { ...terms, playerToken: bob.playerToken });
      const { game } = await server.call("v1/seeks:accept", {
        seekId: seek.id,
        playerToken: ann.playerToken,
      });
      if (loser) await server.call(`v1/games/${game.id}/resign`, { seatToken: loser.playerToken });
    }
    await server.call("v1/seeks", { ...terms, playerToken: bob.playerToken });
    await newTournament(server, ["Cy"]);
    const person = await scene.openAs(ann);
    await person.page.goto(server.url);
    await person.press("Find an opponent");
    await person.sees("Looking for an opponent…");
    await inspect(person, "lobby");
    await person.press("Cancel");
    await person.press("Private room");
    await server.call("v1/seeks", { playerToken: bob.playerToken, opponentId: ann.id });
    await person.sees("challenges you");
    await inspect(person, "room");
    await person.press("Decline");
    await person.follow("Ladder");
    await person.link("Ann").waitFor();
    await inspect(person, "ladder");
    await person.follow("W".repeat(64));
    await person.seesHeading("From the public lobby");
    await inspect(person, "opponent");
  });

  scenario("the screens of a tournament", async (scene, server) => {
    const teacher = await scene.open("?view=organise");
    await teacher.seesHeading("New tournament");
    await inspect(teacher, "organise");
    const names = ["Ann", "Bob", "W".repeat(64), "Dee", "Eve", "Fay", "Gus"];
    const open = await newTournament(server, names);
    await teacher.page.goto(server.url + open.link);
    await teacher.sees("Gus");
    await inspect(teacher, "tournament-join");
    await teacher.page.goto(server.url + open.organisersLink);
    await teacher.page.getByRole("img", { name: "QR code" }).waitFor();
    await inspect(teacher, "tournament-open");
    await teacher.press("Add the computer");
    await inspect(teacher, "tournament-level");

    const running = await newTournament(server, names, {
      start: true,
      variant: "VARIANT_ULTIMATE",
    });
    const tokenOf = (id) => running.players.find((each) => each.id === id).playerToken;
    for (const { gameId, xId, oId } of running.tournament.pairings.filter((each) => each.gameId)) {
      await server.play(gameId, [tokenOf(xId), tokenOf(oId)], ULTIMATE_WIN.split(" ").slice(0, 20));
    }
    await teacher.page.goto(server.url + running.organisersLink);
    await teacher.seesHeading("Games");
    await inspect(teacher, "tournament-running");
    await teacher.follow("Projector");
    await teacher.page.locator(".boards li").first().waitFor();
    await inspect(teacher, "projector");
  });

  scenario("the screens of a game", async (scene, server) => {
    const ann = await scene.open();
    await ann.choose("Friend by link");
    await ann.type("Your name", "Ann");
    await ann.start("10+5");
    await inspect(ann, "invite");
    const bob = await scene.open(await ann.invitationLink());
    await bob.sees("invites you");
    await inspect(bob, "join");
    await bob.join("Bob");

    // The many moves go straight to the server, with the tokens that the two devices hold.
    const tokens = [(await ann.player()).playerToken, (await bob.player()).playerToken];
    const moves = ULTIMATE_WIN.split(" ");
    await server.play(ann.gameId, tokens, moves.slice(0, 32));
    await ann.seesCell("56", "sends to");
    await ann.cell("56").press("6");
    await inspect(ann, "game");
    const frame = await scene.open(`?game=${ann.gameId}&embed#seat=${tokens[0]}`);
    await frame.seesHeading("Your turn");
    await inspect(frame, "embedded");
    await ann.press("Offer draw");
    await ann.press("Yes, offer");
    await bob.sees("offers a draw");
    await inspect(bob, "offer");
    await server.play(ann.gameId, tokens, moves.slice(32));
    await ann.seesHeading("You win");
    await inspect(ann, "won");
    await ann.follow("Review");
    // The server thinks at the lowest priority, and the other suites keep the machine busy.
    await ann.page.getByText("Reviewed").waitFor({ timeout: 10 * PATIENCE_MS });
    await ann.press("Next mistake");
    await inspect(ann, "review");
    await ann.follow("Try again");
    await ann.sees("Find a better move");
    await ann.cell("55").waitFor();
    await inspect(ann, "retry");

    await bob.click(bob.page.getByRole("link", { name: "new game" }).first());
    await bob.start("Same screen", "Classic");
    await bob.play("5 1 3");
    await bob.follow("My games");
    await inspect(bob, "games");
    await bob.page.goBack();
    await bob.press("Resign");
    scene.expectFailedRequests(NETWORK_ERROR);
    await server.kill();
    await bob.sees("Offline");
    await inspect(bob, "classic-offline");
  });
});
