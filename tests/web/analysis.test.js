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
  await person.press(button);
  await person.sees("Copied");
  return person.clipboard();
}

suite("analysis", () => {
  scenario("a review graphs the game, and shows a blunder's better move", async (scene, server) => {
    const { game } = await server.playedGame({}, CLASSIC_WIN);
    const cat = await scene.open(`?game=${game.id}`);
    await cat.link("Review").click();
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
    await cat.link("Analyse").click();
    await cat.seesHeading("X to move");
    await cat.seesCell("4", "O, last move");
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
    await cat.press("Undo");
    await cat.seesCell("51", "empty");
    assert.equal(await copied(cat, "Copy position"), AFTER_55);
    await cat.page.reload();
    await cat.play("59");
    assert.equal(await copied(cat, "Copy record"), "55 59");

    await cat.choose("Classic");
    await cat.play("1");
    await cat.seesCell("5", "draw, best");
    await cat.seesCell("2", "loss");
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

    scene.expectFailedRequests(/status of 400/);
    await paste(cat, "55 11");
    assert.match(await cat.page.getByRole("alert").textContent(), /move 2.*11/i);
    assert.equal(await cat.page.getByRole("textbox").inputValue(), "55 11");
    await cat.seesCell("51", "O, last move");
  });
});
