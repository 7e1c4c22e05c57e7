import assert from "node:assert/strict";
import { alternate } from "./support/person.js";
import { CLASSIC_WIN, ULTIMATE_WIN } from "./support/records.js";
import { PHONE, scenario, suite } from "./support/scene.js";

const boardNames = (person, selector) =>
  person.page.locator(selector).evaluateAll((all) => all.map((each) => each.ariaLabel));

function countNotes() {
  const { start } = OscillatorNode.prototype;
  window.notes = 0;
  OscillatorNode.prototype.start = function (time) {
    window.notes += 1;
    start.call(this, time);
  };
}

suite("playing", () => {
  scenario("one tap starts Ultimate against the computer, which answers", async (scene, server) => {
    const ann = await scene.open();
    await ann.press("Play");
    await ann.seesTitle("Your turn");
    assert.deepEqual(await ann.actions(), ["Abort", "Resign"]);
    await ann.play("55");
    await ann.sees("2. 5");
    await ann.seesHeading("Your turn");
    assert.deepEqual(await ann.actions(), ["Take back", "Resign"]);
    await ann.link("Analyse").waitFor();
    await ann.press("Take back");
    await ann.sees("You took back a move.");
    await ann.seesCell("55", "empty");
    await ann.play("11");
    assert.match((await server.game(ann.gameId)).record, /^11/);
  });

  scenario("the start screen's settings reach the game, and are kept", async (scene, server) => {
    const ann = await scene.open();
    await ann.openOptions();
    await ann.page.getByRole("slider", { name: "Level" }).fill("1");
    await ann.type("Your name", "Ann");
    await ann.choose("O, second", "10+5", "Most boards wins");
    await ann.page.reload();
    await ann.press("Play");
    await ann.seesHeading("Your turn");
    const game = await server.game(ann.gameId);
    assert.deepEqual(
      [game.x.botLevel, game.o.name, game.tiebreak, game.timeControl.initial],
      [1, "Ann", "TIEBREAK_MOST_BOARDS", "600s"],
    );
    await ann.press("Resign");
    await ann.press("Yes, resign");
    await ann.press("Rematch");
    await ann.page.waitForURL(`**/?game=${game.rematchId}`);
    await ann.sees("Play in any open board.");
    await ann.play("55");
  });

  scenario("the board shows where to play, where a move sends, and what is won", async (scene) => {
    const both = await scene.open();
    await both.start("Same screen");
    await both.play("51 15 52 25");
    assert.deepEqual(await boardNames(both, ".active"), ["Centre board, in play"]);
    assert.equal(await both.page.locator(".cell[aria-disabled=false]").count(), 7);
    await both.seesCell("25", "O, last move");
    await both.seesCell("53", "sends to the top right board");
    await both.cell("53").hover();
    assert.deepEqual(await boardNames(both, ".next"), ["Top right board"]);
    await both.click(both.cell("99"));
    await both.play("53");
    await both.seesCell("99", "empty");
    assert.deepEqual(await boardNames(both, ".won"), ["Centre board, won by X"]);
    await both.seesCell("35", "gives a free choice");
    await both.play("35");
    assert.equal((await boardNames(both, ".active")).length, 8);
    await both.page.keyboard.press("ArrowLeft");
    await both.seesHeading("Move 5 of 6");

    await both.press("Take back");
    await both.seesHeading("Player O to move");
    await both.press("Offer draw");
    await both.press("Yes, draw");
    await both.seesHeading("Draw");
    const first = both.gameId;
    await both.press("Rematch");
    await both.seesHeading("Player X to move");
    assert.notEqual(both.gameId, first);
  });

  scenario("the moves can be stepped through, also those of an opening", async (scene, server) => {
    const moves = ULTIMATE_WIN.split(" ");
    const request = { variant: "VARIANT_ULTIMATE", opening: moves.slice(0, 4).join(" ") };
    const { game } = await server.playedGame(request, moves.slice(4).join(" "));
    const cat = await scene.open(`?game=${game.id}`);
    await cat.seesHeading("Player X wins");
    assert.equal((await boardNames(cat, "[aria-label$='in the winning line']")).length, 3);
    assert.equal(await cat.page.locator(".line").count(), 1);
    await cat.press("Previous move");
    await cat.seesCell("78", "empty");
    await cat.press("First position");
    await cat.seesCell("59", "empty");
    await cat.page.keyboard.press("ArrowRight");
    await cat.seesCell("59", "X, last move");
    await cat.press("6. 42");
    await cat.seesCell("42", "O, last move");
    await cat.press("Latest position");
    await cat.seesCell("78", "X, last move");
  });

  scenario(
    "offers are made, declined and accepted, and a resignation is confirmed",
    async (scene) => {
      const [ann, bob] = await scene.friends();
      await alternate(ann, bob, "55 51");
      await ann.seesTitle("Your turn");
      await bob.seesTitle("Ann to move");
      assert.deepEqual(await ann.actions(), ["Take back", "Offer draw", "Resign"]);
      assert.equal(await ann.page.getByRole("link", { name: /Analys|Review/ }).count(), 0);

      await ann.press("Offer draw");
      await ann.press("Yes, offer");
      await bob.sees("Ann offers a draw.");
      await ann.sees("You offered a draw.");
      assert.deepEqual(await ann.actions(), ["Resign"]);
      await bob.press("Decline");
      await ann.sees("Bob declined the draw.");

      await bob.press("Take back");
      await ann.press("Accept");
      await bob.seesCell("51", "empty");
      await bob.play("59");
      await bob.press("Resign");
      await bob.press("Keep playing");
      await ann.play("95");
      await bob.press("Resign");
      await bob.press("Yes, resign");
      await ann.seesHeading("You win");
      await ann.sees("Bob resigned.");
      await ann.link("Analysis").waitFor();

      await ann.press("Rematch");
      await bob.sees("Ann wants a rematch.");
      await bob.press("Decline");
      await ann.sees("Bob declined the rematch.");
    },
  );

  scenario("a spectator follows a game into its rematch, where sides swap", async (scene) => {
    const [ann, bob] = await scene.friends(["Classic"]);
    await ann.press("Spectator link");
    await ann.sees("Copied");
    const cat = await scene.open(await ann.clipboard());
    await cat.seesHeading("Ann to move");
    assert.deepEqual(await cat.actions(), []);
    assert.equal(await cat.page.locator(".cell[aria-disabled=false]").count(), 0);
    assert.equal(await cat.page.getByRole("link", { name: /Analys/ }).count(), 0);
    await alternate(ann, bob, CLASSIC_WIN);
    await cat.seesHeading("Ann wins");

    await bob.press("Rematch");
    await ann.press("Accept");
    await cat.seesHeading("Bob to move");
    await alternate(bob, ann, "5 1");
    await cat.seesCell("1", "O, last move");
    await bob.press("Offer draw");
    await bob.press("Yes, offer");
    await ann.press("Accept");
    await cat.sees("Both players agreed.");

    await cat.page.goBack();
    await cat.link("Go to rematch").waitFor();
    await cat.seesHeading("Ann wins");
  });

  scenario("a game that allows nothing offers only resignation", async (scene, server) => {
    const { game, oInvitation } = await server.call("v1/games", { o: { open: true } });
    const bob = await scene.open(`?game=${game.id}#invitation=${oInvitation}`);
    await bob.join("Bob");
    assert.deepEqual(await bob.actions(), ["Resign"]);
    await bob.press("Resign");
    await bob.press("Yes, resign");
    await bob.sees("You resigned.");
    assert.deepEqual(await bob.actions(), ["New game"]);
  });

  scenario("a game is played by keyboard alone, and spoken", async (scene) => {
    const both = await scene.open();
    const keys = async (list) => {
      await both.page.waitForTimeout(550); // The page takes no key for what is not yet seen.
      for (const key of list.split(" ")) await both.page.keyboard.press(key);
    };
    await both.button("Play").waitFor();
    await keys("Tab Tab Tab Tab Tab Tab Tab Tab ArrowRight ArrowRight Enter");
    await both.seesHeading("Player X to move");
    await keys("5 3 Enter");
    await both.seesHeading("Player O to move");
    assert.match(
      await both.page.getByRole("status").textContent(),
      /centre board, top right cell.*Player O to move.*Play in the top right board/,
    );
    await both.cell("31", ":focus-visible").waitFor();
    await keys("5 ArrowDown ArrowLeft Space");
    await both.seesCell("37", "O, last move");
    await keys("Tab Tab Tab Enter");
    await both.button("Keep playing").and(both.page.locator(":focus")).waitFor();
    await keys("Escape");
    await both.button("Resign").and(both.page.locator(":focus")).waitFor();
    await keys("Enter");
    await keys("Shift+Tab Enter");
    await both.seesHeading("Player O wins");
    assert.equal(await both.page.locator(".cell:focus").count(), 1);
    await both.link("New game").focus();
    await keys("Enter");
    await both.page.locator("h1:focus-visible").waitFor();
  });

  scenario("on a phone a move can take two taps, and sound can be turned off", async (scene) => {
    const both = await scene.open("", { ...PHONE, prepare: countNotes });
    const notes = () => both.page.evaluate(() => window.notes);
    await both.start("Same screen");
    await both.click(both.cell("55"), "tap");
    await both.seesCell("55", "X");
    assert.equal(await notes(), 1);

    await both.press("Sound");
    await both.click(both.page.getByLabel("Tap once to preview"));
    await both.seesCell("51", "sends to");
    await both.click(both.cell("51"), "tap");
    await both.click(both.cell("59"), "tap");
    assert.deepEqual(await boardNames(both, ".next"), ["Bottom right board"]);
    await both.click(both.cell("59"), "tap");
    await both.seesCell("59", "O");
    await both.seesCell("51", "empty");
    assert.equal(await notes(), 1);
  });
});
