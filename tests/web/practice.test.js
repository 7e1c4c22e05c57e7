// Lessons, puzzles, and a mistake tried again.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import { LESSONS } from "../../clients/web/lessons.js";
import { CLASSIC_WIN } from "./support/records.js";
import { PHONE, scenario, suite } from "./support/scene.js";
import { withServer } from "./support/server.js";

const text = ({ board, cell }) => `${board}${cell}`;
const boardsOf = (game, letter) =>
  game.boards.filter((one) => one.endsWith(`${letter}_WON`)).length;

async function describeGame(server, record) {
  const query = new URLSearchParams({ variant: "VARIANT_ULTIMATE", record });
  return (await server.call(`v1/position?${query}`)).game;
}

const after = (server, game, move) => describeGame(server, `${game.record} ${move}`);

const repliesTo = (server, game) =>
  Promise.all(game.legalMoves.map((move) => after(server, game, text(move))));

const winsABoard = (before, game) => boardsOf(game, "X") > boardsOf(before, "X");

/** What each lesson asks for, as the server's rules show it. */
const IDEAS = {
  "Nine small boards": (_, game) => game.requiredBoard === 3,
  "You are sent too": (_, game) => game.requiredBoard === 5,
  "Win a board": winsABoard,
  Block: (_, game) => game.rows[1].startsWith("OOX"),
  "A free choice": (before, game) => before.requiredBoard === 0 && winsABoard(before, game),
  "Look where you send": (_, game, replies) =>
    replies.every((reply) => boardsOf(reply, "O") === boardsOf(game, "O")),
  "Three boards in a line": (_, game) => game.winner === "MARK_X",
  "Save the game": (_, __, replies) => replies.every((reply) => reply.winner !== "MARK_O"),
};

it("each lesson's right moves are just those that do what it asks", () =>
  withServer(async (server) => {
    for (const { title, record, right, answers } of LESSONS) {
      const before = await describeGame(server, record);
      assert.equal(before.turn, "MARK_X");
      const good = [];
      for (const move of before.legalMoves.map(text)) {
        const game = await after(server, before, move);
        if (IDEAS[title](before, game, await repliesTo(server, game))) good.push(move);
        else if (answers) {
          const answered = await after(server, game, answers[move]);
          assert.ok(!IDEAS[title](before, game, [answered]), `${title}: ${move}`);
        }
      }
      assert.deepEqual(good, right, title);
    }
  }));

function puzzleOfLength(wanted) {
  const file = readFileSync(new URL("../../service/puzzles/puzzles.txt", import.meta.url), "utf8");
  const lines = file.split("\n").map((line) => line.split(" "));
  const [id, , , , solution, ...moves] = lines.find((line) => Number(line[3]) === wanted);
  return { id, solution, record: moves.join(" ") };
}

const tap = (person, move) => person.click(person.cell(move, "[aria-disabled=false]"));

suite("practice", () => {
  scenario("a newcomer on a phone goes through the lessons to a first game", async (scene) => {
    const cat = await scene.open("", PHONE);
    await cat.follow("Lessons");
    for (const [index, { title, right, answers }] of LESSONS.entries()) {
      await cat.seesHeading(title);
      for (const [wrong, answer] of Object.entries(answers ?? {}).slice(0, 1)) {
        await cat.click(cat.cell("55"));
        await cat.sees("Play there.");
        await tap(cat, wrong);
        await cat.seesCell(answer, "O, last move");
        await cat.press("Try again");
      }
      await tap(cat, right[0]);
      await cat.seesHeading("Yes");
      if (index < LESSONS.length - 1) await cat.follow("Next");
    }
    await cat.press("Play the computer");
    await cat.seesHeading("Your turn");
  });

  scenario("a puzzle is failed, shown why, and then solved", async (scene, server) => {
    const { id, solution, record } = puzzleOfLength(2);
    const { legalMoves } = await describeGame(server, record);
    const wrong = legalMoves.map(text).find((move) => move !== solution);
    const judge = (moves) => server.call("v1/puzzles:try", { puzzleId: id, moves });
    const cat = await scene.open(`?view=puzzle&puzzle=${id}`, PHONE);
    await cat.sees("to win in 2");
    await tap(cat, wrong);
    await cat.seesCell((await judge(wrong)).refutation.slice(0, 2), "last move");
    await cat.sees(/You are rated \d+ \(−\d+\)/);
    await cat.press("Try again");
    await tap(cat, solution);
    await cat.seesCell(text((await judge(solution)).reply), "last move");
    await cat.press("Show me");
    await cat.seesHeading("Solved");
    await cat.sees(/\(−\d+\)/);
    await cat.follow("Next puzzle");
    await cat.sees("Find it.");
    await cat.until((old) => /puzzle=/.test(location.search) && !location.search.includes(old), id);
  });

  scenario("the day's puzzle makes no player, and a wrong link says so", async (scene) => {
    const cat = await scene.open();
    await cat.follow("Today's puzzle");
    await cat.sees("Today's puzzle is rated");
    assert.equal(await cat.page.evaluate(() => localStorage["tictactoe/player:"]), undefined);
    scene.expectFailedRequests(/404/);
    await (await scene.open("?view=puzzle&puzzle=nothing")).sees("there is no such puzzle");
  });

  scenario("your own mistake is tried again before its answer is shown", async (scene, server) => {
    const { game, oToken } = await server.playedGame({}, CLASSIC_WIN);
    const bob = await scene.open(`?game=${game.id}#seat=${oToken}`, PHONE);
    await bob.follow("Review");
    await bob.press("Next mistake");
    await bob.sees("Played 4 (loss). Can you find better?");
    assert.equal(await bob.page.locator('[aria-label*="the better move"]').count(), 0);
    await bob.sees("Accuracy: X 100% · O 50%");

    await bob.follow("Try again");
    await bob.seesHeading("Move 2 again");
    await bob.page.reload();
    await tap(bob, "9");
    await bob.seesHeading("There is better");
    await bob.press("Try again");
    await tap(bob, "5");
    await bob.sees("That is the best move.");
    await bob.follow("Back to the review");
    await bob.seesCell("5", "the better move");
    await bob.follow("Show why");
    await bob.seesHeading("Why not 4");
    await bob.page.locator(".board .line").waitFor();

    await bob.press("Play the computer from here");
    await bob.seesHeading("Your turn");
    assert.equal((await server.game(bob.gameId)).record, "1");
  });
});
