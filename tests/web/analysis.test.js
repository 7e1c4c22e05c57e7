import assert from "node:assert/strict";
import { CLASSIC_WIN } from "./support/records.js";
import { scenario, suite } from "./support/scene.js";

const AFTER_55 =
  "........./........./........./........./....x..../........./........./........./......... o 5";

async function paste(person, text) {
  await person.page.getByRole("textbox", { name: "Paste a record or a position" }).fill(text);
  await person.press("Load");
}

async function copied(person, button) {
  await person.page.evaluate(() => navigator.clipboard.writeText(""));
  await person.press(button);
  await person.until(() => navigator.clipboard.readText());
  return person.clipboard();
}

suite("analysis", () => {
  scenario("a review graphs the game, and shows a blunder's better move", async (scene, server) => {
    const { game } = await server.playedGame({}, CLASSIC_WIN);
    const cat = await scene.open(`?game=${game.id}`);
    await cat.follow("Review");
    await cat.sees("Reviewed 5 of 5 moves");
    await cat.page.reload();
    await cat.sees("Reviewed 5 of 5 moves");
    const graph = cat.page.getByRole("img", { name: "The game's course" });
    const blunders = await cat.page.locator(".moves .blunder").count();
    assert.equal(await graph.locator(".blunder").count(), blunders);
    await cat.press("Next mistake");
    await cat.seesHeading("Move 2: Blunder");
    await cat.sees("Played 4 (loss). Better was 5 (draw).");
    await cat.seesCell("4", "blunder");
    await cat.seesCell("5", "the better move");
    await cat.page.getByRole("row", { name: /^Player O 0 0 [1-9]/ }).waitFor();
    await cat.follow("Analyse");
    await cat.seesHeading("X to move");
    await cat.seesCell("4", "O, last move");
    await cat.page.goBack();
    await cat.seesHeading("Move 2: Blunder");
  });

  scenario(
    "a live game between people has no review, even by its address",
    async (scene, server) => {
      const { game } = await server.playedGame({}, "1 4");
      const cat = await scene.open(`?game=${game.id}&view=review`);
      await cat.seesHeading("Player X to move");
      assert.equal(await cat.page.getByText(/Review|Analys/).count(), 0);
    },
  );

  scenario("the analysis board scores every cell, undoes, and survives a reload", async (scene) => {
    const cat = await scene.open("?view=analysis");
    await cat.sees("Best is");
    assert.equal(await cat.page.locator(".score").count(), 81);
    await cat.play("55 51");
    await cat.press("Previous move");
    await cat.seesCell("51", "empty");
    assert.equal(await copied(cat, "Copy position"), AFTER_55);
    await cat.page.reload();
    await cat.play("59");
    assert.equal(await copied(cat, "Copy record"), "55 59");

    await cat.choose("Classic");
    await cat.play("1");
    await cat.seesCell("5", "draw, best");
    await cat.seesCell("2", "loss");
    await cat.page.getByRole("radio", { name: "Classic" }).press("ArrowLeft");
    await cat.seesCell("1", "empty");
    await cat.choose("Ultimate");
    await cat.seesCell("59", "O, last move");
  });

  scenario("a tried move makes a variation, and no other is lost", async (scene) => {
    const cat = await scene.open("?view=analysis&variant=VARIANT_CLASSIC&record=1+4+2+5+3&ply=1");
    await cat.play("5 9");
    const moves = () => cat.page.locator(".moves button").allTextContents();
    const tree = ["1. 1", "2. 4", "2. 5", "3. 9", "3. 2", "4. 5", "5. 3"];
    assert.deepEqual(await moves(), tree);
    await cat.page.reload();
    await cat.press("2. 4");
    assert.equal(await copied(cat, "Copy record"), "1 4 2 5 3");
    await cat.page.keyboard.press("ArrowDown");
    await cat.press("Make main line");
    assert.deepEqual((await moves()).slice(0, 3), ["1. 1", "2. 5", "2. 4"]);
    await cat.press("Delete move");
    await cat.press("Yes, delete");
    assert.deepEqual(await moves(), ["1. 1", "2. 4", "3. 2", "4. 5", "5. 3"]);
  });

  scenario("a position is set up by hand, and an impossible one is explained", async (scene) => {
    const cat = await scene.open("?view=analysis");
    await cat.press("Set up");
    await cat.click(cat.cell("55"));
    await cat.press("Analyse");
    await cat.sees("X has 1 marks and O has 0, so it is O to move.");
    await cat.click(
      cat.page.getByRole("group", { name: "To move" }).getByRole("radio", { name: "O" }),
    );
    await cat.choose("5");
    await cat.press("Analyse");
    await cat.seesHeading("O to move");
    assert.equal(await copied(cat, "Copy position"), AFTER_55);
  });

  scenario("what is copied reads back the same, with the same scores", async (scene) => {
    const cat = await scene.open("?view=analysis&tiebreak=TIEBREAK_MOST_BOARDS&record=55+51", {
      wired: true,
    });
    const scores = async () => {
      await cat.sees("Best is");
      return cat.page.locator(".score").allTextContents();
    };
    await cat.sees("Best is");
    const slow = cat.wire.hold("DescribePosition");
    await cat.click(cat.cell("15"));
    await cat.press("Copy position");
    (await slow).send();
    await cat.sees("Copied");
    const position = await cat.clipboard();
    assert.match(position, /^\[Tiebreak "most_boards"\] \.{4}x.* o 5$/);
    const first = await scores();
    await cat.play("59");
    const record = await copied(cat, "Copy record");

    const mostBoards = cat.page.getByRole("radio", { name: "Most boards wins", checked: true });
    await paste(cat, "55");
    await mostBoards.waitFor({ state: "detached" });
    await paste(cat, position);
    await mostBoards.waitFor();
    assert.deepEqual(await scores(), first);
    await cat.play("59");
    const fromPosition = await copied(cat, "Copy record");
    for (const text of [record, fromPosition]) {
      await paste(cat, "5");
      await cat.seesCell("5", "X");
      await paste(cat, text);
      await cat.seesCell("59", "O, last move");
      await mostBoards.waitFor();
    }
  });

  scenario("records and positions are pasted in, and a bad one loses nothing", async (scene) => {
    const cat = await scene.open("?view=analysis");
    await paste(cat, "1. 1 4 {a comment} 2. 2 5 3. 3 1-0");
    await cat.seesHeading("X wins");
    await paste(cat, '[Variant "ultimate"]\n[Tiebreak "most_boards"]\n\n1. 55 52 2. 28');
    await cat.seesCell("28", "X, last move");
    assert.ok(await cat.page.getByRole("radio", { name: "Most boards wins" }).isChecked());
    await paste(cat, "X.O.X.... o");
    await cat.seesCell("3", ": O");
    await paste(cat, AFTER_55);
    await cat.play("51");

    await paste(cat, "4 4");
    assert.doesNotMatch(await cat.page.getByRole("alert").textContent(), /--|record:/);
    await paste(cat, "55 11");
    await cat.sees(/move 2.*11/i);
    assert.equal(await cat.page.getByRole("textbox").inputValue(), "55 11");
    await cat.seesCell("51", "O, last move");
  });
});
